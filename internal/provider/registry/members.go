package registry

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Members are the providers of a package that hosts many, as one stack has them. Each has an entry
// of its own, named like tofu:hashicorp/tls, with its own settings, factory and check in doctor.
type Members struct {
	// Added are those that the project has added.
	Added []*Entry
	// Resolve returns the entry for any other module, or nil if none can have that name.
	Resolve func(module string) *Entry
}

// For returns the registry of one stack, which has the members of the hosting packages too.
func (r Registry) For(env func(*Entry) Env) Registry {
	bound := Registry{Listed: slices.Clone(r.Listed), Plugins: r.Plugins}
	hosts := map[string]Members{}
	for _, entry := range r.Listed {
		if entry.Members != nil {
			hosts[entry.Name] = entry.Members(env(entry), r)
			bound.Listed = append(bound.Listed, hosts[entry.Name].Added...)
		}
	}
	bound.Resolve = func(name string) *Entry {
		host, module, isMember := strings.Cut(name, ":")
		if members, known := hosts[host]; known && isMember {
			return members.Resolve(module)
		}
		return r.Find(name)
	}
	return bound
}

// Files returns the project's files, wherever they are, or nil if it has none.
func (p Project) Files() fs.FS {
	if p.FS == nil && p.Dir != "" {
		return os.DirFS(p.Dir)
	}
	return p.FS
}
