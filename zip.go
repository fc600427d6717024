package purlin

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"time"
)

// Zip returns a zip archive of a folder, such as a function's source, for a bucket's object:
//
//	ContentBytes: purlin.Zip(os.DirFS("function")),
//
// The archive depends only on the files' names and content, so a new checkout plans nothing,
// on any system. A file is executable in it if it starts with #! or is a Linux program. A link to a
// file is held as that file. Left out are empty folders, .git, Purlin's state and settings, and
// what systems leave behind, such as .DS_Store. A folder that is missing or empty fails the run.
func Zip(folder fs.FS) Output[[]byte] {
	archive, err := zipFolder(folder)
	return Apply(Bool(true), func(bool) ([]byte, error) {
		if err != nil {
			return nil, fmt.Errorf("zipping a folder: %w", err)
		}
		return archive, nil
	})
}

// notSource matches the names of what nobody means to upload: history, Purlin's own files, and what differs between machines.
var notSource = []string{
	".git", ".purlin", "purlin.yaml", "purlin.*.yaml", "purlin.providers.json",
	".DS_Store", "._*", "Thumbs.db", "desktop.ini", "__pycache__",
}

func isSource(name string) bool {
	return !slices.ContainsFunc(notSource, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// isExecutable goes by content, since Windows has no executable bit and some copies lose it.
func isExecutable(content []byte) bool {
	return bytes.HasPrefix(content, []byte("#!")) || bytes.HasPrefix(content, []byte("\x7fELF"))
}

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
		if !isSource(entry.Name()) && name != "." {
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
	slices.Sort(names)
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
	if isExecutable(content) {
		header.SetMode(0o755)
	}
	file, err := w.CreateHeader(header)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return err
}
