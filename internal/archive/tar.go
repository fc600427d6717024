package archive

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
)

// EachInTar calls visit with the clean name and the content of each file in a .tar.gz.
func EachInTar(file string, budget Budget, visit func(name string, content io.Reader) error) error {
	packed, err := os.Open(file)
	if err != nil {
		return err
	}
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return fmt.Errorf("it is not a .tar.gz: %w", err)
	}
	for entries := tar.NewReader(unpacked); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name, err := cleanName(entry.Name)
		if err := errors.Join(err, budget.Spend(entry.Size)); err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeDir, tar.TypeXGlobalHeader:
		case tar.TypeReg:
			if err := visit(name, entries); err != nil {
				return err
			}
		default:
			return fmt.Errorf("its entry %q is a link or a device, not an ordinary file", entry.Name)
		}
	}
}

// Untar is Unzip for a .tar.gz.
func Untar(file, folder string, budget Budget) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return EachInTar(file, budget, func(name string, content io.Reader) error { return write(root, name, content) })
}
