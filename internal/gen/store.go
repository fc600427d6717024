// Package gen keeps a project's gen folder: the Go packages of the types that the
// project uses, the Go names given so far, and each type's schema, which outranks
// the catalog. A change is all or nothing and touches only files that this package
// wrote. What the Go source looks like is codegen's business.
package gen

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Folder is the name of the folder in a project.
const Folder = registry.GenFolder

// SchemaFiles matches the files of a project that hold its schemas.
const SchemaFiles = packageFolders + schemaFile

const packageFolders = Folder + "/*/*/*/"

const (
	format     = 1 // of every kind of record
	schemaFile = registry.SchemaFile
	namesFile  = "purlin-names.json"
	sourceFile = "purlin.gen.go"
)

// schemaRecord holds the part of one API that the added types need.
type schemaRecord struct {
	Format   int         `json:"format"`
	Supplied bool        `json:"supplied,omitempty"` // by the user, not by the catalog
	API      *schema.API `json:"api"`
}

type namesRecord struct {
	Format int           `json:"format"`
	Names  codegen.Names `json:"names"`
}

// record is a file that was read but not yet decoded.
type record struct {
	file string // as errors name it
	data []byte
}

// readRecords returns the files of a given name, by their package's folder below
// gen. It refuses any in a format that it does not know.
func readRecords(project, name string) (map[string]record, error) {
	return readRecordsFS(os.DirFS(filepath.Clean(project)), project, name)
}

// readRecordsFS is readRecords for a project that errors place in dir.
func readRecordsFS(project fs.FS, dir, name string) (map[string]record, error) {
	files, err := fs.Glob(project, packageFolders+name)
	if err != nil {
		return nil, err
	}
	records := map[string]record{}
	for _, file := range files {
		r := record{file: filepath.Join(dir, filepath.FromSlash(file))}
		r.data, err = fs.ReadFile(project, file)
		if err != nil {
			return nil, err
		}
		r.data = textfile.Decode(r.data)
		if err := r.checkFormat(); err != nil {
			return nil, err
		}
		records[strings.TrimPrefix(path.Dir(file), Folder+"/")] = r
	}
	return records, nil
}

func (r record) checkFormat() error {
	var header struct{ Format int }
	switch err := json.Unmarshal(r.data, &header); {
	case err != nil:
		return r.damaged(err)
	case header.Format < 1:
		return r.damaged(errors.New("it states no format"))
	case header.Format > format:
		return &diag.Error{
			Source: r.file,
			Cause:  fmt.Errorf("a newer Purlin wrote this file in format %d, and this one reads up to format %d", header.Format, format),
			Next:   "upgrade Purlin",
		}
	}
	return nil
}

func (r record) damaged(cause error) error {
	return &diag.Error{
		Source: r.file,
		Cause:  fmt.Errorf("the file is damaged: %w", cause),
		Next:   "restore it from version control, or delete it and run `purlin add` again with the types of that package",
	}
}

// schema decodes the record that was found in the folder dir.
func (r record) schema(dir string, packages registry.Registry) (schemaRecord, error) {
	var stored schemaRecord
	if err := json.Unmarshal(r.data, &stored); err != nil {
		return stored, r.damaged(err)
	}
	if stored.API == nil || packages.Naming(stored.API.Package).Dir(stored.API.Module()) != dir {
		return stored, r.damaged(errors.New("it does not describe the API of its folder"))
	}
	if err := packages.Check(stored.API); err != nil {
		return stored, r.damaged(err)
	}
	return stored, nil
}

// folder is everything that is recorded, by each package's folder below gen.
type folder struct {
	schemas map[string]schemaRecord
	names   map[string]codegen.Names

	descriptions descriptions
}

func emptyFolder() folder {
	return folder{schemas: map[string]schemaRecord{}, names: map[string]codegen.Names{}, descriptions: undecided}
}

func readFolder(project string, packages registry.Registry) (folder, error) {
	f := emptyFolder()
	schemas, err := readRecords(project, schemaFile)
	if err != nil {
		return f, err
	}
	for dir, r := range schemas {
		f.schemas[dir], err = r.schema(dir, packages)
		if err != nil {
			return f, err
		}
	}
	f.descriptions, err = readDescriptions(project, f.schemas, packages)
	if err != nil {
		return f, err
	}
	names, err := readRecords(project, namesFile)
	for dir, r := range names {
		var stored namesRecord
		if err := json.Unmarshal(r.data, &stored); err != nil {
			return f, r.damaged(err)
		}
		if err := stored.Names.Check(); err != nil {
			return f, r.damaged(err)
		}
		f.names[dir] = stored.Names
	}
	return f, err
}
