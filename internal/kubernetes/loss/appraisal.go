package loss

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// appraisal looks inside an object for what its deletion would take along.
type appraisal struct {
	inventory *inventory.Inventory
	stack     *stackObjects
	cluster   string
	managed   func(identity string) bool
}

func (a appraisal) judge(ctx context.Context, rule quirks.Holding, addr address.Address, live value.Object) string {
	var lost []inventory.Object
	var err error
	one, many := "object that this stack does not manage", "objects that this stack does not manage"
	switch rule {
	case quirks.HoldsContents:
		matters := func(k inventory.Kind) bool { return !quirks.Of(k.Group(), k.Name).Transient }
		lost, err = a.inventory.InNamespace(ctx, addr.Name, matters)
		lost = a.foreign(ctx, withoutDerived(lost))
	case quirks.HoldsInstances:
		lost, err = a.instances(ctx, live)
		lost = a.foreign(ctx, lost)
	default:
		one, many = "claim that it owns", "claims that it owns"
		lost, err = a.inventory.ClaimsOf(ctx, inventory.Ref{Namespace: addr.Namespace, UID: meta.UID(live.Value())})
	}
	switch {
	case len(lost) == 1:
		return "1 " + one + ": " + lost[0].String()
	case len(lost) > 1:
		return fmt.Sprintf("%d %s: %s", len(lost), many, nameAFew(lost))
	case err != nil:
		return unseen(rule, err.Error())
	}
	return ""
}

// instances returns the objects of the kind that a CRD defines.
func (a appraisal) instances(ctx context.Context, crd value.Object) ([]inventory.Object, error) {
	spec := crd["spec"]
	if neverServed(crd) {
		return nil, nil
	}
	version := servedVersion(crd)
	if version == "" {
		return nil, fmt.Errorf("no version of %s is served", spec.Get("names", "plural").Text())
	}
	return a.inventory.List(ctx, inventory.Kind{
		APIVersion: spec.Get("group").Text() + "/" + version, Name: spec.Get("names", "kind").Text(),
		Plural: spec.Get("names", "plural").Text(), Namespaced: spec.Get("scope").Text() == "Namespaced",
	}, "")
}

// neverServed reports whether the server turned a CRD down, so that it can have no objects.
func neverServed(crd value.Object) bool {
	return slices.ContainsFunc(crd.Get("status", "conditions").Items(), func(c value.Value) bool {
		return c.Get("type").Text() == "Established" && c.Get("reason").Text() == "NotAccepted"
	})
}

// servedVersion prefers the version that is stored, which needs no conversion webhook.
func servedVersion(crd value.Object) (name string) {
	for _, version := range crd.Get("spec", "versions").Items() {
		if version.Get("served").Bool() && (name == "" || version.Get("storage").Bool()) {
			name = version.Get("name").Text()
		}
	}
	return name
}

// withoutDerived drops what the cluster makes by itself and gives no owner, such as a namespace's default account or a Service's Endpoints.
func withoutDerived(objects []inventory.Object) []inventory.Object {
	type named struct{ kind, name string }
	core := map[named]bool{}
	for _, object := range objects {
		if object.Group() == "" {
			core[named{object.Kind, object.Name}] = true
		}
	}
	derived := map[string]bool{}
	for _, object := range objects {
		kind := quirks.Of(object.Group(), object.Kind)
		if slices.Contains(kind.InEveryNamespace, object.Name) || core[named{kind.MadeFor, object.Name}] {
			derived[object.UID] = true
		}
	}
	return slices.DeleteFunc(objects, func(o inventory.Object) bool {
		ownerDerived := len(o.Owners) == 1 && derived[o.Owners[0].UID]
		return derived[o.UID] || ownerDerived && quirks.Of(o.Group(), o.Kind).MirrorsOwner
	})
}

func holdsData(o inventory.Object) bool {
	return quirks.Of(o.Group(), o.Kind).Holds == quirks.HoldsData
}

// foreign returns those of the objects that are other people's.
func (a appraisal) foreign(ctx context.Context, objects []inventory.Object) (theirs []inventory.Object) {
	for _, object := range objects {
		if !object.Terminating && !a.ours(object) && !a.followsOurs(ctx, object) {
			theirs = append(theirs, object)
		}
	}
	return theirs
}

func (a appraisal) ours(object inventory.Object) bool {
	return a.managed != nil && a.managed(identityOf(a.cluster, object.Ref))
}

// followsOurs reports whether an object belongs to one of the stack's, or to one that is gone already.
func (a appraisal) followsOurs(ctx context.Context, object inventory.Object) bool {
	if len(object.Owners) == 0 {
		return false
	}
	ancestors, _ := a.inventory.Ancestors(ctx, object) // what cannot be traced to ours counts
	precious := holdsData(object) && !object.Scratch()
	if precious {
		// Data counts even if our object owns it, unless it is a claim that the owner's own appraisal reports.
		return object.Kind == inventory.ClaimKind && slices.ContainsFunc(ancestors, func(owner inventory.Object) bool {
			return a.ours(owner) && !a.stack.orphans(owner.UID)
		})
	}
	return slices.ContainsFunc(ancestors, a.ours) || abandoned(object, ancestors)
}

// abandoned reports whether every line of an object's owners ends at one that is gone, so that the
// garbage collector is about to delete it.
func abandoned(object inventory.Object, ancestors []inventory.Object) bool {
	return !slices.ContainsFunc(ancestors, func(owner inventory.Object) bool {
		circular := slices.ContainsFunc(owner.Owners, func(ref inventory.Ref) bool { return ref.UID == object.UID })
		return len(owner.Owners) == 0 || circular
	})
}

func identityOf(cluster string, ref inventory.Ref) string {
	return address.Address{
		Cluster: cluster, APIVersion: ref.APIVersion, Kind: ref.Kind,
		Namespaced: ref.Namespace != "", Namespace: ref.Namespace, Name: ref.Name,
	}.Identity()
}

// nameAFew names the objects that say most: those that hold data, then those that nothing owns.
func nameAFew(objects []inventory.Object) string {
	const few = 3
	rank := func(o inventory.Object) int {
		if holdsData(o) {
			return -1
		}
		return min(len(o.Owners), 1)
	}
	slices.SortFunc(objects, inventory.Compare)
	slices.SortStableFunc(objects, func(a, b inventory.Object) int { return rank(a) - rank(b) })
	var names []string
	for _, object := range objects[:min(few, len(objects))] {
		names = append(names, object.String())
	}
	if len(objects) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(objects)-few)
	}
	return strings.Join(names, ", ")
}
