// Package tofurules holds what Purlin knows of OpenTofu providers beyond their schemas: which types hold no
// data, which settings say where objects are, and which are credentials. A project's own rules outrank ours.
package tofurules

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/importid"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Folder is where a project keeps its own rules, in a file for each provider: NAMESPACE/NAME.yaml.
const Folder = "quirks/tofu"

const (
	formatVersion = 1
	maxFileSize   = 1 << 20
)

//go:embed rules/*.yaml rules/*/*.yaml
var shipped embed.FS

// sameAs gives the providers that go by another's rules. conda-forge files others' providers under hashicorp.
var sameAs = map[string]string{
	"hashicorp/cloudflare":  "cloudflare/cloudflare",
	"hashicorp/github":      "integrations/github",
	"hashicorp/google-beta": "hashicorp/google",
	"hashicorp/postgresql":  "cyrilgdn/postgresql",
}

// file is one file of rules. Types have the provider's own names, with * for any text.
type file struct {
	Version int `yaml:"version"`
	// Evidence says where the rules come from.
	Evidence string `yaml:"evidence"`
	Holdings struct {
		Data []string `yaml:"data"`
		None []string `yaml:"none"`
	} `yaml:"holdings"`
	// Locators gives, for each setting that says where objects are, the variables that stand in for it.
	Locators map[string][]string `yaml:"locators"`
	// Secrets are credentials that the provider's schema may not call sensitive.
	Secrets []string `yaml:"secrets"`
	// ImportIDs gives, by type, the id that an object is imported by, with attributes in braces.
	ImportIDs map[string]string `yaml:"importIds"`

	source string
}

// Rules are those of one provider in one project.
type Rules struct {
	files []file // a later one outranks an earlier
}

// Path returns the project's file of rules for the provider at a source address.
func Path(source string) string { return Folder + "/" + source + ".yaml" }

// Load reads the rules for a source address, such as hashicorp/tls. The project's files may be nil.
// The rules in the folders of its libraries come before its own.
func Load(project fs.FS, source string, libraries ...string) (Rules, error) {
	var rules Rules
	known := source
	if name, ok := strings.CutPrefix(source, "opentofu/"); ok { // OpenTofu's registry has HashiCorp's providers under a second name
		known = "hashicorp/" + name
	}
	known = cmp.Or(sameAs[known], known)
	err := errors.Join(rules.read(shipped, "rules/any.yaml"), rules.read(shipped, "rules/"+known+".yaml"))
	for i := range rules.files {
		rules.files[i].source = "Purlin's rules: " + rules.files[i].Evidence
	}
	for _, dir := range libraries {
		files, had := os.DirFS(dir), len(rules.files)
		if broken := errors.Join(rules.read(files, Path(source)), checkNames(files)); broken != nil {
			err = errors.Join(err, fmt.Errorf("the library in %s: %w", dir, broken))
		} else if len(rules.files) > had {
			rules.files[had].source = filepath.Join(dir, Path(source))
		}
	}
	if project != nil {
		err = errors.Join(err, rules.read(project, Path(source)), checkNames(project))
	}
	return rules, err
}

// checkNames refuses a file that no provider would read, since its rule may be the one that protects data.
func checkNames(project fs.FS) error {
	shallow, _ := fs.Glob(project, Folder+"/*.y*ml") // only a bad pattern fails
	misnamed, _ := fs.Glob(project, Folder+"/*/*.yml")
	if stray := slices.Concat(shallow, misnamed); len(stray) > 0 {
		return &diag.Error{
			Source: stray[0], Cause: errors.New("no provider reads this file"),
			Next: "name it for the provider's address, as in " + Path("hashicorp/tls"),
		}
	}
	return nil
}

func (r *Rules) read(files fs.FS, name string) error {
	info, err := fs.Stat(files, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.Size() > maxFileSize {
		return &diag.Error{Source: name, Cause: errors.New("the file is over the limit of 1 MiB"), Next: "name several types at once with *"}
	}
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return err
	}
	data = textfile.Decode(data)
	if len(bytes.TrimSpace(data)) == 0 { // as a failed copy leaves it, which must not lift the need for consent in silence
		return &diag.Error{Source: name, Cause: errors.New("the file is empty"), Next: "restore its rules, or delete it"}
	}
	document, err := textfile.ParseYAML(name, data)
	if err != nil {
		return err
	}
	if err := textfile.CheckVersion(name, document, formatVersion); err != nil {
		return err
	}
	read := file{source: name}
	if err := textfile.DecodeNode(name, document, &read); err != nil {
		return err
	}
	r.files = append(r.files, read)
	return read.check()
}

func (f file) check() error {
	for _, typeName := range slices.Sorted(maps.Keys(f.ImportIDs)) {
		if form := f.ImportIDs[typeName]; !importid.Valid(form) {
			return &diag.Error{
				Source: f.source, Field: "importIds." + typeName, Cause: fmt.Errorf("%q is not the form of an id", form),
				Next: `put each attribute's name in braces, as in "{database}.{name}"`,
			}
		}
	}
	for _, pattern := range slices.Concat(f.Holdings.Data, f.Holdings.None) {
		if pattern == "" || strings.Trim(pattern, "abcdefghijklmnopqrstuvwxyz0123456789_-*") != "" {
			return &diag.Error{
				Source: f.source, Field: "holdings", Cause: fmt.Errorf("%q is not a provider's name for a type", pattern),
				Next: "write it as the provider does, such as postgresql_role, with * for any text",
			}
		}
	}
	return nil
}

// HoldsData says whether a type, such as postgresql_role, holds data, and which rule says so. With no rule it does.
// Within a file, `data` outranks `none`.
func (r Rules) HoldsData(typeName string) (holds bool, source string) {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, typeName) // check has seen the pattern
		return matched
	}
	for _, f := range slices.Backward(r.files) {
		if slices.ContainsFunc(f.Holdings.Data, matches) {
			return true, f.source
		}
		if slices.ContainsFunc(f.Holdings.None, matches) {
			return false, f.source
		}
	}
	return true, ""
}

// Locators returns the settings that say where objects are, each with the variables that stand in for it.
func (r Rules) Locators() map[string][]string {
	all := map[string][]string{}
	for _, f := range r.files {
		maps.Copy(all, f.Locators)
	}
	return all
}

// ImportID returns the form of the id that a type is imported by, or nothing.
func (r Rules) ImportID(typeName string) (form string) {
	for _, f := range r.files {
		form = cmp.Or(f.ImportIDs[typeName], form)
	}
	return form
}

// IsSecret reports whether a rule calls a setting a credential.
func (r Rules) IsSecret(setting string) bool {
	return slices.ContainsFunc(r.files, func(f file) bool { return slices.Contains(f.Secrets, setting) })
}
