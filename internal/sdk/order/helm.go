package order

import "strings"

// The roles of a chart's objects. An ordinary one has none.
const (
	// CRD is an object in crds/.
	CRD  = "crd"
	Hook = "hook"
)

// HooksType is that of the resources that run a chart's hooks.
const HooksType = "kubernetes:helm:Hooks"

// PolicyAnnotation is the one that Stays reads.
const PolicyAnnotation = "helm.sh/resource-policy"

// Stays reports whether Helm leaves an object in the cluster when its release goes.
func Stays(role, policy string) bool {
	return role == CRD || strings.EqualFold(strings.TrimSpace(policy), "keep")
}

// NeverUpdated returns the fields of an object that Helm leaves as it first wrote them.
func NeverUpdated(role string) []string {
	if role != CRD {
		return nil
	}
	return []string{"spec", "metadata.labels", "metadata.annotations"}
}

// Release holds the objects of a chart, but for its hooks.
type Release[T any] struct {
	// ground holds what hooks may need: the chart's Namespaces, and the CRDs in crds/.
	ground, rest []T
}

// Add puts an object into its phase.
func (r *Release[T]) Add(object T, role, apiVersion, kind string) {
	if role == CRD || apiVersion == "v1" && kind == "Namespace" {
		r.ground = append(r.ground, object)
	} else {
		r.rest = append(r.rest, object)
	}
}

// Phase is some objects, and then the hooks of that name. All wait for the phase before.
type Phase[T any] struct {
	Name    string
	Objects []T
}

// Phases returns them in order. Deletion goes the other way, so "post" runs the pre-delete hooks, and "pre" the post-delete ones.
func (r *Release[T]) Phases() []Phase[T] { return []Phase[T]{{"pre", r.ground}, {"post", r.rest}} }
