package google

import (
	"slices"
	"strings"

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

type mappingsOf = map[*terraform.Instance]terraform.Mapping

func objectsByID(instances []*terraform.Instance, mappings mappingsOf) map[string]*terraform.Native {
	byID := map[string]*terraform.Native{}
	for _, instance := range instances {
		if objects := mappings[instance].Objects; len(objects) > 0 && !grantType.MatchString(instance.Type) {
			byID[objects[0].ID] = &objects[0]
		}
	}
	return byID
}

// shareWithParents sees to it that each entry has one owner. A parent that is not in the state leaves its entries as they are mapped.
func shareWithParents(instances []*terraform.Instance, mappings mappingsOf, byID map[string]*terraform.Native) {
	for _, instance := range instances {
		rule := ruleFor(instance.Type).Parent
		if rule == nil {
			continue
		}
		segments, _ := fill(rule.ID, withPlace(instance.Attributes))
		parent := byID[resname.Join(segments)]
		if parent == nil {
			continue
		}
		for _, path := range paths(rule.Omit) {
			parent.Omit = append(without(parent.Omit, path), path)
		}
		if rule.Holds != "" {
			mappings[instance] = terraform.Mapping{Covered: true, Note: "it is now among the " + rule.Holds + " of " + parent.ID}
		}
	}
}

// withPlace takes a project, region or zone that the attributes lack from the id.
func withPlace(attributes value.Object) value.Object {
	segments := strings.Split(attributes["id"].Text(), "/")
	for i := 0; i+1 < min(len(segments), 4) && segments[0] == "projects"; i += 2 {
		if name := strings.TrimSuffix(segments[i], "s"); attributes[name].IsZero() {
			attributes = attributes.With(value.Keys(name), value.String(segments[i+1]))
		}
	}
	return attributes
}

func without(all []value.Path, path value.Path) []value.Path {
	return slices.DeleteFunc(all, func(other value.Path) bool { return slices.Equal(other, path) })
}

// describeBootDisk has a machine make its boot disk from the image, as it did. A read only links to the disk, which goes
// with the machine, so a program that said no more could never replace the machine or make it in another stack.
func describeBootDisk(machine *terraform.Native, instance *terraform.Instance, byID map[string]*terraform.Native) {
	disk := block(instance.Attributes["boot_disk"])
	source, made := disk["source"].Text(), block(disk["initialize_params"])
	image, kind := relative(made["image"].Text()), made["type"].Text()
	if image == nil || lastSegment(source) != instance.Text("name") || byID[resname.Join(relative(source))] != nil {
		return
	}
	params := value.Object{"sourceImage": value.String(resname.Join(image))}
	if zone := instance.Text("zone"); kind != "" && zone != "" {
		params["diskType"] = value.String("zones/" + zone + "/diskTypes/" + lastSegment(kind))
	}
	machine.Inputs = machine.Inputs.With(value.Keys("disks"), value.List(value.Object{"initializeParams": params.Value()}.Value()))
	machine.Omit = append(machine.Omit, pathOf("disks[0].source"))
}
