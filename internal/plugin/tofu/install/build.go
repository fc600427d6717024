package install

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/purlin-iac/purlin/internal/archive"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
)

// The limits on a provider for one platform, packed or not.
const (
	maxBytes = 4 << 30
	maxFiles = 10_000
)

func limits() archive.Budget { return archive.Budget{MaxBytes: maxBytes, MaxFiles: maxFiles} }

// build is a provider for one platform: a zip or a folder. Its hashes are OpenTofu's.
type build struct {
	path string
	h1   string // of the names and content of the files
	zh   string // of the zip; empty for a folder
}

func (b build) hashes() []string {
	if b.zh == "" {
		return []string{b.h1}
	}
	return []string{b.h1, b.zh}
}

func readBuild(store cache.Cache, where string) (build, error) {
	info, err := os.Stat(where)
	if err != nil {
		return build{}, err
	}
	read := build{path: where}
	if info.IsDir() {
		read.h1, err = hashFolder(store, where)
	} else if read.zh, err = hashFile(store, where); err == nil {
		read.h1, err = store.Remember("h1:"+where, []string{where}, func() (string, error) { return hashZipped(where) })
	}
	if err != nil {
		return build{}, fmt.Errorf("%s: %w", where, err)
	}
	return read, nil
}

func hashFile(store cache.Cache, name string) (string, error) {
	return store.Remember("zh:"+name, []string{name}, func() (string, error) {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		defer file.Close()
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		return fmt.Sprintf("zh:%x", sum.Sum(nil)), err
	})
}

// hashZipped gives what hashFolder would give after unpacking.
func hashZipped(name string) (string, error) {
	zipped, err := zip.OpenReader(name)
	if err != nil {
		return "", err
	}
	defer zipped.Close()
	files, err := archive.ZipFiles(&zipped.Reader, limits())
	if err != nil {
		return "", err
	}
	return dirhash.Hash1(slices.Collect(maps.Keys(files)), func(name string) (io.ReadCloser, error) { return files[name].Open() })
}

func hashFolder(store cache.Cache, folder string) (string, error) {
	budget := limits()
	names, err := listFiles(folder, ".", &budget)
	if err != nil {
		return "", err
	}
	var files []string
	for _, name := range names {
		files = append(files, filepath.Join(folder, name))
	}
	return store.Remember("h1:"+folder, files, func() (string, error) {
		return dirhash.Hash1(names, func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(folder, name)) })
	})
}

// listFiles follows links, so what is hashed is what would be run. The system ends a circle of them with an error.
func listFiles(root, folder string, budget *archive.Budget) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(root, folder))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		info, err := os.Stat(filepath.Join(root, name))
		if err != nil {
			return nil, err
		}
		if err := budget.Spend(info.Size()); err != nil {
			return nil, err
		}
		found := []string{name}
		if info.IsDir() {
			found, err = listFiles(root, name, budget)
		} else if !info.Mode().IsRegular() {
			err = fmt.Errorf("%s is not an ordinary file", name)
		}
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return names, nil
}

// unpackedName is the cache's entry for the files with an h1: hash. The hash itself would not do for a file name.
func unpackedName(h1 string) string { return fmt.Sprintf("tofu-%x", sha256.Sum256([]byte(h1))) }

// open holds a build to the pin, unpacks it if it is a zip, and finds its binary.
func (in *installer) open(ctx context.Context, from build, where string) (Provider, error) {
	if err := in.pinned.admit(in.Platform, where, from.hashes()); err != nil {
		return Provider{}, err
	}
	folder := from.path
	if from.zh != "" {
		folder = in.cache.Path(unpackedName(from.h1))
		if err := in.unpack(ctx, from); err != nil {
			return Provider{}, err
		}
	}
	binary, err := findBinary(folder, in.address)
	if err != nil {
		return Provider{}, err
	}
	return Provider{
		Address: in.address, Version: in.version, Path: binary, Hash: from.h1,
		isPinned: len(in.pinned.Hashes[in.Platform]) > 0, hashes: platforms{in.Platform: from.hashes()},
	}, nil
}

func (in *installer) unpack(ctx context.Context, from build) error {
	check := func(folder string) error {
		h1, err := hashFolder(in.cache, folder)
		if err == nil && h1 != from.h1 {
			return errors.New(from.path + " changed while it was unpacked")
		}
		return err
	}
	return in.cache.Fill(ctx, unpackedName(from.h1), check, func(folder string) error {
		if err := os.Mkdir(folder, 0o700); err != nil {
			return err
		}
		return archive.Unzip(from.path, folder, limits())
	})
}

// findBinary returns the first file named terraform-provider-NAME, with or without an ending such as _v4.3.0_x5 or .exe.
func findBinary(folder string, address Address) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	prefix := "terraform-provider-" + address.Name
	for _, entry := range entries {
		ending, found := strings.CutPrefix(strings.ToLower(entry.Name()), prefix)
		if !found || strings.IndexAny(ending+"_", "_.") != 0 {
			continue
		}
		binary := filepath.Join(folder, entry.Name())
		info, err := os.Stat(binary)
		if err != nil || info.IsDir() {
			continue
		}
		if runtime.GOOS != "windows" && info.Mode()&0o111 == 0 {
			return "", &diag.Error{Cause: fmt.Errorf("%s is not marked as a program", binary), Next: "run chmod +x on it"}
		}
		return binary, nil
	}
	return "", fmt.Errorf("its package holds no program named %s", prefix)
}
