package project

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/purlin-iac/purlin/internal"
)

var update = flag.Bool("update", false, "write modules.txt anew")

// imported lists something of each package that a full copy serves, on every system.
func imported(t *testing.T, dir, format string) (words []string) {
	t.Helper()
	for _, system := range []string{"linux", "darwin", "windows"} {
		t.Setenv("GOOS", system)
		words = append(words, goList(t, dir, "-deps", "-f", "{{if .Module}}"+format+"{{end}}",
			runtimeModule+"/auto", runtimeModule+"/purlintest", runtimeModule+"/binding", runtimeModule+"/kube")...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func TestModulesAreCurrent(t *testing.T) {
	want := imported(t, ".", "{{if not .Module.Main}}{{.Module.Path}}{{end}}")
	if *update {
		put(t, "modules.txt", strings.Join(want, "\n")+"\n")
	} else if diff := cmp.Diff(want, strings.Fields(fullModules)); diff != "" {
		t.Errorf("modules.txt is stale; run `make generate`:\n%s", diff)
	}
	for _, path := range want {
		if strings.Contains(path, "pulumi") || strings.Contains(path, "go-cmp") {
			t.Errorf("every project with a full copy would require %s", path)
		}
	}
}

func TestFullCopyIsWhatGoNeeds(t *testing.T) {
	p := &Project{Dir: t.TempDir()}
	put(t, filepath.Join(p.Dir, "go.mod"), "module m\n")
	if err := p.WriteFullRuntime(internal.Source()); err != nil || !p.HasFullRuntime() {
		t.Fatalf("%v\nadd what is missing to source.go", err)
	}
	var got []string
	err := fs.WalkDir(os.DirFS(filepath.Join(p.Dir, RuntimeDir)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != "go.mod" && name != "go.sum" {
			got = append(got, runtimeModule+"/"+name)
		}
		return err
	})
	slices.Sort(got)
	const files = `{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}` +
		`{{if ne .Name "purlin"}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	want := imported(t, ".", `{{if eq .Module.Path "`+runtimeModule+`"}}`+files+"{{end}}")
	want = slices.DeleteFunc(want, func(name string) bool { return name == runtimeModule+"/source.go" })
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("the copy differs from the source; see source.go: %v\n%s", err, diff)
	}
	// This fails if the project's go.mod or go.sum lacks a line.
	goList(t, p.Dir, "-deps", runtimeModule+"/purlintest")
}

func TestNeedsLowerNothing(t *testing.T) {
	n := needs{goVersion: "1.26.8", sums: "a.io/new v1.2.0 h1:n=\na.io/old v1.10.0 h1:o=\n", modules: []module.Version{
		{Path: "a.io/ahead", Version: "v1.2.0"}, {Path: "a.io/new", Version: "v1.2.0"}, {Path: "a.io/old", Version: "v1.10.0"},
	}}
	const before = "module m\n\ngo 1.27\n\nrequire (\n\ta.io/ahead v1.3.0 // mine\n\ta.io/old v1.9.0\n)\n"
	want := strings.Replace(before, "v1.9.0", "v1.10.0", 1) + "\nrequire a.io/new v1.2.0 // indirect\n"
	for _, text := range []string{before, want} {
		if got := must(n.meet(must(modfile.Parse("go.mod", []byte(text), nil)))); got != want {
			t.Errorf("go.mod is now\n%s", got)
		}
	}
	want = "a.io/new v1.2.0 h1:n=\na.io/old v1.9.0 h1:p=\na.io/old v1.10.0 h1:o=\n"
	for _, text := range []string{"a.io/old v1.9.0 h1:p=\r\n", want} {
		if got := n.addSums(text); got != want {
			t.Errorf("go.sum is now\n%s", got)
		}
	}
}
