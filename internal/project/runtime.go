package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gowork"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// RuntimeDir is the folder of a project that holds its copy of the runtime.
const RuntimeDir = "purlin-sdk"

const (
	runtimeModule = gowork.Runtime
	goVersion     = "1.26.0"
	runtimeGoMod  = "// Written by `purlin sdk`, which replaces this whole folder. Commit it, and do not edit it.\n" +
		"module " + runtimeModule + "\n\ngo " + goVersion + "\n"
	maxGoSumSize = 64 << 20
)

// WriteRuntime replaces the project's copy of the runtime with this binary's, and
// points go.mod at it.
func (p *Project) WriteRuntime() error {
	files, err := gather(nil, "binding", "kube")
	if err != nil {
		return err
	}
	return p.install(files, needs{goVersion: goVersion})
}

// WriteFullRuntime is WriteRuntime with auto and purlintest too, whose requirements it
// adds to go.mod and go.sum. It is given the source of the module's folder internal.
func (p *Project) WriteFullRuntime(internal fs.FS) error {
	files, err := gather(internal, "binding", "kube", "auto", "purlintest")
	if err != nil {
		return err
	}
	n, err := fullNeeds()
	if err != nil {
		return err
	}
	goSum, err := textfile.Read(filepath.Join(p.Dir, "go.sum"), maxGoSumSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files["go.sum"] = []byte(n.sums)
	if err := p.install(files, n); err != nil {
		return err
	}
	return p.write("go.sum", n.addSums(string(goSum)))
}

// HasFullRuntime reports whether the project's copy was written by WriteFullRuntime.
func (p *Project) HasFullRuntime() bool {
	_, err := os.Stat(filepath.Join(p.Dir, RuntimeDir, "auto"))
	return err == nil
}

// install makes the files the project's copy of the runtime.
func (p *Project) install(files map[string][]byte, n needs) error {
	target := filepath.Join(p.Dir, RuntimeDir)
	if entries, err := os.ReadDir(target); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		if data, _ := textfile.Read(filepath.Join(target, "go.mod"), maxFileSize); modfile.ModulePath(data) != runtimeModule {
			return &diag.Error{Cause: fmt.Errorf("%s is not a copy of Purlin's runtime", target), Next: "move it out of the way"}
		}
	}
	goMod, err := p.goModWithRuntime(n)
	if err != nil {
		return err
	}
	own, err := modfile.Parse("go.mod", []byte(runtimeGoMod), nil)
	if err != nil {
		return err
	}
	ownText, err := n.meet(own)
	if err != nil {
		return err
	}
	files["go.mod"] = []byte(ownText)
	if err := replaceFolder(target, files); err != nil {
		return err
	}
	return p.write("go.mod", goMod)
}

func replaceFolder(target string, files map[string][]byte) error {
	staging, err := os.MkdirTemp(filepath.Dir(target), "."+filepath.Base(target)+"-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh := filepath.Join(staging, "new")
	if err := unpack(fresh, files); err != nil {
		return err
	}
	if err := os.Rename(target, filepath.Join(staging, "old")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, target)
}

// goModWithRuntime returns the project's go.mod, made to use its copy of the runtime.
func (p *Project) goModWithRuntime(n needs) (string, error) {
	path := filepath.Join(p.Dir, "go.mod")
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return "", err
	}
	file, err := modfile.Parse(path, data, nil)
	if err != nil {
		return "", &diag.Error{Cause: err, Next: "correct the file"}
	}
	if requirement(file, runtimeModule) == nil {
		file.AddNewRequire(runtimeModule, "v0.0.0", false)
	}
	if err := file.AddReplace(runtimeModule, "", "./"+RuntimeDir, ""); err != nil {
		return "", err
	}
	return n.meet(file)
}
