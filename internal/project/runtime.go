package project

import (
	"embed"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	_ "unsafe" // for go:linkname

	"golang.org/x/mod/modfile"

	_ "github.com/purlin-iac/purlin" // holds runtimeSource
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// RuntimeDir is the folder of a project that holds its copy of the runtime.
const RuntimeDir = "purlin-sdk"

const (
	runtimeModule = "github.com/purlin-iac/purlin"
	goVersion     = "1.26.0"
	runtimeGoMod  = "// Written by `purlin sdk`, which replaces this whole folder. Commit it, and do not edit it.\n" +
		"module " + runtimeModule + "\n\ngo " + goVersion + "\n"
)

//go:linkname runtimeSource github.com/purlin-iac/purlin.runtimeSource
func runtimeSource() embed.FS

// WriteRuntime replaces the project's copy of the runtime with this binary's, and
// points go.mod at it.
func (p *Project) WriteRuntime() error {
	target := filepath.Join(p.Dir, RuntimeDir)
	if entries, err := os.ReadDir(target); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		if data, _ := textfile.Read(filepath.Join(target, "go.mod"), maxFileSize); modfile.ModulePath(data) != runtimeModule {
			return &diag.Error{Cause: fmt.Errorf("%s is not a copy of Purlin's runtime", target), Next: "move it out of the way"}
		}
	}
	goMod, err := p.goModWithRuntime()
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp(p.Dir, "."+RuntimeDir+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh := filepath.Join(staging, "new")
	if err := unpackRuntime(fresh); err != nil {
		return err
	}
	if err := os.Rename(target, filepath.Join(staging, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(fresh, target); err != nil {
		return err
	}
	return p.write("go.mod", goMod)
}

func unpackRuntime(dir string) error {
	source := runtimeSource()
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		switch {
		case err != nil || name == "source.go" || strings.HasSuffix(name, "_test.go"):
			return err
		case entry.IsDir():
			return os.Mkdir(path, 0o777)
		}
		data, err := source.ReadFile(name)
		if err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o666)
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte(runtimeGoMod), 0o666)
}

// goModWithRuntime returns the project's go.mod, made to use its copy of the runtime.
func (p *Project) goModWithRuntime() (string, error) {
	path := filepath.Join(p.Dir, "go.mod")
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return "", err
	}
	file, err := modfile.Parse(path, data, nil)
	if err != nil {
		return "", &diag.Error{Cause: err, Next: "correct the file"}
	}
	if !slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == runtimeModule }) {
		file.AddNewRequire(runtimeModule, "v0.0.0", false)
	}
	if file.Go == nil || version.Compare("go"+file.Go.Version, "go"+goVersion) < 0 {
		err = file.AddGoStmt(goVersion) // Go refuses a module that is older than its requirements
	}
	if err := errors.Join(err, file.AddReplace(runtimeModule, "", "./"+RuntimeDir, "")); err != nil {
		return "", err
	}
	file.Cleanup()
	return string(modfile.Format(file.Syntax)), nil
}
