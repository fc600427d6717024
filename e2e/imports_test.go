package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/purlin-iac/purlin"

// within reports whether a package is the given one or lies below it.
func within(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }

func withinAny(pkg string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return within(pkg, root) })
}

// listImports returns, by package, the Deps or the Imports that go list gives. Our own paths start below internal, or with purlin.
func listImports(t *testing.T, field string) map[string][]string {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"/...").Output()
	must(t, err)
	imports := map[string][]string{}
	for line := range strings.Lines(strings.NewReplacer(module+"/internal/", "", module, "purlin").Replace(string(listing))) {
		fields := strings.Fields(line)
		imports[fields[0]] = fields[1:]
	}
	return imports
}

// checkRules fails for each package, at or below a rule's root, that has an import which the rule forbids.
func checkRules(t *testing.T, imports, rules map[string][]string) {
	for root, forbidden := range rules {
		if imports[root] == nil {
			t.Errorf("there is a rule for %s, which is no package", root)
		}
		for pkg, all := range imports {
			for _, dep := range all {
				if within(pkg, root) && withinAny(dep, forbidden) {
					t.Errorf("%s depends on %s", pkg, dep)
				}
			}
		}
	}
}

func TestImportRules(t *testing.T) {
	t.Parallel()
	deps := listImports(t, "Deps")
	clouds := []string{"google", "kubernetes", "k8s.io", "cloud.google.com"}
	checkRules(t, deps, map[string][]string{
		"purlin/binding":    {"net", "crypto", "github.com", "golang.org", "go.yaml.in"},
		"purlin/kube":       {"net", "crypto/tls", "github.com", "golang.org", "go.yaml.in"},
		"plan":              append([]string{"engine", "net/http", "database/sql", "os/exec"}, clouds...),
		"engine":            append([]string{"state/sqlite", "ui", "cli", "program", "schema"}, clouds...),
		"state":             append([]string{"engine", "plan"}, clouds...),
		"google":            {"state", "engine", "ui"},
		"kubernetes":        {"state", "engine", "ui", "k8s.io/api"},
		"google/lifecycle":  {"google/emulator"},
		"google/emulator":   {"provider", "engine", "state", "google/quirks", "google/resname", "google/transport"},
		"gen/codegen":       {"provider", "engine", "net/http"},
		"workspace":         {"ui", "cli", "pulumi", "google.golang.org/grpc", "kubernetes/kubeapi", "google/emulator", "provider/builtin"},
		"pulumi":            {"cli", "github.com/pulumi/pulumi/sdk/v3/go"},
		"provider/dialect":  append([]string{"pulumi", "google.golang.org"}, clouds...),
		"provider/registry": append([]string{"engine", "state", "gen", "pulumi"}, clouds...),
		"gen":               clouds,
		"cli/explain":       clouds,
		"purlin/auto":       {"cli", "pulumi"},
		"purlin/purlintest": {"cli", "pulumi"},
	})
	if !slices.Contains(deps["purlin/binding"], "purlin") {
		t.Error("the rule for binding no longer covers the root package")
	}
}

// Nearly all of the standard library leads to package os, so these rules are about direct imports.
func TestDirectImportRules(t *testing.T) {
	t.Parallel()
	imports := listImports(t, "Imports")
	io := []string{"os", "io/fs", "net/http", "database/sql", "syscall"}
	checkRules(t, map[string][]string{"plan": imports["plan"]}, map[string][]string{"plan": io}) // planfile, below it, saves plans
	checkRules(t, imports, map[string][]string{
		"google/model": {"os", "io/fs", "context", "google/rest", "google/credentials"},
		"cli/doctor":   {"google", "kubernetes"},

		"plugin/tofu/model": {"os", "io/fs", "context"},
	})

	for pkg, all := range imports {
		uses := func(cloud string) bool {
			return slices.ContainsFunc(all, func(dep string) bool { return within(dep, cloud) })
		}
		mayUseBoth := withinAny(pkg, []string{"provider/builtin", "purlin/bench"})
		if uses("google") && uses("kubernetes") && !mayUseBoth {
			t.Errorf("%s imports both clouds; ask their registry entries instead", pkg)
		}
	}
}

// The model describes requests and reads replies, so it imports their types. It must name nothing that sends one.
func TestTheGoogleModelSendsNothing(t *testing.T) {
	t.Parallel()
	sends := regexp.MustCompile(`\b(http|transport)\.(Client|DefaultClient|NewHTTP|Transport|Get|Head|Post|Sleep|Backoff)\b`)
	files, err := filepath.Glob("../internal/google/model/*.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("the model has no files: %v", err)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(t, err)
		if found := sends.Find(source); found != nil {
			t.Errorf("%s uses %s", file, found)
		}
	}
}
