package program

import (
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func TestGoalsAreTheSameWhetherOrNotTheProgramSeesTheBulk(t *testing.T) {
	text := document("v1", "ConfigMap", "map", "data: {a: b}, binaryData: {c: ZA==}") +
		document("apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd",
			"spec: {versions: [{name: v1, schema: {openAPIV3Schema: {maximum: 1.5}}}, {name: v2}, {name: v3, schema: {}}]}")
	var seen any
	r := mustRun(t, func(ctx *purlin.Context) {
		_, _ = kube.NewManifests(ctx, "unseen", &kube.ManifestsArgs{Text: text})
		_, _ = kube.NewManifests(ctx, "seen", &kube.ManifestsArgs{Text: text, Transform: func(o *kube.Object) error {
			if o.Kind() == "ConfigMap" {
				seen = o.Get("data.a")
			}
			return nil
		}})
	})
	if seen != "b" {
		t.Errorf("the Transform saw %v", seen)
	}
	for _, name := range []string{"map", "crd"} {
		got, want := tagged(r.goals["unseen/"+name].Inputs.Value()), tagged(r.goals["seen/"+name].Inputs.Value())
		if got != want || len(got) < 100 {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
