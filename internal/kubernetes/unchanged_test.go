package kubernetes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestOnlyDefinitionsThatChangedAreReadWhole(t *testing.T) {
	w := newWorld(t)
	var all []*resource
	var stored []provider.Stored
	for _, kind := range []string{"Kept", "Edited", "Deleted", "Other"} {
		r := w.resource(definitionType, kind).up(definitionOf(kind, "Namespaced", `{type: string}`))
		all, stored = append(all, r), append(stored, provider.Stored{URN: r.urn, Object: *r.read()})
	}
	const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"
	edited := w.get(path + "editeds.NS.test")
	spec := value.Keys("spec", "versions").Append(value.Index(0)).Append(value.Keys("schema", "openAPIV3Schema", "properties", "spec")...)
	w.do("PUT", path+"editeds.NS.test", string(edited.With(spec, w.parse(`{type: integer}`)).JSON()))
	w.do("DELETE", path+"deleteds.NS.test", "")
	w.eventually(func() bool { return w.get(path + "deleteds.NS.test").IsNull() })

	var results []provider.ReadResult
	calls := w.calls(func() { results = w.plan.(provider.BulkReader).ReadAll(w.Context(), stored) })
	if slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(call, "kepts") }) {
		t.Errorf("the unchanged one was read: %q", calls)
	}
	for i, r := range all[:2] {
		got, want := results[i].Object, r.read()
		if !value.Identical(got.Outputs.Value(), want.Outputs.Value()) || !value.Identical(got.Inputs.Value(), want.Inputs.Value()) {
			t.Fatalf("%s: the list gives %v, and a read %v", r.urn.Label(), got, want)
		}
	}
	w.want(results[1].Object.Inputs.At(spec), `{type: integer}`)
	if !results[2].Missing() {
		t.Errorf("the deleted one is %v", results[2])
	}
}
