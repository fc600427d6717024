package asset

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// packer writes one zip file, in an order and with times that never vary.
type packer struct {
	*reader
	out *zip.Writer
}

func (r *reader) zip(archive value.Value) ([]byte, error) {
	var packed bytes.Buffer
	p := packer{r, zip.NewWriter(&packed)}
	if err := errors.Join(p.add(".", archive), p.out.Close()); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// add writes an asset under a name, or an archive's files below it.
func (p packer) add(name string, v value.Value) error {
	source, err := p.path(v)
	tag := property.TagOf(v)
	switch {
	case err != nil:
		return err
	case tag == property.Asset && source == "":
		data, err := p.contents(v)
		if err != nil {
			return err
		}
		return p.write(name, data, false)
	case tag == property.Asset:
		return p.addFile(name, source)
	case tag != property.Archive:
		return &diag.Error{Cause: fmt.Errorf("the archive's entry %q is neither an asset nor an archive", name)}
	case source != "":
		return p.addFolder(name, source)
	}
	entries := v.Get("assets").Fields()
	for _, key := range entries.Keys() {
		if err := p.add(path.Join(name, key), entries[key]); err != nil {
			return err
		}
	}
	return nil
}

func (p packer) addFolder(name, folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return &diag.Error{
			Cause: fmt.Errorf("the archive file %s inside another archive is not supported", folder),
			Next:  "unpack it, and name the folder",
		}
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		source := filepath.Join(folder, filepath.FromSlash(relative))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && entry.Name() == ".pulumi":
			return fs.SkipDir
		case isFolder(source): // as in Pulumi, a link to a folder is not followed
			return nil
		}
		return p.addFile(path.Join(name, relative), source)
	})
}

func (p packer) addFile(name, source string) error {
	data, err := p.file(source)
	if err != nil {
		return err
	}
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	return p.write(name, data, info.Mode()&0o100 != 0)
}

func (p packer) write(name string, data []byte, executable bool) error {
	// The entries are stored, since a compressor's output may change with Go's version.
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: time.Date(1990, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(0o644)
	if executable {
		header.SetMode(0o755)
	}
	w, err := p.out.CreateHeader(header)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}
