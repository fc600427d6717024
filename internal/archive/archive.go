// Package archive reads archives that nobody has vouched for. Whatever one holds, it stays within its limits and writes
// nothing outside its folder. Checking where an archive came from is the caller's job.
package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Budget counts what an archive has used of its limits.
type Budget struct {
	MaxBytes, MaxFiles int64

	bytes, files int64
}

// Spend counts one entry of the given size.
func (b *Budget) Spend(size int64) error {
	b.files++
	if b.files > b.MaxFiles {
		return fmt.Errorf("it is over the limit of %d files", b.MaxFiles)
	}
	if size < 0 || size > b.MaxBytes-b.bytes {
		return fmt.Errorf("it is over the limit of %d MiB, unpacked", b.MaxBytes>>20)
	}
	b.bytes += size
	return nil
}

// ZipFiles returns the files of a zip by their clean names, having checked every entry and read none. The sizes can be
// relied on, since the library refuses to read past them.
func ZipFiles(zipped *zip.Reader, budget Budget) (map[string]*zip.File, error) {
	files := map[string]*zip.File{}
	for _, entry := range zipped.File {
		if err := budget.Spend(int64(entry.UncompressedSize64)); err != nil {
			return nil, err
		}
		name, err := cleanName(entry.Name)
		if err != nil {
			return nil, err
		}
		if entry.Mode().IsDir() {
			continue
		}
		if !entry.Mode().IsRegular() {
			return nil, fmt.Errorf("its entry %q is a link or a device, not an ordinary file", entry.Name)
		}
		if files[name] != nil {
			return nil, fmt.Errorf("it holds %q twice", name)
		}
		files[name] = entry
	}
	return files, nil
}

func cleanName(entry string) (string, error) {
	name := path.Clean(entry)
	if !filepath.IsLocal(name) || strings.ContainsAny(name, "\\:\n\x00") {
		return "", fmt.Errorf("its entry %q could lie outside its folder", entry)
	}
	return name, nil
}

// Unzip writes a zip's files into an empty folder, where only their owner can read or run them.
func Unzip(file, folder string, budget Budget) error {
	zipped, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer zipped.Close()
	files, err := ZipFiles(&zipped.Reader, budget)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, entry := range files {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(write(root, name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// ownerOnly lets every file be run, since an archive made on Windows does not say which are programs.
const ownerOnly fs.FileMode = 0o700

func write(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), ownerOnly); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, ownerOnly)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
