package gowork

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// Setting returns the GOWORK with which to build the project in dir: off, or a file that it writes under .purlin.
func Setting(dir string) (string, error) {
	w, err := Find(dir)
	if w == nil {
		return "off", err
	}
	if w.Vendor() != "" { // Go looks for it beside the file, and it has its one runtime already
		return w.Path, nil
	}
	text, err := w.forProject()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, ".purlin", "work", "go.work")
	sums, _ := os.ReadFile(w.Path + ".sum") // most workspaces need none
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, errors.Join(refresh(path, text), refresh(path+".sum", sums))
}

// refresh leaves a file alone if it is right, since its time is part of a build's stamp.
func refresh(path string, text []byte) error {
	if old, _ := os.ReadFile(path); bytes.Equal(old, text) {
		return nil
	}
	return textfile.Write(path, text, 0o600)
}

// forProject returns the workspace with absolute paths, and with the project's runtime.
func (w *Workspace) forProject() ([]byte, error) {
	file := &modfile.WorkFile{Syntax: &modfile.FileSyntax{}}
	var err error
	if w.file.Go != nil {
		err = file.AddGoStmt(w.file.Go.Version)
	}
	if w.file.Toolchain != nil {
		err = errors.Join(err, file.AddToolchainStmt(w.file.Toolchain.Name))
	}
	for _, setting := range w.file.Godebug {
		err = errors.Join(err, file.AddGodebug(setting.Key, setting.Value))
	}
	for _, module := range w.Modules {
		err = errors.Join(err, file.AddUse(module.Dir, ""))
	}
	for _, r := range w.overrides() {
		err = errors.Join(err, file.AddReplace(r.Old.Path, r.Old.Version, cmp.Or(r.Dir, r.New.Path), r.New.Version))
	}
	return modfile.Format(file.Syntax), err
}

// ShareRuntime makes the user's go.work name one copy of the runtime, as the go command and editors need. It keeps
// the present choice if that will do, and otherwise takes the copy in dir. It reports whether it changed the file.
func (w *Workspace) ShareRuntime(dir string, willDo func(dir string) bool) (bool, error) {
	root := filepath.Dir(w.Path)
	before := modfile.Format(w.file.Syntax)
	var err error
	for _, use := range slices.Clone(w.file.Use) { // `go work use -r` adds every copy
		used := absolute(root, use.Path)
		if module, _ := ReadModule(used); module.Path == Runtime && filepath.Base(used) == filepath.Base(dir) {
			err = errors.Join(err, w.file.DropUse(use.Path))
		}
	}
	isChosen := func(r Replacement) bool { return r.Old.Path == Runtime && (r.Dir == "" || willDo(r.Dir)) }
	if len(w.Modules) > 1 && !slices.ContainsFunc(replacements(root, w.file.Replace), isChosen) {
		err = errors.Join(err, w.file.AddReplace(Runtime, "", relative(root, dir), ""))
	}
	w.file.Cleanup()
	after := modfile.Format(w.file.Syntax)
	if err != nil || bytes.Equal(before, after) {
		return false, err
	}
	return true, textfile.Write(w.Path, after, 0o644)
}

func relative(root, dir string) string {
	path, err := filepath.Rel(root, dir)
	if err != nil {
		return dir
	}
	if filepath.IsLocal(path) {
		return "./" + filepath.ToSlash(path)
	}
	return filepath.ToSlash(path)
}
