// Package files reads the manifests that a program names: files, globs, folders, text and Kustomize folders.
package files

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/kustomize"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// Request says what to read. Paths start at Dir.
type Request struct {
	Dir, Kustomization string
	Files              []string
	// TextName stands for Text in errors.
	TextName string
	Text     []byte
}

// Read returns the objects, and the first problem of each file.
func Read(ctx context.Context, request Request) (objects []manifest.Object, problems []error) {
	keep := func(parsed []manifest.Object, err error) {
		objects = append(objects, parsed...)
		if err != nil {
			problems = append(problems, err)
		}
	}
	if request.Kustomization != "" {
		keep(kustomize.Build(ctx, request.Dir, request.Kustomization))
	}
	var listed []*file
	seen := map[string]bool{}
	for _, pattern := range request.Files {
		paths, err := expand(request.Dir, pattern)
		if err != nil {
			listed = append(listed, &file{err: err})
		}
		for _, path := range paths {
			if !seen[path] {
				seen[path] = true
				listed = append(listed, &file{path: path})
			}
		}
	}
	readAll(request.Dir, listed)
	for _, f := range listed {
		keep(f.objects, f.err)
	}
	keep(manifest.Parse(request.TextName, request.Text))
	return manifest.WithoutRepeats(objects), problems
}

// file is a manifest and what came of reading it, or only the error of a pattern.
type file struct {
	path    string
	objects []manifest.Object
	err     error
}

// mostAtOnce bounds the memory, since a file takes many times its size while it is parsed.
const mostAtOnce = 4

func readAll(dir string, files []*file) {
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	for _, f := range files {
		group.Go(func() error {
			if f.err == nil {
				f.objects, f.err = readManifest(dir, f.path)
			}
			return nil
		})
	}
	_ = group.Wait() // each file has its own error
}

func readManifest(dir, path string) ([]manifest.Object, error) {
	text, err := textfile.Read(path, manifest.MaxBytes)
	if err != nil {
		return nil, err
	}
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return manifest.Parse(filepath.ToSlash(path), text)
}

// expand returns the files that a path, glob or folder stands for. To find none is an
// error, since the objects that they held would be deleted.
func expand(dir, pattern string) (files []string, err error) {
	refuse := func(cause, next string) error {
		return &diag.Error{Cause: fmt.Errorf("%q in Files %s", pattern, cause), Next: next}
	}
	switch {
	case pattern == "":
		return nil, refuse("is empty", `name a file, or write "." for the project's folder`)
	case strings.Contains(pattern, "://"):
		return nil, refuse("is a URL", "download the file into the project, so that each run reads the same")
	case strings.Contains(pattern, "**"):
		return nil, refuse("has **, which globs do not support", "give a pattern for each level, such as k8s/*.yaml and k8s/*/*.yaml")
	}
	matches, err := glob(dir, pattern)
	if err != nil {
		return nil, refuse("is not a valid glob", "correct it")
	}
	for _, match := range matches {
		inside, err := filesOf(match)
		if err != nil {
			return nil, err
		}
		files = append(files, inside...)
	}
	if len(files) == 0 {
		return nil, refuse("matches no file",
			"correct it: paths start at the project's folder, and a folder stands for the .yaml, .yml and .json files directly in it")
	}
	return files, nil
}

func glob(dir, pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		dir = ""
	}
	if _, err := os.Lstat(filepath.Join(dir, pattern)); err == nil {
		return []string{filepath.Join(dir, pattern)}, nil
	}
	literalDir := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", `\`, `\\`).Replace(dir)
	matches, err := filepath.Glob(filepath.Join(literalDir, pattern))
	if isHidden(pattern) {
		return matches, err
	}
	return slices.DeleteFunc(matches, isHidden), err
}

// isHidden spots the files that editors and archivers leave, which shells skip too.
func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// filesOf returns a file itself, or the manifests directly in a folder.
func filesOf(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		if !entry.IsDir() && !isHidden(entry.Name()) && slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files, err
}
