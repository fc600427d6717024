package project

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// RuntimeIsCurrent reports whether the project's copy holds this binary's runtime,
// whatever line ends version control gave it.
func (p *Project) RuntimeIsCurrent() bool {
	files, err := gather(nil, "binding", "kube")
	for name, want := range files {
		got, _ := os.ReadFile(filepath.Join(p.Dir, RuntimeDir, filepath.FromSlash(name)))
		if !bytes.Equal(textfile.UnixLines(got), textfile.UnixLines(want)) {
			return false
		}
	}
	return err == nil
}

// RuntimeIsTooOld reports whether the project has a copy of the runtime that lacks what generated code and programs call.
func (p *Project) RuntimeIsTooOld() bool {
	binding := filepath.Join(p.Dir, RuntimeDir, "binding")
	if _, err := os.Stat(binding); err != nil {
		return false
	}
	for _, needed := range []string{"binding/hosted.go", "must.go", "plain.go"} {
		if _, err := os.Stat(filepath.Join(p.Dir, RuntimeDir, needed)); err != nil {
			return true
		}
	}
	return false
}
