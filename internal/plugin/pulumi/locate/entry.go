package locate

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/archive"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
)

const (
	maxBytes    = 4 << 30
	maxFiles    = 10_000
	maxDocument = 16 << 20
	// An entry keeps the archive beside its files, since the archive's hash is what is pinned.
	archiveFile, filesFolder = "archive.tar.gz", "files"
)

func budget() archive.Budget { return archive.Budget{MaxBytes: maxBytes, MaxFiles: maxFiles} }

// entry is one build of a plugin in the cache.
type entry struct {
	store      cache.Cache
	name, hash string
}

func (e entry) files() string { return filepath.Join(e.store.Path(e.name), filesFolder) }

func (e entry) isIntact() bool { return e.store != "" && e.check(e.store.Path(e.name)) == nil }

// fill makes the entry from an archive, which it takes away.
func (e entry) fill(ctx context.Context, file string) error {
	return e.store.Fill(ctx, e.name, e.check, func(folder string) error {
		if err := os.MkdirAll(filepath.Join(folder, filesFolder), 0o700); err != nil {
			return err
		}
		if err := archive.Untar(file, filepath.Join(folder, filesFolder), budget()); err != nil {
			return err
		}
		return os.Rename(file, filepath.Join(folder, archiveFile))
	})
}

var errDamaged = errors.New("its files are not those of its archive")

// check makes sure that the archive has the hash, and that the files are the archive's, no more and no fewer.
func (e entry) check(folder string) error {
	var paths []string
	err := filepath.WalkDir(filepath.Join(folder, filesFolder), func(path string, found fs.DirEntry, err error) error {
		if err != nil || found.IsDir() {
			return err
		}
		if !found.Type().IsRegular() {
			return errDamaged
		}
		paths = append(paths, path)
		return nil
	})
	if err != nil {
		return err
	}
	packed := filepath.Join(folder, archiveFile)
	hash, err := e.store.Remember(folder, append([]string{packed}, paths...), func() (string, error) {
		whole, err := sumsOf(packed)
		return whole.sha256, errors.Join(err, compare(packed, filepath.Join(folder, filesFolder), paths))
	})
	if err == nil && hash != e.hash {
		return errDamaged
	}
	return err
}

func compare(packed, folder string, paths []string) error {
	inArchive, onDisk := map[string]sums{}, map[string]sums{}
	err := archive.EachInTar(packed, budget(), func(name string, content io.Reader) (err error) {
		inArchive[filepath.Join(folder, name)], err = sum(content)
		return err
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		if onDisk[path], err = sumsOf(path); err != nil {
			return err
		}
	}
	if !maps.Equal(inArchive, onDisk) {
		return errDamaged
	}
	return nil
}
