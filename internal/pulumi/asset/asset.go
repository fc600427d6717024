// Package asset turns Pulumi's assets and archives into the bytes that they stand
// for, which is what Purlin's providers take. The same files always give the same
// bytes, so an untouched archive plans no change. It reads local files only.
package asset

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxBytes is what fits into one resource once it is in base64.
const maxBytes = value.MaxBytes / 4 * 3

// Inline returns inputs with each asset and archive replaced by the base64 of its
// bytes. A folder or a set of assets becomes a zip file. Paths start from dir.
func Inline(inputs value.Object, dir string) (value.Object, error) {
	r := reader{dir: dir, left: maxBytes}
	var problems []error
	inlined := inputs.Value().Transform(func(at value.Path, node value.Value) (value.Value, bool) {
		if !property.IsContent(node) {
			return node, false
		}
		if node.HasUnknown() {
			return value.Unknown().SecretIf(node.HasSecret()), true
		}
		data, err := r.contents(node)
		if err != nil {
			problems = append(problems, about(at, err))
		}
		return value.String(base64.StdEncoding.EncodeToString(data)).SecretIf(node.HasSecret()), true
	})
	return inlined.Fields(), errors.Join(problems...)
}

func about(at value.Path, err error) error {
	problem := &diag.Error{Cause: err, Next: "check the path, which starts from the program's folder"}
	errors.As(err, &problem)
	problem.Field = at.Top()
	return problem
}

// reader reads the assets of one resource, which share one limit.
type reader struct {
	dir  string
	left int
}

func (r *reader) contents(v value.Value) ([]byte, error) {
	path, err := r.path(v)
	switch {
	case err != nil:
		return nil, err
	case property.TagOf(v) == property.Asset && path == "":
		text := v.Get("text").Text()
		return []byte(text), r.spend(len(text))
	case property.TagOf(v) == property.Asset, path != "" && !isFolder(path):
		return r.file(path)
	}
	return r.zip(v)
}

// path returns the file or folder that v names, or "" if it holds its contents.
func (r *reader) path(v value.Value) (string, error) {
	path := v.Get("path").Text()
	if uri := v.Get("uri").Text(); uri != "" {
		parsed, err := url.Parse(uri)
		if err != nil || !isLocal(parsed) {
			return "", &diag.Error{
				Cause: errors.New("remote assets and archives are not supported"),
				Next:  "download the file, and use a FileAsset or FileArchive",
			}
		}
		path = filepath.FromSlash(parsed.Path)
	}
	if path == "" || filepath.IsAbs(path) {
		return path, nil
	}
	return filepath.Join(r.dir, path), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *reader) file(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(r.left)+1))
	if err != nil {
		return nil, err
	}
	return data, r.spend(len(data))
}

func (r *reader) spend(bytes int) error {
	r.left -= bytes
	if r.left < 0 {
		return &diag.Error{
			Cause: fmt.Errorf("the assets of one resource are over the limit of %d MiB", maxBytes>>20),
			Next:  "upload large files with another tool",
		}
	}
	return nil
}

func isLocal(uri *url.URL) bool {
	return uri.Scheme == "file" && (uri.Host == "" || uri.Host == "localhost")
}
