package google

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/value"
)

// parentRule settles who manages an entry that Terraform has as a resource, and the API as part of another object.
type parentRule struct {
	// ID is a template of the parent's relative name.
	ID string
	// Omit lists the parent's inputs that hold such entries. The parent leaves them unset, or the two would undo each other.
	Omit []string
	// Holds says that the entry has no native type, and the parent declares it in this input instead.
	Holds string
}

// shareWithParents sees to it that each entry has one owner. A parent that is not in the state leaves its entries as they are mapped.
func shareWithParents(instances []*terraform.Instance, mappings map[*terraform.Instance]terraform.Mapping) {
	byID := map[string]*terraform.Native{}
	for _, instance := range instances {
		if objects := mappings[instance].Objects; len(objects) > 0 && !grantType.MatchString(instance.Type) {
			byID[objects[0].ID] = &objects[0]
		}
	}
	for _, instance := range instances {
		rule := ruleFor(instance.Type).Parent
		if rule == nil {
			continue
		}
		segments, _ := fill(rule.ID, instance.Attributes)
		parent := byID[resname.Join(segments)]
		if parent == nil {
			continue
		}
		for _, path := range paths(rule.Omit) {
			parent.Omit = append(without(parent.Omit, path), path)
		}
		if rule.Holds != "" {
			parent.Omit = without(parent.Omit, pathOf(rule.Holds))
			mappings[instance] = terraform.Mapping{Covered: true, Note: "it is now among the " + rule.Holds + " of " + parent.ID}
		}
	}
}

func without(all []value.Path, path value.Path) []value.Path {
	return slices.DeleteFunc(all, func(other value.Path) bool { return slices.Equal(other, path) })
}
