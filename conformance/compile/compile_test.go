package compile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func TestEveryPackageCompiles(t *testing.T) {
	dir, tokens := emptyModule(t), slices.Concat(catalog.Tokens(), catalog.LookupTokens())
	added, err := gen.Add(t.Context(), gen.AddRequest{Packages: builtin.Registry(), Dir: dir, Module: module, Types: tokens, FactsOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	// Nothing runs this code, so optimising it would only cost time.
	built := strings.Fields(goTool(t, dir, "list", "-export", "-gcflags=-N -l -dwarf=false", "./..."))
	types := 0
	for _, p := range added.Packages {
		if types += len(p.Types); !slices.Contains(built, p.ImportPath) {
			t.Errorf("%s was not built", p.ImportPath)
		}
	}
	if types != len(tokens) {
		t.Errorf("the packages hold %d types of %d", types, len(tokens))
	}
	t.Logf("%d packages with %d types compile", len(built), types)
}

const module = "example.com/everything"

// emptyModule returns the folder of one that takes its runtime from this checkout.
func emptyModule(t *testing.T) string {
	const runtime = "github.com/purlin-iac/purlin"
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	goMod := fmt.Sprintf("module %s\ngo 1.26.8\nrequire %s v0.0.0\nreplace %[2]s => %q\n", module, runtime, root)
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

// goTool runs go. With -export, list compiles each package that it prints, and fails if one does not.
func goTool(t *testing.T, dir string, args ...string) string {
	var problems strings.Builder
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), "GOWORK=off", "GOPROXY=off"), &problems
	out, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, &problems)
	}
	return string(out)
}
