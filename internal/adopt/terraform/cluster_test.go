package terraform

import (
	"context"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

type allNamespaces struct{}

func (allNamespaces) Map(_ context.Context, instances []*Instance) (map[*Instance]Mapping, error) {
	mappings := map[*Instance]Mapping{}
	for _, instance := range instances {
		mappings[instance] = Mapping{Objects: []Native{{Token: "kubernetes:core/v1:Namespace", ID: instance.Text("id")}}}
	}
	return mappings, nil
}

func TestNamesakesInOtherClusters(t *testing.T) {
	const kubernetes, web = "registry.terraform.io/hashicorp/kubernetes", `{"attributes": {"id": "web", "metadata": [{"uid": "1"}]}}`
	state, w := stateOf(t, resource(kubernetes, "here", web), resource(kubernetes, "east", web)), newWorkspace(t)
	state.Instances[1].Provider.Alias = "east"
	survey, err := NewSurvey(t.Context(), w, state, Options{Mappers: []Mapper{allNamespaces{}}})
	must(t, err)
	found, _, left := byAddress(survey)
	same(t, left["x_y.east"] != "", true)
	withUID := func(uid string) value.Object {
		return value.Object{}.With(value.Keys("metadata", "uid"), value.String(uid))
	}
	must(t, found["x_y.here"].Check(withUID("1")))
	wantError(t, found["x_y.here"].Check(withUID("2")), "--set 'kubernetes:context=NAME'")

	set := []string{"kubernetes:context=west", "kubernetes.east:context=east"}
	survey, err = NewSurvey(t.Context(), w, state, Options{Mappers: []Mapper{allNamespaces{}}, Set: set})
	must(t, err)
	found, _, _ = byAddress(survey)
	same(t, found["x_y.east"].Provider, "kubernetes-east")
	same(t, found["x_y.here"].Check == nil, true)
	same(t, survey.Estate.Settings["kubernetes:context"].Text(), "west")

	_, err = NewSurvey(t.Context(), w, state, Options{Mappers: []Mapper{allNamespaces{}}, Set: []string{"kubernetes:contxt=west"}})
	wantError(t, err, "kubernetes:contxt would do nothing")
}
