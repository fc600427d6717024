package quirks

import (
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestEveryPathIsAFieldOfItsKind(t *testing.T) {
	checked := 0
	for group, byName := range loaded().Kinds {
		if !BuiltinGroup(group) {
			continue
		}
		for name, kind := range byName {
			api, described, err := catalog.Source().Resource("kubernetes:" + group + "/v1:" + name)
			if err != nil {
				t.Errorf("%s in %s: %v", name, group, err)
				continue
			}
			paths := slices.Concat(kind.Immutable, kind.Sealed, kind.VoidIfZero, kind.Assigned, Paths{value.Keys(kind.PodSpec...)})
			for _, path := range paths {
				checked++
				if shape.Of(api, described).At(path).Kind == "" {
					t.Errorf("%s has no field %s", name, path)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d paths were checked", checked)
	}
}

func TestHoldings(t *testing.T) {
	for _, tc := range []struct {
		group, kind string
		want        Holding
	}{
		{"", "PersistentVolumeClaim", HoldsData}, // it is in both lists
		{"", "Namespace", HoldsContents},
		{"", "ConfigMap", HoldsNothing},
		{"policy", "PodDisruptionBudget", HoldsNothing},
		{"networking.k8s.io", "Ingress", HoldsNothing},
		{"gateway.networking.k8s.io", "Gateway", HoldsOwned},
		{"cilium.io", "CiliumEndpoint", HoldsOwned},
		{"postgresql.cnpg.io", "Cluster", HoldsData},
	} {
		if got := Of(tc.group, tc.kind).Holds; got != tc.want {
			t.Errorf("%s in %q: got %q, want %q", tc.kind, tc.group, got, tc.want)
		}
	}
}

func TestAMistakeInTheFileIsRefused(t *testing.T) {
	for entry, want := range map[string]string{
		`{imutable: [spec]}`:      "imutable",
		`{immutable: ["a[b"]}`:    "a[b",
		`{ready: soon}`:           `ready: there is no rule "soon"`,
		`{names: short}`:          `names: there is no rule "short"`,
		`{holds: everything}`:     `holds: there is no rule "everything"`,
		`{sticky: {value: None}}`: "no paths",
	} {
		if _, err := parse([]byte(`kinds: {core: {Pod: ` + entry + `}}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", entry, err, want)
		}
	}
}
