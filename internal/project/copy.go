package project

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// standInSource takes the place of this package's source.go in a copy, which holds no
// source of its own.
const standInSource = "package project\n\nimport \"embed\"\n\nfunc runtimeSource() embed.FS { return embed.FS{} }\n"

// moduleCopy gathers packages of this module, with all that they import and embed.
type moduleCopy struct {
	internal fs.FS             // the folder internal; nil if the runtime is enough
	files    map[string][]byte // by path in the module
	seen     map[string]bool
}

// gather returns the files that the packages in some folders of the module need.
func gather(internal fs.FS, folders ...string) (map[string][]byte, error) {
	c := moduleCopy{internal: internal, files: map[string][]byte{}, seen: map[string]bool{}}
	for _, folder := range folders {
		if err := c.addPackage(folder); err != nil {
			return nil, fmt.Errorf("this build of purlin lacks some of its source: %w", err)
		}
	}
	return c.files, nil
}

// open returns a folder of the module.
func (c moduleCopy) open(folder string) (fs.FS, error) {
	if below, ok := strings.CutPrefix(folder, "internal/"); ok && c.internal != nil {
		return fs.Sub(c.internal, below)
	}
	return fs.Sub(runtimeSource(), folder)
}

func (c moduleCopy) addPackage(folder string) error {
	if c.seen[folder] {
		return nil
	}
	c.seen[folder] = true
	dir, err := c.open(folder)
	if err != nil {
		return err
	}
	names, err := c.read(dir, folder, "*.go")
	for _, name := range names {
		if err == nil {
			err = c.addNeeds(dir, name)
		}
	}
	return err
}

// read adds the files of a folder that match a pattern, and returns their paths.
func (c moduleCopy) read(dir fs.FS, folder, pattern string) (paths []string, err error) {
	names, _ := fs.Glob(dir, pattern)
	if len(names) == 0 {
		return nil, fmt.Errorf("there is no %s", path.Join(folder, pattern))
	}
	for _, name := range names {
		full := path.Join(folder, name)
		switch {
		case full == "source.go" || strings.HasSuffix(name, "_test.go"):
			continue
		case full == "internal/project/source.go":
			c.files[full] = []byte(standInSource)
		default:
			c.files[full], err = fs.ReadFile(dir, name)
			if err != nil {
				return nil, err
			}
		}
		paths = append(paths, full)
	}
	return paths, nil
}

// addNeeds adds what a Go file embeds and imports.
func (c moduleCopy) addNeeds(dir fs.FS, name string) error {
	for line := range strings.Lines(string(c.files[name])) {
		patterns, ok := strings.CutPrefix(line, "//go:embed ")
		if !ok {
			continue
		}
		for _, pattern := range strings.Fields(patterns) {
			if _, err := c.read(dir, path.Dir(name), pattern); err != nil {
				return err
			}
		}
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, c.files[name], parser.ImportsOnly)
	if err != nil {
		return err
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if folder, ok := strings.CutPrefix(imported+"/", runtimeModule+"/"); ok {
			if err := c.addPackage(path.Clean(folder)); err != nil {
				return err
			}
		}
	}
	return nil
}

func unpack(dir string, files map[string][]byte) error {
	for name, data := range files {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
