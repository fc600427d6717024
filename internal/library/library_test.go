package library

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/project"
)

// find lays out two libraries and a plain module, then the given files, and names the libraries of envs/app.
func find(t *testing.T, files map[string]string) string {
	root := t.TempDir()
	t.Setenv("GOMODCACHE", filepath.Join(root, "cache"))
	t.Setenv("GOWORK", "")
	base := map[string]string{
		"envs/app/go.mod": "module app\n", "envs/app/purlin.yaml": "", "plain/go.mod": "module x.io/plain\n",
		"a/go.mod": "module x.io/a\n", "a/purlin.yaml": "", "b/go.mod": "module x.io/b\n", "b/purlin.yaml": "",
	}
	for _, layer := range []map[string]string{base, files} {
		for name, text := range layer {
			path := filepath.Join(root, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	found, err := Once(t.Context(), &project.Project{Dir: filepath.Join(root, "envs", "app")}, gomodule.Options{Offline: true})()
	if err != nil {
		return err.Error()
	}
	var dirs []string
	for _, library := range found {
		dirs = append(dirs, filepath.Base(library.Dir))
	}
	return strings.Join(dirs, " ")
}

func TestFind(t *testing.T) {
	type files = map[string]string
	const (
		work     = "go 1.26.0\r\nuse (\r\n./envs/app\r\n./a\r\n./b\r\n./plain\r\n./absent\r\n)\r\n"
		goMod    = "envs/app/go.mod"
		program  = "envs/app/main.go"
		usesA    = `package main; import _ "x.io/a/gen/google"; func broken(`
		requireA = "module app\nrequire x.io/a v1.0.0\n"
	)
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"replaced":             {files{goMod: requireA + "replace x.io/a => ../../a\n"}, "a"},
		"imported":             {files{"go.work": work, program: usesA}, "a"},
		"imported by a test":   {files{"go.work": work, "envs/app/a_test.go": usesA}, ""},
		"through a library":    {files{"go.work": work, program: usesA, "a/a.go": `package a; import "x.io/b"`}, "a b"},
		"through a module":     {files{"go.work": work, program: `package main; import "x.io/plain"`, "plain/a.go": usesA}, "a"},
		"another's workspace":  {files{"go.work": "go 1.26.0\nuse ./a\n", program: usesA}, ""},
		"cached":               {files{goMod: requireA, "cache/x.io/a@v1.0.0/purlin.yaml": ""}, "a@v1.0.0"},
		"absent and not used":  {files{goMod: requireA}, ""},
		"vendored, no library": {files{goMod: requireA, program: usesA, "envs/app/vendor/modules.txt": ""}, ""},
		"raised by the workspace": {files{
			"go.work": "go 1.26.0\nuse ./envs/app\nuse ./b\n", goMod: requireA, "b/go.mod": "module x.io/b\nrequire x.io/a v1.2.0\n",
			"cache/x.io/a@v1.0.0/purlin.yaml": "", "cache/x.io/a@v1.2.0/purlin.yaml": "",
		}, "a@v1.2.0"},
	} {
		if got := find(t, tc.files); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
	if got := find(t, files{goMod: requireA, program: usesA}); !strings.Contains(got, "go mod tidy") {
		t.Errorf("absent and used: got %q", got)
	}
}

func TestConflictingRules(t *testing.T) {
	files := map[string]string{
		"go.work": "go 1.26.0\nuse ./envs/app\nuse ./a\nuse ./b\n", "envs/app/main.go": `package main; import ("x.io/a"; "x.io/b")`,
		"a/quirks/storage.yaml": "types: {Bucket: {forget: true, replace: [rpo]}}",
		"b/quirks/storage.yaml": "types: {Bucket: {replace: [acl], also: [{forget: false}]}}",
	}
	got := find(t, files)
	if !strings.Contains(got, "types.Bucket.forget") || !strings.Contains(got, "x.io/a says true, and x.io/b says false") {
		t.Errorf("got %q", got)
	}
	files["envs/app/quirks/storage.yaml"] = "types: {Bucket: {forget: true}}"
	if got := find(t, files); got != "a b" {
		t.Errorf("the project has settled it: got %q", got)
	}
}
