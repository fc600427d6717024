package publicapi

import (
	"flag"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	module  = "github.com/purlin-iac/purlin"
	listing = "testdata/api.txt"
)

var update = flag.Bool("update", false, "add new names to "+listing)

func TestThePublicAPIOnlyGrows(t *testing.T) {
	var now []string
	for _, pkg := range load(t, module, module+"/binding", module+"/kube", module+"/auto", module+"/purlintest") {
		now = append(now, describe(pkg)...)
	}
	text, err := os.ReadFile(listing)
	must(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(now, line) {
			t.Errorf("removed or changed, which breaks users' programs: %s", line)
		}
	}
	for _, line := range now {
		if strings.Contains(line, "/internal/") {
			t.Errorf("users cannot name a type in: %s", line)
		}
		if !slices.Contains(promised, line) && !*update {
			t.Errorf("new, and for ever once it is released; if that is meant, run with -update: %s", line)
		}
	}
	if *update && !t.Failed() {
		slices.Sort(now)
		must(t, os.WriteFile(listing, []byte(strings.Join(now, "\n")+"\n"), 0o644))
	}
}

// load reads packages as the compiler has them, which includes promoted methods.
func load(t *testing.T, paths ...string) (packages []*types.Package) {
	t.Helper()
	list := exec.Command("go", append([]string{"list", "-export", "-f", "{{.Export}}"}, paths...)...)
	list.Stderr = os.Stderr
	output, err := list.Output()
	must(t, err)
	exports := strings.Split(strings.TrimSpace(string(output)), "\n")
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[slices.Index(paths, path)])
	})
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		must(t, err)
		// go test runs a cached test again only if something that it read has changed.
		_, err = os.ReadDir("../.." + strings.TrimPrefix(path, module))
		must(t, err)
		packages = append(packages, pkg)
	}
	return packages
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
