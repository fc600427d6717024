package quirks

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/textfile"
)

//go:embed data/*.yaml data/extracted/*.yaml
var builtIn embed.FS

// Folder is where a project keeps its own files.
const Folder = "quirks"

const (
	common       = "common" // the file whose rules hold for every API
	maxFileBytes = 4 << 20
	// extracted is the folder of the built-in facts that were taken in bulk from Terraform's provider and Discovery's text.
	extracted = "extracted/"
)

// cache computes the value for each key once. It is safe for concurrent use.
type cache[T any] struct{ entries sync.Map }

func (c *cache[T]) get(key string, compute func() (T, error)) (T, error) {
	entry, ok := c.entries.Load(key)
	if !ok {
		entry, _ = c.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))()
}

var builtInFiles cache[*file]

// builtInFile returns the file of an API, or nil. It skips the checks that a project's file gets, since tests make those.
func builtInFile(api string) (*file, error) {
	return builtInFiles.get(api, func() (f *file, err error) {
		if data, missing := builtIn.ReadFile("data/" + api + ".yaml"); missing == nil {
			f = &file{extracted: strings.HasPrefix(api, extracted)}
			err = yaml.Unmarshal(data, &f.document)
		}
		return f, err
	})
}

// Library reads each API's files at first need. It is safe for concurrent use.
type Library struct {
	// Dir holds a project's own files, named like compute.yaml. It need not exist.
	Dir string
	// FS, if set, holds Dir in the disk's place.
	FS fs.FS
	// Shared, if set, returns the like of Dir for each component library. Their files apply before the project's.
	Shared func() ([]string, error)

	files cache[*file]   // the project's and its libraries', by path
	types cache[*merged] // by API, version and name
}

// For returns the rules of one resource type. Its lists and maps are shared, and must not be changed.
func (l *Library) For(api, version, name string) (*Rules, error) {
	m, err := l.merge(api, version, name)
	if err != nil {
		return nil, err
	}
	return new(m.rules), nil
}

func (l *Library) merge(api, version, name string) (*merged, error) {
	key := api + "/" + version + ":" + name
	return l.types.get(key, func() (*merged, error) {
		files, err := l.filesOfTypes(api)
		if err != nil {
			return nil, err
		}
		m := &merged{}
		for _, f := range files {
			for _, s := range f.sections(version) {
				// What is taken out of all types need not be in each of them, so only a type's own misses are told.
				_, allErr := m.applyBlocks(&s.All, f)
				missed, typeErr := m.applyBlocks(new(s.Types[name]), f)
				if err := errors.Join(allErr, typeErr); err != nil {
					return nil, fmt.Errorf("the rules of %s: %w", key, err)
				}
				for _, list := range missed {
					m.missed = append(m.missed, fmt.Sprintf("%s: not.%s names something that %s does not have under %s, so it takes nothing out",
						f.path, list, key, list))
				}
			}
		}
		return m, nil
	})
}

// applyBlocks applies a block and those under it. It returns the keys under a project's not that missed.
func (m *merged) applyBlocks(node *yaml.Node, f *file) (missed []string, err error) {
	for _, one := range blocksOf(node) {
		keys, err := m.apply(one, f)
		if err != nil {
			return nil, err
		}
		if f.path != "" {
			missed = append(missed, keys...)
		}
	}
	return missed, nil
}

// filesOfTypes returns the files that say how an API's types behave. The extracted facts come first, so that every other rule wins.
func (l *Library) filesOfTypes(api string) ([]*file, error) {
	files, err := l.filesOf(common, api)
	if err != nil {
		return nil, err
	}
	facts, err := builtInFile(extracted + api)
	if facts == nil {
		return files, err
	}
	return slices.Insert(files, 0, facts), err
}

// filesOf returns the files with the given names in the order that they apply: the built-in ones, then the project's.
func (l *Library) filesOf(names ...string) ([]*file, error) {
	var files []*file
	for _, name := range names {
		f, err := builtInFile(name)
		if err != nil {
			return nil, err
		}
		if f != nil {
			files = append(files, f)
		}
	}
	own, err := l.projectFiles(names...)
	return append(files, own...), err
}

// projectFiles returns the files with the given names that the project's libraries have, and then the project's own.
func (l *Library) projectFiles(names ...string) (files []*file, err error) {
	var dirs []string
	if l.Shared != nil {
		dirs, err = l.Shared()
		if err != nil {
			return nil, err
		}
	}
	for _, dir := range append(dirs, l.Dir) {
		for _, name := range names {
			f, err := l.fileIn(dir, name+".yaml")
			if err != nil {
				return nil, err
			}
			if f != nil {
				files = append(files, f)
			}
		}
	}
	return files, nil
}

// fileIn returns a file of a folder, or nil.
func (l *Library) fileIn(dir, name string) (*file, error) {
	if dir == "" || !filepath.IsLocal(name) {
		return nil, nil
	}
	path := filepath.Join(dir, name)
	return l.files.get(path, func() (*file, error) {
		data, err := l.read(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return parse(path, data)
	})
}

func (l *Library) read(path string) ([]byte, error) {
	if l.FS != nil {
		data, err := fs.ReadFile(l.FS, filepath.ToSlash(path))
		return textfile.Decode(data), err
	}
	return textfile.Read(path, maxFileBytes)
}
