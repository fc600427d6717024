// Package policy reads rules written in CEL, checks them against the types' schemas, and judges
// a plan's resources by them. A rule that cannot be evaluated never passes, and nothing that the
// package returns quotes a secret. What a finding does to a run is the engine's business.
package policy

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Dir is the folder of a project's own rules.
const Dir = "policies"

// Limits on a folder.
const (
	maxFileBytes = 1 << 20
	maxDepth     = 10
)

// Folder is a folder of policy files.
type Folder struct {
	// Name is its path in messages.
	Name  string
	Files fs.FS
	// Imposed is set for a folder that is named from outside the project. It must hold a rule,
	// and the project may not exempt itself from one unless the rule says so.
	Imposed bool
}

// read returns the rules and exemptions in a folder and the folders below it.
func (f Folder) read() (all contents, err error) {
	names, err := f.list(".", 0)
	if err != nil {
		return all, err
	}
	var problems []error
	for _, name := range names {
		found, err := f.readFile(name)
		problems = append(problems, err)
		all.rules, all.exemptions = append(all.rules, found.rules...), append(all.exemptions, found.exemptions...)
	}
	if err := errors.Join(problems...); err != nil {
		return all, err
	}
	if f.Imposed && len(all.rules) == 0 {
		return all, &diag.Error{
			Cause: fmt.Errorf("the policy folder %s holds no rule", f.Name),
			Next:  "name the folder that has the .yaml files, and make sure that it is checked out",
		}
	}
	return all, nil
}

func (f Folder) shown(name string) string { return filepath.Join(f.Name, filepath.FromSlash(name)) }

// list finds the YAML files below dir. It follows links, and passes over hidden names such as .git.
func (f Folder) list(dir string, depth int) (names []string, err error) {
	if depth > maxDepth {
		return nil, &diag.Error{
			Source: f.shown(dir), Cause: fmt.Errorf("policy folders nest more than %d deep", maxDepth), Next: "look for a link that loops",
		}
	}
	entries, err := fs.ReadDir(f.Files, dir)
	if err != nil {
		return nil, f.unreadable(dir, err)
	}
	for _, entry := range entries {
		name, lower := path.Join(dir, entry.Name()), strings.ToLower(entry.Name())
		if strings.HasPrefix(lower, ".") {
			continue
		}
		info, err := fs.Stat(f.Files, name)
		switch {
		case err != nil:
			return nil, f.unreadable(name, err)
		case info.IsDir():
			inside, err := f.list(name, depth+1)
			if err != nil {
				return nil, err
			}
			names = append(names, inside...)
		case isYAML(lower):
			names = append(names, name)
		case isYAML(strings.TrimSuffix(lower, ".txt")): // as Notepad saves it
			return nil, &diag.Error{Source: f.shown(name), Cause: errors.New("a policy file's name must end in .yaml"), Next: "rename it"}
		}
	}
	return names, nil
}

func isYAML(name string) bool { return path.Ext(name) == ".yaml" || path.Ext(name) == ".yml" }

func (f Folder) unreadable(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err // its path is relative to the folder
	}
	return &diag.Error{
		Cause: fmt.Errorf("the policies in %s cannot be read: %w", f.shown(name), err),
		Next:  "check the path, and that it is checked out; nothing runs without its rules",
	}
}

func (f Folder) readFile(name string) (contents, error) {
	file, err := f.Files.Open(name)
	if err != nil {
		return contents{}, f.unreadable(name, err)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return contents{}, f.unreadable(name, err)
	}
	if len(data) > maxFileBytes {
		return contents{}, &diag.Error{Source: f.shown(name), Cause: errors.New("a policy file may have 1 MiB at most"), Next: "split it"}
	}
	return parseFile(f.shown(name), textfile.UnixLines(textfile.Decode(data)), f.Imposed)
}
