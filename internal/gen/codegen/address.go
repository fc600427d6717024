package codegen

import "github.com/purlin-iac/purlin/internal/schema"

// addressOutputs returns the outputs that the provider adds to those of the API, so
// that a program can refer to a Kubernetes object whose other outputs are still unknown.
func addressOutputs(r *schema.Resource) schema.Fields {
	if r.Kube == nil {
		return nil
	}
	text := schema.Type{Kind: schema.String}
	namespace := "The object's namespace, which a preview knows if the arguments are known."
	if !r.Kube.Namespaced {
		namespace = "Empty, as this kind has no namespaces."
	}
	return schema.Fields{
		{Name: "$name", Type: text, Doc: "The object's name, which a preview knows if the arguments are known."},
		{Name: "$namespace", Type: text, Doc: namespace},
	}
}

// addressClaims come after those of the API's own fields, and so give way to them.
func (a assignment) addressClaims() (claims []claim) {
	for _, name := range a.resources {
		r := a.unit.resources[name]
		for _, f := range addressOutputs(r) {
			claims = append(claims, claim{key(kindField, r.Object, f.Name), exported(f.Name), "Output"})
		}
	}
	return claims
}
