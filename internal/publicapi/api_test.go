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

var (
	update = flag.Bool("update", false, "add the names that the docs show to "+listing)
	root   = flag.String("docs", "../..", "the `checkout` whose docs and examples are read")
)

func TestPromisedNamesStay(t *testing.T) {
	var now []string
	for _, pkg := range load(t, module, module+"/binding", module+"/kube", module+"/auto", module+"/purlintest") {
		now = append(now, describe(pkg)...)
	}
	text, err := os.ReadFile(listing)
	must(t, err)
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	pages := readPages(t, *root)
	if *update {
		promised = append(promised, shown(now, pages)...)
		slices.Sort(promised)
		promised = slices.Compact(promised)
	}
	for _, problem := range check(now, promised, pages) {
		t.Error(problem)
	}
	if *update && !t.Failed() {
		must(t, os.WriteFile(listing, []byte(strings.Join(promised, "\n")+"\n"), 0o644))
	}
}

// check compares the lines that describe the API now with those that were promised.
func check(now, promised []string, pages []page) (problems []string) {
	for _, line := range promised {
		if !slices.Contains(now, line) {
			problems = append(problems, "removed or changed, which breaks users' programs: "+line)
		}
	}
	for _, line := range now {
		if strings.Contains(line, "/internal/") {
			problems = append(problems, "users cannot name a type in: "+line)
		}
		if !slices.Contains(promised, line) && namedInFull(pages, parse(line)) {
			problems = append(problems, "the docs show it, so it is promised; run with -update: "+line)
		}
	}
	return problems
}

func TestOnlyWhatIsShownIsHeld(t *testing.T) {
	const run, stack, up = "purlin.Run func()", "auto.Stack type struct", "auto.Stack.Up method()"
	const spare, spareField = "purlin.Spare func()", "auto.Stack.Spare field bool"
	pages := []page{markdownPage("Spare the prose. Call `purlin.Run`, or:\n```go\nvar s auto.Stack\ns.Up() // Spare\n```\n")}
	promised := []string{run, stack, up}
	if got := shown([]string{run, stack, up, spare, spareField}, pages); !slices.Equal(got, promised) {
		t.Errorf("the docs show %q, want %q", got, promised)
	}
	for name, tc := range map[string]struct {
		now, promised []string
		problems      int
	}{
		"other names come":           {[]string{run, stack, up, spare, spareField}, promised, 0},
		"other names go":             {promised, promised, 0},
		"a promised name goes":       {[]string{run, stack}, promised, 1},
		"a promised name changes":    {[]string{run, stack, "auto.Stack.Up method(int)"}, promised, 1},
		"a shown name is not listed": {promised, []string{stack, up}, 1},
	} {
		if got := check(tc.now, tc.promised, pages); len(got) != tc.problems {
			t.Errorf("%s: got %q, want %d problems", name, got, tc.problems)
		}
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
