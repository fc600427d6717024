// Package project is a Purlin project's folder: it finds and reads purlin.yaml, makes
// new projects, and keeps their copy of the runtime. It never overwrites a user's
// file, and it neither builds programs nor generates code.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// FileName is the file that makes a folder a project.
const FileName = "purlin.yaml"

const (
	formatVersion = 1
	maxFileSize   = 1 << 20
)

// Project is a folder with a purlin.yaml and a Go program, or with a Pulumi.yaml.
type Project struct {
	Dir    string // absolute
	Name   string // a part of every URN
	Module string // the module path in go.mod
	State  string // the state URL, or empty for the default
	// Harmless names the hosted providers and the types written in Go that a sandbox may run.
	Harmless []string

	// PulumiFile is the folder's Pulumi.yaml, if it has one for a project of this name.
	PulumiFile string
	// PulumiOnly is set when that file is all there is. Module and State are then empty.
	PulumiOnly bool
}

// manifest is the form of purlin.yaml.
type manifest struct {
	Version     int      `yaml:"version"`
	Name        string   `yaml:"name"`
	Description string   `yaml:"description,omitempty"`
	State       string   `yaml:"state,omitempty"`
	Harmless    []string `yaml:"harmless,omitempty"`
	// Config is read by package config.
	Config yaml.Node `yaml:"config,omitempty"`
}

// ErrNotFound is what Find's error wraps when no folder holds a project.
var ErrNotFound = errors.New("there is no " + FileName)

// Find returns the project in dir, or in the nearest folder above it.
func Find(dir string) (*Project, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, FileName)); !errors.Is(err, fs.ErrNotExist) {
			return load(at)
		}
		if foreign, err := loadPulumi(at); foreign != nil || err != nil {
			return foreign, err
		}
		if at == filepath.Dir(at) {
			return nil, &diag.Error{
				Cause: fmt.Errorf("%w in %s or any folder above it", ErrNotFound, dir),
				Next:  "change to a project's folder, or make one with `purlin new DIR`",
			}
		}
	}
}

func load(dir string) (*Project, error) {
	m, err := readManifest(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "go.mod")
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, &diag.Error{Cause: err, Next: "run `go mod init NAME` and then `purlin sdk` in " + dir}
	}
	module := modfile.ModulePath(data)
	if module == "" {
		return nil, &diag.Error{
			Source: path, Cause: errors.New("there is no module line"),
			Next: "add one, such as `module " + modulePath(m.Name) + "`",
		}
	}
	p := &Project{Dir: dir, Name: m.Name, Module: module, State: m.State, Harmless: m.Harmless}
	// A Pulumi.yaml that names no project, or another, is none of this one's business.
	if foreign, _ := loadPulumi(dir); foreign != nil && foreign.Name == p.Name {
		p.PulumiFile = foreign.PulumiFile
	}
	return p, nil
}

func readManifest(path string) (m manifest, err error) {
	data, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return m, err
	}
	document, err := textfile.ParseYAML(path, data)
	if err != nil {
		return m, err
	}
	if err := textfile.CheckVersion(path, document, formatVersion); err != nil {
		return m, err
	}
	m.Version = formatVersion
	if err := textfile.DecodeNode(path, document, &m); err != nil {
		return m, err
	}
	if m.Version < 1 {
		return m, &diag.Error{Source: path, Field: "version", Cause: fmt.Errorf("there is no format %d", m.Version), Next: "write `version: 1`"}
	}
	return m, checkName(path, m.Name)
}

func checkName(path, name string) error {
	switch {
	case name == "":
		return &diag.Error{Source: path, Field: "name", Cause: errors.New("the project has no name"), Next: "add a line such as `name: infra`"}
	case strings.ContainsFunc(name, isUnfitForName):
		return &diag.Error{
			Source: path, Field: "name", Cause: fmt.Errorf("%q cannot name a project", name),
			Next: "use letters, digits, '.', '_' and '-'",
		}
	}
	return nil
}

func isUnfitForName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
}

// CanName reports whether name can name a project.
func CanName(name string) bool { return name != "" && !strings.ContainsFunc(name, isUnfitForName) }
