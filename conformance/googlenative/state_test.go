package googlenative

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// The id alone must tell which object a type's state is of, and an export must say the same.
func TestEveryTypeIsAdoptedByItsIDAndExported(t *testing.T) {
	d := googlenative.New(google.Options{Schemas: catalog.Source(), Getenv: func(string) string { return "" }})
	tried := 0
	for _, token := range catalog.Tokens() {
		_, resource, err := catalog.Source().Resource(token)
		if err != nil || !strings.HasPrefix(token, schema.Google) || resource.REST.Create == "" {
			continue
		}
		tried++
		u, path, vars := urn.New("s", "p", "", token, "r"), resname.ParseTemplate(resource.REST.SelfPath), resname.Vars{}
		for _, part := range path {
			vars[part.Var] = "x-" + strings.ToLower(strings.TrimPrefix(part.Var, "$"))
		}
		segments, _ := path.Fill(vars)
		adopted, err := d.Adopt(t.Context(), dialect.Resource{URN: u, ID: resname.Join(segments)}, nil, nil)
		if err != nil || !strings.Contains(adopted.Identity, vars["$id"]) {
			t.Errorf("%s: adopted as %q: %v", token, adopted.Identity, err)
			continue
		}
		exported, err := d.Export(u, adopted)
		if err != nil {
			t.Fatal(err)
		}
		exported.ID = "" // so that the inputs alone must name it
		again, err := d.Adopt(t.Context(), exported, nil, nil)
		if err != nil || !value.Equal(again.Inputs.Value(), adopted.Inputs.Value()) {
			t.Errorf("%s: %s came back as %s: %v", token, adopted.Inputs.Value(), again.Inputs.Value(), err)
		}
	}
	if tried < 1900 {
		t.Errorf("only %d types were tried", tried)
	}
}
