package kubernetes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

var _ provider.Appraiser = (*Provider)(nil)

// Loss implements provider.Appraiser. What it cannot find out counts as data.
func (p *Provider) Loss(ctx context.Context, request provider.LossRequest) (provider.Loss, error) {
	object := request.Object
	stored := readRecord(object.Private)
	addr := addressOf(object.Inputs, stored)
	rule := holdingOf(addr.group(), addr.kind)
	switch {
	case stored.patch:
		return provider.Loss{Data: patchLoss(request, rule, stored)}, nil
	case rule == holdsData, enabled(directive(object.Inputs, holdsDataDirective)):
		return provider.Loss{Data: provider.OwnData}, nil
	case orphans(object.Inputs) && rule != holdsContents && rule != holdsInstances:
		return provider.Loss{}, nil
	case rule == holdsTemplated && deletesClaims(object.Outputs, "whenDeleted"):
		return provider.Loss{Data: "the claims of its Pods, since its retention policy is whenDeleted: Delete"}, nil
	case request.Vanished:
		return provider.Loss{}, nil
	case p.offline():
		return provider.Loss{Data: unseen(rule, "the cluster is not known yet")}, nil
	}
	client, err := p.Client(ctx)
	if err != nil {
		return provider.Loss{}, err
	}
	if !stored.on(client) {
		return provider.Loss{}, anotherCluster(stored, client)
	}
	shared, release := p.inventory.borrow(client)
	defer release()
	a := appraisal{inventory: shared, stack: &p.stack, cluster: stored.cluster, managed: request.Managed}
	data := a.judge(ctx, rule, addr, object.Outputs)
	return provider.Loss{Data: data}, ctx.Err()
}

// patchLoss names what goes with a patch, which is nothing unless it had scaled a StatefulSet up.
func patchLoss(request provider.LossRequest, rule holding, stored record) string {
	inputs := request.Object.Inputs
	if rule != holdsTemplated || request.Vanished || strings.EqualFold(directive(inputs, onDeleteDirective).Text(), onDeleteKeep) {
		return ""
	}
	return scaledAway(request.Object.Outputs, stored, inputs, nil)
}

// orphans reports whether an object is deleted without what it owns.
func orphans(inputs value.Object) bool {
	return strings.EqualFold(directive(inputs, propagationDirective).Text(), "orphan")
}

// unseen words the doubt about what is inside an object.
func unseen(rule holding, why string) string {
	switch rule {
	case holdsContents:
		return "whatever is in it, which cannot be seen (" + why + ")"
	case holdsInstances:
		return "every object of its kind, which cannot be seen (" + why + ")"
	case holdsOwned:
		return "any claims that it owns, which cannot be seen (" + why + ")"
	}
	return "" // a built-in kind owns claims only if someone has arranged that, so doubt is not enough
}

// appraisal looks inside an object for what its deletion would take along.
type appraisal struct {
	inventory *inventory.Inventory
	stack     *stackObjects
	cluster   string
	managed   func(identity string) bool
}

func (a appraisal) judge(ctx context.Context, rule holding, addr address, live value.Object) string {
	var lost []inventory.Object
	var err error
	one, many := "object that this stack does not manage", "objects that this stack does not manage"
	switch rule {
	case holdsContents:
		matters := func(k inventory.Kind) bool { return !holdings().Passing.has(k.Group(), k.Name) }
		lost, err = a.inventory.InNamespace(ctx, addr.name, matters)
		lost = a.foreign(ctx, withoutDerived(lost))
	case holdsInstances:
		lost, err = a.instances(ctx, live)
		lost = a.foreign(ctx, lost)
	default:
		one, many = "claim that it owns", "claims that it owns"
		lost, err = a.inventory.ClaimsOf(ctx, inventory.Ref{Namespace: addr.namespace, UID: uidOf(live.Value())})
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

// withoutDerived drops what the cluster makes by itself and gives no owner: its defaults, and a Service's Endpoints.
func withoutDerived(objects []inventory.Object) []inventory.Object {
	services := map[string]bool{}
	for _, object := range objects {
		if object.APIVersion == "v1" && object.Kind == "Service" {
			services[object.Name] = true
		}
	}
	derived := map[string]bool{}
	for _, object := range objects {
		if object.APIVersion != "v1" {
			continue
		}
		if slices.Contains(holdings().Defaults[object.Kind], object.Name) || object.Kind == "Endpoints" && services[object.Name] {
			derived[object.UID] = true
		}
	}
	return slices.DeleteFunc(objects, func(o inventory.Object) bool {
		mirrored := o.Kind == "EndpointSlice" && len(o.Owners) == 1 && derived[o.Owners[0].UID]
		return derived[o.UID] || mirrored
	})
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
	precious := holdings().Data.has(object.Group(), object.Kind) && !object.Scratch()
	if precious {
		// Only a claim is reported with its owner, and only if it goes with it.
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
	return address{
		cluster: cluster, apiVersion: ref.APIVersion, kind: ref.Kind,
		namespaced: ref.Namespace != "", namespace: ref.Namespace, name: ref.Name,
	}.identity()
}

// nameAFew names the objects that say most: those that hold data, then those that nothing owns.
func nameAFew(objects []inventory.Object) string {
	const few = 3
	rank := func(o inventory.Object) int {
		if holdings().Data.has(o.Group(), o.Kind) {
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

// sharedInventory lends one inventory to the Loss calls that follow each other closely. After a
// pause, such as a prompt, the cluster is asked afresh.
type sharedInventory struct {
	mu       sync.Mutex
	current  *inventory.Inventory
	users    int
	lastUsed time.Time
}

func (s *sharedInventory) borrow(client *kubeapi.Client) (shared *inventory.Inventory, release func()) {
	const pause = time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users == 0 && time.Since(s.lastUsed) > pause {
		s.current = inventory.New(client)
	}
	s.users++
	return s.current, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users--
		s.lastUsed = time.Now()
	}
}
