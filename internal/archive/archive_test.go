package archive

import (
	"archive/zip"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// unzip unpacks entries that each hold "four", whatever their headers say, into the folder in/ of a new folder.
func unzip(t *testing.T, headers ...zip.FileHeader) (string, error) {
	file, err := os.Create(filepath.Join(t.TempDir(), "test.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	writer := zip.NewWriter(file)
	for _, header := range headers {
		header.CRC32, header.CompressedSize64 = crc32.ChecksumIEEE([]byte("four")), 4
		entry, err := writer.CreateRaw(&header)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = entry.Write([]byte("four")) // a folder takes none
	}
	outer := t.TempDir()
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(outer, "in"), 0o700); err != nil {
		t.Fatal(err)
	}
	return outer, Unzip(file.Name(), filepath.Join(outer, "in"), Budget{MaxBytes: 1 << 20, MaxFiles: 3})
}

func sized(name string, size uint64) zip.FileHeader {
	return zip.FileHeader{Name: name, UncompressedSize64: size}
}

func TestUnzip(t *testing.T) {
	outer, err := unzip(t, sized("./", 0), sized("./docs/a", 4))
	if content, _ := os.ReadFile(filepath.Join(outer, "in/docs/a")); err != nil || string(content) != "four" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestHostileZips(t *testing.T) {
	link := sized("link", 4)
	link.SetMode(fs.ModeSymlink)
	for _, tc := range []struct {
		want    string
		headers []zip.FileHeader
	}{
		{"outside its folder", []zip.FileHeader{sized("../a", 4)}},
		{"outside its folder", []zip.FileHeader{sized("a/../../b", 4)}},
		{"outside its folder", []zip.FileHeader{sized(filepath.Join(t.TempDir(), "a"), 4)}},
		{"outside its folder", []zip.FileHeader{sized(`..\a`, 4)}},
		{"is a link", []zip.FileHeader{link, sized("link/a", 4)}},
		{"twice", []zip.FileHeader{sized("a", 4), sized("./a", 4)}},
		{"limit of 1 MiB", []zip.FileHeader{sized("a", 1<<19), sized("b", 1<<19+1)}},
		{"limit of 1 MiB", []zip.FileHeader{sized("a", 1<<63)}},
		{"limit of 3 files", []zip.FileHeader{sized("a", 4), sized("b", 4), sized("c", 4), sized("d", 4)}},
		{"not a valid zip", []zip.FileHeader{sized("larger than it says", 1)}},
	} {
		outer, err := unzip(t, tc.headers...)
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.headers[0].Name, err, tc.want)
		}
		if entries, _ := os.ReadDir(outer); len(entries) != 1 {
			t.Errorf("%s: wrote outside its folder: %v", tc.headers[0].Name, entries)
		}
	}
}
