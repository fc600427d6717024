package googletypes_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/google/googletypes"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

func TestAnArgumentThatARuleAddsHasAGoName(t *testing.T) {
	const token = "google-native:container/v1:Cluster"
	packages := registry.Registry{Listed: []*registry.Entry{{Name: schema.Google, Types: googletypes.Types()}}}
	request, err := gen.Draft(t.Context(), gen.AddRequest{Packages: packages, Types: []string{token}, FactsOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	generated, err := codegen.Generate(request)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(generated[0].Source), "\tRemoveDefaultNodePool ") {
		t.Error("the code has no field RemoveDefaultNodePool")
	}
}
