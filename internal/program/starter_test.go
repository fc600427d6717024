package program

import (
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
)

func TestNewProjectRuns(t *testing.T) {
	p, err := project.New(filepath.Join(t.TempDir(), "net"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := gen.Add(t.Context(), gen.AddRequest{
		Packages: builtin.Registry(), Dir: p.Dir, Module: p.Module, Types: project.StarterTypes, FactsOnly: true,
	}); err != nil {
		t.Fatal(err)
	}
	r := &recorder{outputs: object(t, `{"selfLink":"https://link"}`)}
	if err := build(t, p.Dir).Run(t.Context(), testInfo(t), r); err != nil {
		t.Fatal(err)
	}
	const want = `{"allowed":[{"IPProtocol":"tcp","ports":["22"]}],"network":"https://link","sourceRanges":["35.235.240.0/20"]}`
	if firewall := r.goals["ssh"]; tagged(firewall.Inputs.Value()) != want || names(firewall.Dependencies) != "main" {
		t.Errorf("got %+v", firewall)
	}
}
