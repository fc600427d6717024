package codegen

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/schema"
)

// isLate reports whether a type is of a shape that is named after the lookups, so that it renames nothing in older code.
func isLate(r *schema.Resource) bool {
	return r.Lifecycle == schema.Listed || r.Lifecycle == schema.Generated || r.REST != nil && r.REST.Part != nil
}

// argsClaims lets a late type have the plain name for its arguments, although a structure is called
// like it, if no other type takes that structure as an input. NetworkPeering is only an output of Network.
func (a assignment) argsClaims() (claims []claim) {
	inputs := map[string]bool{}
	var follow func(fields schema.Fields)
	follow = func(fields schema.Fields) {
		for _, f := range fields {
			_, name := splitID(f.Type.Innermost().Ref)
			if o := a.unit.objects[name]; o != nil && !inputs[name] && !f.Flags.Has(schema.OutputOnly) {
				inputs[name] = true
				follow(o.Fields)
			}
		}
	}
	for name, r := range a.unit.resources {
		if len(a.resources) > 0 && !slices.Contains(a.resources, name) {
			follow(r.Args)
		}
	}
	for _, name := range a.resources {
		if a.unit.objects[name] != nil && !inputs[name] {
			claims = append(claims, claim{key(kindResourceArgs, name), exported(name) + "Args", "Input"})
		}
	}
	return claims
}
