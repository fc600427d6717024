package purlin

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"
)

// Zip returns a zip archive of a folder, such as a function's source, for a bucket's object:
//
//	ContentBytes: purlin.Zip(os.DirFS("function")),
//
// The archive depends only on the files' names, their content and whether they are executable,
// so a new checkout plans nothing. It leaves out .git and .purlin, and holds a link to a
// file as that file. A folder that is missing or empty fails the run.
func Zip(folder fs.FS) Output[[]byte] {
	archive, err := zipFolder(folder)
	return Apply(Bool(true), func(bool) ([]byte, error) {
		if err != nil {
			return nil, fmt.Errorf("zipping a folder: %w", err)
		}
		return archive, nil
	})
}

// notSource are the names of history and of state, which nobody means to upload.
var notSource = []string{".git", ".purlin"}

// zipTime is the date of every file. Some unpackers refuse one before 1980, in any time zone.
var zipTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func zipFolder(folder fs.FS) ([]byte, error) {
	names, err := sourceFiles(folder)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, name := range names {
		if err := zipFile(w, folder, name); err != nil {
			return nil, err
		}
	}
	err = w.Close()
	return archive.Bytes(), err
}

// sourceFiles lists a folder's files in order.
func sourceFiles(folder fs.FS) (names []string, err error) {
	if _, err := fs.Stat(folder, "."); errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it does not exist; a relative path starts at the project's folder")
	}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if slices.Contains(notSource, entry.Name()) && name != "." {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		return nil, errors.New("it has no files")
	}
	return names, err
}

func zipFile(w *zip.Writer, folder fs.FS, name string) error {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is neither a file nor a link to one", name)
	}
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		return err
	}
	// Compressed bytes may differ between releases of Go, which would plan an upload.
	header := &zip.FileHeader{Name: name, Method: zip.Store, Modified: zipTime}
	header.SetMode(0o644)
	if info.Mode()&0o111 != 0 {
		header.SetMode(0o755)
	}
	file, err := w.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}
