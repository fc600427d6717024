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
		"": "", "a": "a", "aé": "aé", "\xef\xbb\xbfaé": "aé", "\xff\xfea\x00\xe9\x00": "aé",
		"\xfe\xff\x00a\x00\xe9": "aé", "12345678": "12345678",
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
		"items:\n  a:\n  - sise: 2":              "f:3: items.a[0]: unknown key \"sise\"\nnext: did you mean \"size\"?",
		"any: &b {odd: 1}\nitems: {a: [<<: *b]}": `f:1: items.a[0]: unknown key "odd"`,
		"\nwhatever: 1":                          "use one of any, items, title",
		"title: a\ntitle: b":                     "f:2: title: this key is set on line 1 too",
		"\ntitle: [a]":                           "f:2: title: want text, got a list\nnext: write one value",
		"items: {a: [{size: 1.5}]}":              "f:1: items.a[0].size: want a whole number, got a decimal number",
		"items:\n  a: x":                         "f:2: items.a: want a list, got text",
		"title:a":                                "f:1: want a mapping, got text\nnext: write one `key: value` a line, with a space",
		"title: a\n---\n":                        "{a map[] <nil>}",
		"\ntitle: caf\xe9":                       "f:2: this is not UTF-8",
		"title:\u00a0a\nany: b":                  "f:1: this line has a no-break space",
		"items:\n\u00a0\u00a0a: []":              "f:2: this line has a no-break space",
		"title: a: b":                            "f:1: this is not valid YAML: a colon",
		"title: {{ .Name }}":                     "f:1: a key cannot be a mapping",
		"\ttitle: a":                             "f:1: this line is indented with a tab",
		"#\nitems:\n\ta: []":                     "f:3: this line is indented with a tab",
		"#\ntitle: a\n\n\tany: b":                "f:4: this line is indented with a tab",
		"any: [&a {title: x}, &b {title: y}]\n<<: [*a, *b]": "{x map[]",
		"title: a\n\tb":           "f:2: this line is indented with a tab, which YAML does not allow\nnext: indent it with spaces",
		"title: a\n---\ntitle: b": "f:2: a second YAML document",
		bomb:                      "limit of 16 MiB",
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
