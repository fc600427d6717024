package estate

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Checkpoint holds the files of a project that an adoption may change, so that one that fails leaves no trace.
type Checkpoint struct {
	dir string
	// patterns match what it covers, at the top of the project.
	patterns []string
	// files holds the contents of those, by path. A folder has nil.
	files map[string][]byte
	// changed holds, after Narrow, the only paths to put back.
	changed map[string]bool
}

// Save covers the generated code, the settings and the lock file.
func Save(dir string) (*Checkpoint, error) {
	c := &Checkpoint{dir: dir, files: map[string][]byte{}}
	return c, c.Add(gen.Folder, "purlin.*.yaml", "purlin.providers.json")
}

// Add covers more names at the top of the project, as they are now. A * stands for any text.
func (c *Checkpoint) Add(patterns ...string) error {
	c.patterns = append(c.patterns, patterns...)
	return c.walk(patterns, func(path string, isDir bool) (err error) {
		if c.files[path] = nil; !isDir {
			c.files[path], err = os.ReadFile(path)
		}
		return err
	})
}

func (c *Checkpoint) walk(patterns []string, visit func(path string, isDir bool) error) error {
	folder := os.DirFS(c.dir)
	for _, pattern := range patterns {
		names, err := fs.Glob(folder, pattern)
		for _, name := range names {
			err = errors.Join(err, fs.WalkDir(folder, name, func(name string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
					return err
				}
				return visit(filepath.Join(c.dir, name), entry.IsDir())
			}))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Narrow limits Restore to what has changed so far, so that it undoes nobody else's later work. It does nothing for a nil Checkpoint.
func (c *Checkpoint) Narrow() error {
	if c == nil {
		return nil
	}
	c.changed = map[string]bool{}
	return c.walk(c.patterns, func(path string, isDir bool) (err error) {
		var now []byte
		if !isDir {
			now, err = os.ReadFile(path)
		}
		text, had := c.files[path]
		c.changed[path] = !had || !bytes.Equal(now, text)
		return err
	})
}

func (c *Checkpoint) covers(path string) bool { return c.changed == nil || c.changed[path] }

// Restore puts back what it covers. It does nothing for a nil Checkpoint.
func (c *Checkpoint) Restore() error {
	if c == nil {
		return nil
	}
	var added []string
	problems := []error{c.walk(c.patterns, func(path string, _ bool) error {
		if _, had := c.files[path]; !had && c.covers(path) {
			added = append(added, path)
		}
		return nil
	})}
	for _, path := range slices.Backward(added) {
		problems = append(problems, os.RemoveAll(path))
	}
	for path, text := range c.files {
		if text == nil || !c.covers(path) {
			continue
		}
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, text) {
			problems = append(problems, os.MkdirAll(filepath.Dir(path), 0o777), textfile.Write(path, text, 0o644))
		}
	}
	return errors.Join(problems...)
}
