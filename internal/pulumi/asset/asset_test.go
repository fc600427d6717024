package asset_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

func tagged(tag property.Tag, key, text string) value.Value {
	return property.Tagged(tag, value.Object{key: value.String(text)})
}

func archiveOf(entries value.Object) value.Value {
	return property.Tagged(property.Archive, value.Object{"assets": entries.Value()})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{"a.bin": {Data: []byte{0xff, 0}}, "site/css/main.css": {Data: []byte("p{}")}}))
	return dir
}

func TestInline(t *testing.T) {
	dir := folder(t)
	for name, tc := range map[string]struct{ given, want value.Value }{
		"text":         {tagged(property.Asset, "text", "hi"), value.String("aGk=")},
		"empty text":   {tagged(property.Asset, "text", ""), value.String("")},
		"secret":       {tagged(property.Asset, "text", "hi").Secret(), value.String("aGk=").Secret()},
		"file":         {tagged(property.Asset, "path", "a.bin"), value.String("/wA=")},
		"file URI":     {tagged(property.Asset, "uri", "file://"+filepath.Join(dir, "a.bin")), value.String("/wA=")},
		"archive file": {tagged(property.Archive, "path", "a.bin"), value.String("/wA=")},
		"unknown":      {archiveOf(value.Object{"a": value.Unknown()}), value.Unknown()},
	} {
		if got, err := asset.Inline(value.Object{"source": tc.given}, dir); err != nil || !value.Identical(got["source"], tc.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, tc.want)
		}
	}
}

func TestArchivesDependOnContentsAlone(t *testing.T) {
	dir := folder(t)
	inputs := value.Object{
		"source": archiveOf(value.Object{"www": tagged(property.Archive, "path", "site"), "v": tagged(property.Asset, "text", "1")}),
	}
	first, err := asset.Inline(inputs, dir)
	must(t, err)
	must(t, os.Chtimes(filepath.Join(dir, "site/css/main.css"), time.Unix(1e9, 0), time.Unix(1e9, 0)))
	if again, err := asset.Inline(inputs, dir); err != nil || !value.Equal(first.Value(), again.Value()) {
		t.Errorf("touching a file changed the archive (%v)", err)
	}
	data, err := base64.StdEncoding.DecodeString(first["source"].Text())
	must(t, err)
	files, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	for name, want := range map[string]string{"v": "1", "www/css/main.css": "p{}"} {
		if got, err := fs.ReadFile(files, name); string(got) != want || len(files.File) != 2 {
			t.Errorf("%s: got %q, %v, among %d files", name, got, err, len(files.File))
		}
	}
}

func TestInlineRefuses(t *testing.T) {
	dir := folder(t)
	must(t, os.Truncate(filepath.Join(dir, "a.bin"), 49<<20))
	for want, given := range map[string]value.Value{
		"missing.txt":            tagged(property.Asset, "path", "missing.txt"),
		"not a regular file":     tagged(property.Asset, "path", "site"),
		"remote assets":          tagged(property.Archive, "uri", "https://example.invalid/a.zip"),
		"limit of 48 MiB":        tagged(property.Asset, "path", "a.bin"),
		"inside another archive": archiveOf(value.Object{"a": tagged(property.Archive, "path", "a.bin")}),
	} {
		_, err := asset.Inline(value.Object{"source": given}, dir)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "source: ") {
			t.Errorf("got %v, want an error about source with %q", err, want)
		}
	}
}
