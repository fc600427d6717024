package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// Each example is taken before any type is added, as a user would see it.
func TestExplainsExamplesCompile(t *testing.T) {
	p, err := project.New(filepath.Join(t.TempDir(), "examples"))
	if err != nil {
		t.Fatal(err)
	}
	request := gen.AddRequest{
		Packages: builtin.Registry(), Dir: p.Dir, Module: p.Module, Types: slices.Clone(project.StarterTypes), FactsOnly: true,
	}
	kinds := map[string]int{}
	for i, token := range sampleOfTypes() {
		example, err := explain.ExampleOf(t.Context(), gen.AddRequest{Packages: builtin.Registry(), Dir: p.Dir, Module: p.Module}, token)
		if err != nil {
			t.Errorf("%s: %v", token, err)
			continue
		}
		request.Types = append(request.Types, strings.TrimPrefix(example.Add, "purlin add "))
		text := fmt.Sprintf("package main\n%s\nfunc _(ctx *purlin.Context) error {\n%s\nreturn nil\n}\n", example.Imports, example.Code)
		if err := os.WriteFile(filepath.Join(p.Dir, fmt.Sprintf("example%d.go", i)), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, kind := range []string{
			"gen/google/", "gen/kubernetes/", "PatchArgs", "IamMemberArgs", "IamBindingArgs", "IamPolicyArgs", ".Lookup",
		} {
			kinds[kind] += min(strings.Count(text, kind), 1)
		}
	}
	if _, err := gen.Add(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	goTool(t, p.Dir, "list", "-export", "-gcflags=-N -l -dwarf=false", "./...")
	for kind, count := range kinds {
		if count < 5 {
			t.Errorf("only %d examples have %s", count, kind)
		}
	}
	t.Logf("examples that compile, by what they hold: %v", kinds)
}

// sampleOfTypes returns every Kubernetes type, and an even spread of Google's.
func sampleOfTypes() (sample []string) {
	const step = 13
	for i, token := range slices.Concat(catalog.Tokens(), catalog.LookupTokens()) {
		if i%step == 0 || strings.HasPrefix(token, schema.Kubernetes) {
			sample = append(sample, token)
		}
	}
	return sample
}
