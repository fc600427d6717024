package kubernetes

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAStacksRuleNamesNewObjectsOnly(t *testing.T) {
	old := &provider.Object{AutoNamed: true, Inputs: value.Object{}.With(value.Keys("metadata", "name"), value.String("before"))}
	for _, tc := range []struct {
		rule autoname.Rule
		old  *provider.Object
		want string // empty for a refusal
	}{
		{autoname.Rule{Pattern: "prod-${name}"}, nil, "prod-web"},
		{autoname.Rule{Pattern: "prod-${name}"}, old, "before"},
		{autoname.Rule{Disabled: true}, nil, ""},
		{autoname.Rule{Disabled: true}, old, "before"},
	} {
		r := &resource.Resource{Quirks: new(quirks.Kind)}
		u := urn.New("dev", "p", "", "kubernetes:core/v1:ConfigMap", "web")
		err := setName(r, provider.CheckRequest{URN: u, Old: tc.old, Naming: tc.rule})
		if got := r.Inputs.Get("metadata", "name").Text(); got != tc.want || (err != nil) != (tc.want == "") {
			t.Errorf("%+v: got %q and %v, want %q", tc.rule, got, err, tc.want)
		}
	}
}
