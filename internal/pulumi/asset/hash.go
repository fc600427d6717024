package asset

import (
	"archive/tar"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// Hashed returns inputs in which each asset and archive has the hash by which a plugin sees that it has changed.
// It is the one that Pulumi computes, unless a set of assets has a packed file inside it. Paths start from dir.
func Hashed(inputs value.Object, dir string) (value.Object, error) {
	var problems []error
	hashed := inputs.Value().Transform(func(at value.Path, node value.Value) (value.Value, bool) {
		if !property.IsContent(node) {
			return node, false
		}
		if node.HasUnknown() {
			return value.Unknown().SecretIf(node.HasSecret()), true
		}
		fields := node.Fields().Clone()
		maps.DeleteFunc(fields, func(key string, _ value.Value) bool { return strings.HasPrefix(key, "__") }) // Node's own marks
		if members := fields["assets"]; !members.IsNull() {
			inner, _ := Hashed(members.Fields(), dir) // the whole fails for the same reason
			fields["assets"] = inner.Value().SecretIf(members.IsSecret())
		}
		sum := sha256.New()
		if err := (&reader{dir: dir}).stream(sum, node); err != nil {
			problems = append(problems, about(at, err))
		}
		fields["hash"] = value.String(hex.EncodeToString(sum.Sum(nil)))
		return fields.Value().SecretIf(node.HasSecret()), true
	})
	return hashed.Fields(), errors.Join(problems...)
}

// stream writes the bytes that are hashed: those of a text or a file, or else a tar of the members.
func (r *reader) stream(to io.Writer, v value.Value) error {
	file, err := r.path(v)
	if err != nil {
		return err
	}
	if property.TagOf(v) == property.Asset || file != "" && !isFolder(file) {
		return copyContent(to, file, v.Get("text").Text(), func(int64) error { return nil })
	}
	packed := tar.NewWriter(to)
	seen := map[string]bool{}
	err = r.members(v, "", func(name, file, text string) error {
		if seen[name] {
			return nil
		}
		seen[name] = true
		announce := func(size int64) error { return packed.WriteHeader(&tar.Header{Name: name, Mode: 0o600, Size: size}) }
		return copyContent(packed, file, text, announce)
	})
	return errors.Join(err, packed.Close())
}

// members visits, in order, what lies in an archive: each a file, or else a text.
func (r *reader) members(v value.Value, name string, visit func(name, file, text string) error) error {
	file, err := r.path(v)
	switch {
	case err != nil:
		return err
	case property.TagOf(v) == property.Asset, file != "" && !isFolder(file):
		return visit(name, file, v.Get("text").Text())
	case file != "":
		return fs.WalkDir(os.DirFS(file), ".", func(inner string, entry fs.DirEntry, err error) error {
			switch whole := filepath.Join(file, inner); {
			case err != nil:
				return err
			case entry.Name() == ".pulumi" && entry.IsDir(), entry.Name() == ".purlin" && entry.IsDir():
				return fs.SkipDir
			case isFolder(whole):
				return nil
			default:
				return visit(path.Join(name, inner), whole, "")
			}
		})
	}
	assets := v.Get("assets").Fields()
	for _, key := range assets.Keys() {
		if err := r.members(assets[key], path.Join(name, key), visit); err != nil {
			return err
		}
	}
	return nil
}

// copyContent writes a file, or else a text, once it has told the size.
func copyContent(to io.Writer, file, text string, announce func(size int64) error) error {
	var from io.Reader = strings.NewReader(text)
	size := int64(len(text))
	if file != "" {
		info, err := os.Stat(file)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			return errors.New(file + " is not a regular file")
		}
		opened, err := os.Open(file)
		if err != nil {
			return err
		}
		defer opened.Close()
		from, size = opened, info.Size()
	}
	if err := announce(size); err != nil {
		return err
	}
	_, err := io.Copy(to, from)
	return err
}
