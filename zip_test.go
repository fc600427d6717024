package purlin

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func TestZipDependsOnContentAlone(t *testing.T) {
	clean := fstest.MapFS{"main.py": {Data: []byte("a"), Mode: 0o644}, "bin/run": {Data: []byte("#!b"), Mode: 0o755}}
	clean["bin/tool"] = &fstest.MapFile{Data: []byte("\x7fELF"), Mode: 0o755}
	checkout := fstest.MapFS{
		"main.py":              {Data: []byte("a"), Mode: 0o777, ModTime: time.Now()},
		"bin/run":              {Data: []byte("#!b"), Mode: 0o666}, // as on Windows
		"bin/tool":             {Data: []byte("\x7fELF"), Mode: 0o600},
		"empty":                {Mode: fs.ModeDir},
		".DS_Store":            {},
		"__pycache__/main.pyc": {},
		"purlin.prod.yaml":     {},
		".git/HEAD":            {Data: []byte("c")},
		"bin/.git":             {Data: []byte("gitdir: elsewhere")},
		".purlin/state.db":     {Data: []byte("d")},
	}
	archive := zipped(t, clean)
	if !bytes.Equal(archive, zipped(t, checkout)) {
		t.Error("two checkouts of the same files give different archives")
	}
	unpacked, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range clean {
		if content, err := fs.ReadFile(unpacked, name); err != nil || !bytes.Equal(content, file.Data) {
			t.Errorf("%s holds %q, %v", name, content, err)
		}
		if info, err := fs.Stat(unpacked, name); err != nil || info.Mode() != file.Mode {
			t.Errorf("%s is %v, %v; want the mode %v", name, info, err, file.Mode)
		}
	}
}

func TestZipHoldsALinkAsItsFile(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("a")}
	linked := fstest.MapFS{"a": file, "b": {Data: []byte("a"), Mode: fs.ModeSymlink}}
	if !bytes.Equal(zipped(t, linked), zipped(t, fstest.MapFS{"a": file, "b": file})) {
		t.Error("a link and a copy give different archives")
	}
}

func TestZipRefuses(t *testing.T) {
	for want, folder := range map[string]fs.FS{
		"does not exist":        os.DirFS(filepath.Join(t.TempDir(), "missing")),
		"has no files":          os.DirFS(t.TempDir()),
		"lib is neither a file": fstest.MapFS{"real/a": {}, "lib": {Data: []byte("real"), Mode: fs.ModeSymlink}},
	} {
		if _, err := zipFolder(folder); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func zipped(t *testing.T, folder fs.FS) []byte {
	t.Helper()
	archive, err := zipFolder(folder)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}
