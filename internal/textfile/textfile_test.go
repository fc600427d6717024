package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteThenRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "f")
	if _, err := Read(path, 8); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for a missing file", err)
	}
	for saved, want := range map[string]string{
		"": "", "a": "a", "aé": "aé", "\xef\xbb\xbfaé": "aé", "\xff\xfea\x00\xe9\x00": "aé", "\xfe\xff\x00a\x00\xe9": "aé", "12345678": "12345678",
	} {
		if err := Write(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path, 8); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	_ = Write(path, []byte("123456789"), 0o600)
	if _, err := Read(path, 8); err == nil || !strings.Contains(err.Error(), "limit of 8 bytes") {
		t.Errorf("got %v for a long file", err)
	}
}

func TestDecodeYAML(t *testing.T) {
	type item struct{ Size int }
	type file struct {
		Name  string            `yaml:"title"`
		Items map[string][]item `yaml:"items"`
		Any   any               `yaml:"any"`
	}
	bomb := "any:\n  a0: &a0 [x,x,x,x,x,x,x,x,x]\n"
	for i := range 9 {
		bomb += fmt.Sprintf("  a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for text, want := range map[string]string{
		"# nothing":                              "{ map[] <nil>}",
		"title: 1.10\nitems: {a: [{size: 2}]}":   "{1.10 map[a:[{2}]] <nil>}",
		"items:\n  a:\n  - sise: 2":              "f:3: unknown key \"sise\"\nnext: did you mean \"size\"?",
		"any: &b {odd: 1}\nitems: {a: [<<: *b]}": `f:1: unknown key "odd"`,
		"\nwhatever: 1":                          "use one of any, items, title",
		"title: a\ntitle: b":                     "f:2: mapping key",
		"\ntitle: [a]":                           "f:2: cannot unmarshal",
		"title: a\n\tb":                          "f:2: ",
		"title: a\n---\ntitle: b":                "f:2: a second YAML document",
		bomb:                                     "excessive aliasing",
	} {
		var into file
		err := DecodeYAML("f", []byte(text), &into)
		got := fmt.Sprint(into)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
