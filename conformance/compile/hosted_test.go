package compile

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// These tests ask a provider for its schema, and never configure it.

func TestEveryTypeOfTheGoogleProviderCompiles(t *testing.T) {
	api := hostedAPI(t, tofutest.Google)
	names := slices.Sorted(maps.Keys(api.Resources))
	if len(names) < 1500 {
		t.Fatalf("the provider has only %d types", len(names))
	}
	compileHosted(t, api, names, "-gcflags=-N -l -dwarf=false")
}

func TestTypesOfTheAWSProviderCompile(t *testing.T) {
	api := hostedAPI(t, tofutest.AWS)
	all := largestFirst(api)
	const largest, spread = 100, 100
	names := slices.Clone(all[:largest])
	for i := range spread {
		names = append(names, all[largest+i*(len(all)-largest)/spread])
	}
	t.Logf("the largest are %v", names[:5])
	compileHosted(t, api, names, "-gcflags=-N -l -dwarf=false")

	// Its rules nest thousands of blocks, of which few differ.
	if size := compileHosted(t, api, []string{"Wafv2WebAcl"}, "-gcflags="); size > 500_000 {
		t.Errorf("Wafv2WebAcl has %d bytes of code", size)
	}
}

func hostedAPI(t *testing.T, p tofutest.Provider) *schema.API {
	t.Setenv(install.MirrorVariable, tofutest.Mirror(t, p))
	request := registry.FetchRequest{Project: registry.Project{Dir: t.TempDir()}, Source: p.Namespace + "/" + p.Name}
	fetched, err := builtin.Registry().Types("tofu").Fetch(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return fetched.API
}

// largestFirst lists the resources by how many nested types they have.
func largestFirst(api *schema.API) (names []string) {
	sizes := map[string]int{}
	for name, r := range api.Resources {
		if r.Lifecycle.IsResource() {
			nested := map[string]bool{}
			api.Reach(api.Fields(r.Object), 0, nested)
			names, sizes[name] = append(names, name), len(nested)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	return names
}

// compileHosted adds the types to a new module, compiles it, and returns the size of the source.
func compileHosted(t *testing.T, api *schema.API, names []string, flags string) int64 {
	request := gen.AddRequest{Packages: builtin.Registry(), Dir: emptyModule(t), Module: module}
	for _, name := range names {
		request.Types = append(request.Types, api.Token(name))
	}
	start := time.Now()
	added, err := gen.Add(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	generated := time.Now()
	for _, token := range request.Types {
		if !slices.Contains(added.Packages[0].Types, token) {
			t.Errorf("%s was not generated", token)
		}
	}
	goTool(t, request.Dir, "list", "-export", flags, added.Packages[0].ImportPath)
	source, err := os.Stat(filepath.Join(request.Dir, added.Packages[0].Dir, "purlin.gen.go"))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d types from %s on: %d kB, generated in %.1f s and compiled in %.1f s",
		len(names), names[0], source.Size()/1000, generated.Sub(start).Seconds(), time.Since(generated).Seconds())
	return source.Size()
}
