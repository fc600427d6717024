package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin"
)

// File is a file that only its owner can read. Its inputs name it, so a create that a crash
// cuts short is found again with no further code.
type File struct {
	Name    string `json:"name" resource:"id"`
	Content string `json:"content" resource:"secret"`
	Size    int64  `json:"size" resource:"output"`
	Dir     string `json:"dir" resource:"config"`
}

// Files can be written again from the program, so deleting one needs no consent.
var Files = purlin.Define[File]("local:File", purlin.HoldsNoData())

func (f *File) path() string { return filepath.Join(f.Dir, filepath.Base(f.Name)) }

// Create writes the file.
func (f *File) Create(*purlin.Call) error {
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(f.path(), []byte(f.Content), 0o600)
}

// Read gives the content as it is now, so that a plan shows an edit as drift.
func (f *File) Read(*purlin.Call) error {
	content, err := os.ReadFile(f.path())
	if errors.Is(err, fs.ErrNotExist) {
		return purlin.ErrNotFound
	}
	f.Content, f.Size = string(content), int64(len(content))
	return err
}

// Update writes it again.
func (f *File) Update(call *purlin.Call, _ *File) error { return f.Create(call) }

// Delete removes it.
func (f *File) Delete(*purlin.Call) error { return os.Remove(f.path()) }
