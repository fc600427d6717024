package kubernetes

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/schema"
)

//go:embed holdings.yaml
var holdingsFile []byte

// holdingRules are the contents of holdings.yaml.
type holdingRules struct {
	Data, Passing kindsByGroup
	Defaults      map[string][]string
}

type kindsByGroup map[string][]string

func (k kindsByGroup) has(group, kind string) bool {
	return slices.Contains(k[cmp.Or(group, "core")], kind)
}

var holdings = sync.OnceValue(func() (rules holdingRules) {
	if err := yaml.UnmarshalStrict(holdingsFile, &rules); err != nil {
		panic(err) // the file is part of the binary
	}
	return rules
})

// holding says how to tell whether the objects of a kind hold data. Its text is what `explain` shows.
type holding string

const (
	holdsNothing   holding = "no"
	holdsData      holding = "yes"
	holdsContents  holding = "if other people's objects are in it"
	holdsInstances holding = "if other people have objects of its kind"
	holdsTemplated holding = "if its claims go with it"
	holdsOwned     holding = "if it owns claims"
)

func holdingOf(group, kind string) holding {
	switch {
	case holdings().Data.has(group, kind):
		return holdsData
	case group == "" && kind == "Namespace":
		return holdsContents
	case group == "apiextensions.k8s.io" && kind == "CustomResourceDefinition":
		return holdsInstances
	case group == "apps" && kind == "StatefulSet":
		return holdsTemplated
	case builtinGroup(group):
		return holdsNothing
	}
	return holdsOwned
}

// builtinGroup reports whether the API server itself serves a group, so that no CRD or other server can.
func builtinGroup(group string) bool {
	name, ours := strings.CutSuffix(group, ".k8s.io")
	if !ours {
		return !strings.Contains(group, ".")
	}
	return slices.Contains([]string{
		"admissionregistration", "apiextensions", "apiregistration", "certificates", "coordination", "discovery", "events",
		"flowcontrol.apiserver", "networking", "node", "rbac.authorization", "resource", "scheduling", "storage",
	}, name)
}

// HoldsData says whether deleting an object of a type destroys data: "yes", "no", or a short condition.
func HoldsData(_ *schema.API, r *schema.Resource) string {
	if r.Kube.Patch {
		return string(holdsNothing)
	}
	return string(holdingOf(r.Kube.Group, r.Kube.Kind))
}
