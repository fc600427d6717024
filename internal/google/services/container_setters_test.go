package services_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// GKE has a request field of its own for nearly every change. Each must exist, have the
// type of its input, and move that input.
func TestGKESettersAllTakeEffect(t *testing.T) {
	for name, typeName := range map[string]string{"main": "Cluster", "pool0": "NodePool"} {
		api, resource, err := catalog.Source().Resource("google-native:container/v1:" + typeName)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(typeName, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.take(gkeCluster(1))
			for _, setter := range must(new(quirks.Library).For("container", "v1", typeName))(t).Setters {
				for _, set := range setter.Sets {
					if set.Path.String() == "initialClusterVersion" { // a read shows it elsewhere; the story "cluster" upgrades it
						continue
					}
					w.at = set.Path.String()
					sample := sampleOf(api, typeAt(api, resource.Object, set.Path))
					w.apply(name, set.Path, sample)
					if problem := lacks(set.Path, must(value.FromAny(w.object(name).Body))(t).At(set.Path), sample); problem != "" {
						w.fail("%s", problem)
					}
				}
			}
		})
	}
}

// apply sets one input, and runs the program whatever its plan is.
func (w *world) apply(name string, path value.Path, v value.Value) {
	d := w.program[name]
	d.inputs = d.inputs.With(path, v)
	w.program[name] = d
	_, err := w.stack.Apply(w.t.Context(), engine.Request{Mode: plan.Up, Program: w.program})
	w.check(err)
}

func typeAt(api *schema.API, object string, path value.Path) schema.Type {
	t := schema.Type{Ref: object}
	for _, step := range path {
		key, _ := step.Key()
		t = api.Objects[t.Ref].Fields.Find(key).Type
	}
	return t
}

// sampleOf returns a value that is no zero. Of a structure it sets the first input.
func sampleOf(api *schema.API, t schema.Type) value.Value {
	switch {
	case t.Kind == schema.Struct:
		for _, f := range api.Objects[t.Ref].Fields {
			if !f.Flags.Has(schema.OutputOnly | schema.InputOnly | schema.Lock) {
				return value.Object{f.Name: sampleOf(api, f.Type)}.Value()
			}
		}
		return value.Object{}.Value()
	case t.Kind == schema.List:
		return value.List(sampleOf(api, *t.Elem))
	case t.Kind == schema.Map:
		return value.Object{"key": sampleOf(api, *t.Elem)}.Value()
	case t.Kind == schema.Bool:
		return value.Bool(true)
	case t.Kind == schema.Int:
		return value.Int(7)
	case t.Enum != nil:
		return value.String(t.Enum[len(t.Enum)-1])
	case t.Format == "google-duration":
		return value.String("7s")
	case t.Format == "google-datetime":
		return value.String("2100-01-01T00:00:00Z")
	}
	return value.String("SAMPLE")
}
