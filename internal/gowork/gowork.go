// Package gowork reads a project's go.mod and the go.work that it is part of, without the go command.
//
// Every project and library replaces Purlin's runtime with a copy of its own, and Go refuses a workspace whose
// modules disagree so. Purlin therefore builds with a go.work of its own making, in which the project's copy wins.
package gowork

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Runtime is the module that programs and generated code import.
const Runtime = "github.com/purlin-iac/purlin"

const maxFileSize = 1 << 20

// Module is a folder with a go.mod.
type Module struct {
	Path string
	Dir  string
	File *modfile.File
}

// ReadModule reads the go.mod in dir.
func ReadModule(dir string) (Module, error) {
	path := filepath.Join(dir, "go.mod")
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return Module{}, err
	}
	file, err := modfile.Parse(path, data, nil)
	if err != nil { // a newer Go may have directives that we do not know
		file, err = modfile.ParseLax(path, data, nil)
	}
	if err != nil {
		return Module{}, &diag.Error{Cause: err, Next: "correct the file"}
	}
	return Module{Path: modfile.ModulePath(data), Dir: dir, File: file}, nil
}

// Replacement is a replace line.
type Replacement struct {
	*modfile.Replace
	// Dir is absolute, or empty if another module takes the place.
	Dir string
}

// Replacements returns the module's replace lines.
func (m Module) Replacements() []Replacement { return replacements(m.Dir, m.File.Replace) }

func replacements(base string, lines []*modfile.Replace) (all []Replacement) {
	for _, line := range lines {
		r := Replacement{Replace: line}
		if line.New.Version == "" {
			r.Dir = absolute(base, line.New.Path)
		}
		all = append(all, r)
	}
	return all
}

func absolute(base, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// Workspace is a go.work, as one of its modules sees it.
type Workspace struct {
	Path string
	// Modules are those that it uses, less any copy of the runtime. The project comes first.
	Modules []Module

	file *modfile.WorkFile
}

// Find returns the workspace of the module in dir, which is absolute. Like Go, it heeds GOWORK. It returns nil if there
// is none, or if the nearest one does not use the module.
func Find(dir string) (*Workspace, error) {
	path := locate(dir)
	if path == "" {
		return nil, nil
	}
	w := &Workspace{Path: path}
	data, err := textfile.Read(path, maxFileSize)
	if err == nil {
		w.file, err = modfile.ParseWork(path, data, nil)
	}
	if err != nil {
		return nil, &diag.Error{Cause: err, Next: "correct that file, or set GOWORK=off to do without it"}
	}
	dirs := []string{dir}
	isUsed := false
	for _, use := range w.file.Use {
		if used := absolute(filepath.Dir(path), use.Path); isSame(used, dir) {
			isUsed = true
		} else {
			dirs = append(dirs, used)
		}
	}
	if !isUsed {
		return nil, nil
	}
	for _, used := range dirs {
		module, err := ReadModule(used)
		switch {
		case errors.Is(err, fs.ErrNotExist): // as in a sparse checkout; the build says so if it needs the module
		case err != nil:
			return nil, err
		case module.Path != Runtime || len(w.Modules) == 0:
			w.Modules = append(w.Modules, module)
		}
	}
	return w, nil
}

func locate(dir string) string {
	switch setting := os.Getenv("GOWORK"); setting {
	case "off":
		return ""
	case "", "auto":
	default:
		return absolute(dir, setting)
	}
	for ; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, "go.work")); err == nil && !info.IsDir() {
			return filepath.Join(dir, "go.work")
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func isSame(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// Replacements returns the lines that hold in the project's build, the strongest first: the project's own
// for the runtime, then the workspace's, then those of its modules.
func (w *Workspace) Replacements() []Replacement {
	all := w.overrides()
	overridden := len(all)
	for _, module := range w.Modules {
		for _, r := range module.Replacements() {
			if !slices.ContainsFunc(all[:overridden], func(o Replacement) bool { return o.Old.Path == r.Old.Path && o.Old.Version == "" }) {
				all = append(all, r)
			}
		}
	}
	return all
}

func (w *Workspace) overrides() []Replacement {
	isRuntime := func(r Replacement) bool { return r.Old.Path == Runtime }
	stated := replacements(filepath.Dir(w.Path), w.file.Replace)
	own := w.Modules[0].Replacements()
	if i := slices.IndexFunc(own, isRuntime); i >= 0 {
		return append([]Replacement{own[i]}, slices.DeleteFunc(stated, isRuntime)...)
	}
	return stated
}

// Vendor returns the workspace's vendor folder, or "" if it has none.
func (w *Workspace) Vendor() string {
	dir := filepath.Join(filepath.Dir(w.Path), "vendor")
	if _, err := os.Stat(filepath.Join(dir, "modules.txt")); err != nil {
		return ""
	}
	return dir
}
