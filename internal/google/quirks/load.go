package quirks

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed data/*.yaml
var builtIn embed.FS

// Folder is where a project keeps its own files.
const Folder = "quirks"

const (
	common       = "common" // the file whose rules hold for every API
	maxFileBytes = 4 << 20
)

// section gives rules for all of an API's types, and for single ones by name.
type section struct {
	All   Rules            `yaml:"all"`
	Types map[string]Rules `yaml:"types"`
}

type file struct {
	All      Rules              `yaml:"all"`
	Types    map[string]Rules   `yaml:"types"`
	Versions map[string]section `yaml:"versions"`
	path     string             // of a project's own
}

// Library reads each API's files at first need. It is safe for concurrent use.
type Library struct {
	// Dir holds a project's own files, named like compute.yaml. It need not exist.
	Dir string
	// FS, if set, holds Dir in the disk's place.
	FS    fs.FS
	files sync.Map // by API: func() ([]file, error)
}

// For returns the rules of one resource type.
func (l *Library) For(api, version, name string) (*Rules, error) {
	var rules Rules
	for _, source := range []string{common, api} {
		files, err := l.filesOf(source)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			versioned := f.Versions[version]
			rules = rules.extend(f.All).extend(f.Types[name]).extend(versioned.All).extend(versioned.Types[name])
		}
	}
	return &rules, nil
}

func (l *Library) filesOf(api string) ([]file, error) {
	load, _ := l.files.LoadOrStore(api, sync.OnceValues(func() ([]file, error) { return l.load(api) }))
	return load.(func() ([]file, error))()
}

func (l *Library) load(api string) ([]file, error) {
	name := api + ".yaml"
	var files []file
	if data, err := builtIn.ReadFile("data/" + name); err == nil {
		f, err := parse(name, data)
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	if l.Dir == "" || !filepath.IsLocal(name) {
		return files, nil
	}
	path := filepath.Join(l.Dir, name)
	data, err := l.read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	} else if err != nil {
		return nil, err
	}
	f, err := parse(path, data)
	f.path = path
	return append(files, f), err
}

func (l *Library) read(path string) ([]byte, error) {
	if l.FS != nil {
		data, err := fs.ReadFile(l.FS, filepath.ToSlash(path))
		return textfile.Decode(data), err
	}
	return textfile.Read(path, maxFileBytes)
}

func parse(path string, data []byte) (file, error) {
	var f file
	if err := textfile.DecodeYAML(path, data, &f); err != nil {
		return file{}, err
	}
	err := section{f.All, f.Types}.validate()
	for _, s := range f.Versions {
		err = errors.Join(err, s.validate())
	}
	if err != nil {
		return file{}, &diag.Error{Source: path, Cause: err, Next: "correct the file; docs/quirks.md lists its keys"}
	}
	return f, nil
}

func (s section) validate() error {
	for name, rules := range s.Types {
		if err := rules.validate(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return s.All.validate()
}

func (r Rules) validate() error {
	if !slices.Contains([]string{"", "PATCH", "PUT", "none"}, r.Update.Verb) {
		return fmt.Errorf("update.verb is %q, not PATCH, PUT or none", r.Update.Verb)
	}
	if !slices.Contains([]string{"", "top", "leaf"}, r.Update.MaskStyle) {
		return fmt.Errorf("update.maskStyle is %q, not top or leaf", r.Update.MaskStyle)
	}
	if strings.Trim(strings.ReplaceAll(r.RegionalHost, "{region}", ""), "abcdefghijklmnopqrstuvwxyz0123456789.-") != "" {
		return fmt.Errorf("regionalHost is %q, not the part of a host before .googleapis.com", r.RegionalHost)
	}
	for _, f := range r.Fields {
		if err := f.validate(); err != nil {
			return err
		}
	}
	for _, setter := range r.Setters {
		if err := setter.validate(); err != nil {
			return err
		}
	}
	for _, list := range r.Lists {
		if _, err := value.ParsePath(cmp.Or(list.As, "request")); err != nil || list.Add == "" || list.Remove == "" || list.Key+list.As == "" {
			return fmt.Errorf("the list %s needs add, remove, and a key or a path under as", list.Path)
		}
	}
	switch {
	case slices.ContainsFunc(r.Retry, func(retry Retry) bool { return retry.Message == "" }):
		return errors.New("a retry needs a part of the message")
	case slices.ContainsFunc(r.Clashes, func(clash Clash) bool { return len(clash.Same) == 0 || clash.Reason == "" }):
		return errors.New("a clash needs a reason, and the fields that are the same")
	case slices.ContainsFunc(r.Takes, func(taken Taken) bool { return taken.If == "" }):
		return errors.New("takes needs, under if, the field that says whether the object is deleted too")
	case slices.ContainsFunc(r.paths(), func(path value.Path) bool { return len(path) == 0 }): // it would cover every field
		return errors.New("a field path is empty")
	}
	return nil
}

func (f Field) validate() error {
	if _, err := regexp.Compile(f.Pattern); err != nil {
		return fmt.Errorf("the pattern of %s: %w", f.Path, err)
	}
	if !slices.Contains([]string{"", "duration", "portRange"}, f.Form) {
		return fmt.Errorf("the form of %s is %q, not duration or portRange", f.Path, f.Form)
	}
	if !slices.Contains([]string{"", "replace", "refuse"}, f.Shrink) {
		return fmt.Errorf("shrink of %s is %q, not replace or refuse", f.Path, f.Shrink)
	}
	return nil
}

func (s Setter) validate() error {
	if (s.Method == "") == (s.Methods == nil) || len(s.Sets) == 0 || s.Methods != nil && len(s.Sets) > 1 {
		return errors.New("a setter needs a method and what it sets, or methods and one field")
	}
	for _, set := range s.Sets {
		if _, err := value.ParsePath(cmp.Or(set.As, "request")); err != nil {
			return fmt.Errorf("where %s goes: %w", set.Path, err)
		}
	}
	return nil
}
