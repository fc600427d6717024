// Package tofuentry is the registry's entry for OpenTofu providers. Each source address is a member with
// an entry of its own, which joins the installed binary, its process, its settings and the rules about it.
// Nothing is installed or started for a stack that uses none.
package tofuentry

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofuschema"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutypes"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// New returns the entry of the package tofu.
func New() *registry.Entry {
	return &registry.Entry{Name: tofuschema.Package, Types: tofutypes.Types(), Members: members, Explain: registry.Explain{Facts: facts}}
}

// roster is the providers that a project has added.
type roster struct {
	// pins has each one's version, which is empty if only its generated code is there.
	pins      map[install.Address]string
	generated map[install.Address]bool
	native    registry.Registry
}

func members(env registry.Env, native registry.Registry) registry.Members {
	added := readRoster(env.Project.Files(), native)
	var entries []*registry.Entry
	for _, address := range added.sorted() {
		entries = append(entries, newMember(env, address, added).entry())
	}
	return registry.Members{Added: entries, Resolve: func(module string) *registry.Entry {
		address, _, err := install.Parse(module)
		if err != nil || address.String() != module {
			return nil
		}
		return newMember(env, address, added).entry()
	}}
}

// readRoster passes over a damaged lock file, which is reported when a provider is needed.
func readRoster(files fs.FS, native registry.Registry) roster {
	added := roster{pins: map[install.Address]string{}, generated: map[install.Address]bool{}, native: native}
	if files == nil {
		return added
	}
	schemas, _ := fs.Glob(files, path.Join(registry.GenFolder, tofuschema.Package, "*/*", registry.SchemaFile)) // only a bad pattern fails
	for _, file := range schemas {
		if address, _, err := install.Parse(strings.SplitN(path.Dir(file), "/", 3)[2]); err == nil {
			added.pins[address], added.generated[address] = "", true
		}
	}
	pinned, _ := install.PinnedFS(files)
	maps.Copy(added.pins, pinned)
	return added
}

func (r roster) sorted() []install.Address {
	return slices.SortedFunc(maps.Keys(r.pins), func(a, b install.Address) int { return strings.Compare(a.String(), b.String()) })
}

func (r roster) has(address install.Address) bool {
	_, has := r.pins[address]
	return has
}

// named returns the packages of the providers whose address ends in a name.
func (r roster) named(name string) (packages []string) {
	for _, address := range r.sorted() {
		if address.Name == name {
			packages = append(packages, packageOf(address))
		}
	}
	return packages
}

// isTaken reports whether config keys that start with a name are a native provider's, or look meant for one.
func (r roster) isTaken(name string) bool {
	return slices.ContainsFunc(r.native.Listed, func(entry *registry.Entry) bool {
		return slices.Contains(entry.Settings.Prefixes, name+":") || slices.Contains(entry.Settings.NearMisses.Packages, name)
	})
}

func packageOf(address install.Address) string { return tofuschema.Package + ":" + address.String() }
