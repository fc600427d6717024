package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/purlin-iac/purlin"

// within reports whether a package is the given one or lies below it.
func within(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }

func TestImportRules(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"/...").Output()
	must(t, err)
	deps := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(string(listing), module+"/internal/", ""), module, "purlin")) {
		fields := strings.Fields(line)
		deps[fields[0]] = fields[1:]
	}
	clouds := []string{"google", "kubernetes", "k8s.io", "cloud.google.com"}
	for root, forbidden := range map[string][]string{
		"purlin/binding":   {"net", "crypto", "github.com", "golang.org", "go.yaml.in"},
		"purlin/kube":      {"net", "crypto/tls", "github.com", "golang.org", "go.yaml.in"},
		"plan":             append([]string{"engine", "net/http", "database/sql", "os/exec"}, clouds...),
		"engine":           append([]string{"state/sqlite", "ui", "cli", "program", "schema"}, clouds...),
		"state":            append([]string{"engine", "plan"}, clouds...),
		"google":           {"state", "engine", "ui"},
		"kubernetes":       {"state", "engine", "ui", "k8s.io/api"},
		"google/lifecycle": {"google/emulator"},
		"google/emulator":  {"provider", "engine", "state", "google/quirks", "google/resname", "google/transport"},
		"gen/codegen":      {"provider", "engine", "net/http"},
		"workspace":        {"ui", "cli", "pulumi", "google.golang.org/grpc"},
		"pulumi":           {"cli", "github.com/pulumi/pulumi/sdk/v3/go"},
	} {
		if deps[root] == nil {
			t.Errorf("there is a rule for %s, which is no package", root)
		}
		for pkg, all := range deps {
			for _, dep := range all {
				if within(pkg, root) && slices.ContainsFunc(forbidden, func(banned string) bool { return within(dep, banned) }) {
					t.Errorf("%s depends on %s", pkg, dep)
				}
			}
		}
	}
	if !slices.Contains(deps["purlin/binding"], "purlin") {
		t.Error("the rule for binding no longer covers the root package")
	}
}
