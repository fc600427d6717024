package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// A store note says that a stack has been applied, and in which kind of store its state is.
// Each stack has a file of its own, so branches that add stacks merge cleanly.
const (
	// NoteSuffix ends the name of a note's file.
	NoteSuffix = ".store"
	noteFormat = 1
	maxNote    = 1 << 16
	noteText   = "# Written by Purlin. Commit it: it stops a checkout that lacks this stack's state from making a second copy.\n" +
		"version: %d\nstore: %s\n"
)

// NotePath returns where the store note of a stack lies in a folder.
func NotePath(dir, stack string) string { return filepath.Join(dir, "purlin."+stack+NoteSuffix) }

// ReadNote returns the kind of store that the note at path names, or "" if there is no note.
func ReadNote(path string) (string, error) {
	data, err := textfile.Read(path, maxNote)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	document, err := textfile.ParseYAML(path, data)
	if err != nil {
		return "", err
	}
	if err := textfile.CheckVersion(path, document, noteFormat); err != nil {
		return "", err
	}
	var note struct {
		Version int    `yaml:"version"`
		Store   string `yaml:"store"`
	}
	if err := textfile.DecodeNode(path, document, &note); err != nil {
		return "", err
	}
	if note.Store == "" {
		return "", &diag.Error{Source: path, Field: "store", Cause: errors.New("the note names no kind of store"),
			Next: "restore the file from version control, or write `store: sqlite`, `store: postgres` or `store: gs`"}
	}
	return note.Store, nil
}

// WriteNote writes the note at path.
func WriteNote(path, store string) error {
	return textfile.Write(path, fmt.Appendf(nil, noteText, noteFormat, store), 0o644)
}
