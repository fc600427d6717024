package loss

import (
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
)

// stackObjects are those of the stack's objects that bear on what a deletion takes along.
type stackObjects struct {
	mu    sync.Mutex
	byUID map[string]provider.Object
}

// Observe is told of each object in state, apart from patches. It keeps those
// that have an owner, or that are deleted without what they own.
func (a *Appraiser) Observe(uid string, stored provider.Object) {
	owned := !stored.Outputs.Get("metadata", "ownerReferences").IsNull()
	if !owned && !meta.Orphans(stored.Inputs) {
		return
	}
	s := &a.stack
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byUID == nil {
		s.byUID = map[string]provider.Object{}
	}
	s.byUID[uid] = stored
}

func (s *stackObjects) object(uid string) provider.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byUID[uid]
}

// orphans reports whether the stack deletes the object with a uid without what it owns.
func (s *stackObjects) orphans(uid string) bool { return meta.Orphans(s.object(uid).Inputs) }

// Containers returns the identities of what an object is deleted with: the namespace, the CRD and the owners, and theirs in turn.
func (a *Appraiser) Containers(stored provider.Object) []string {
	var identities []string
	seen := map[string]bool{}
	for pending := []provider.Object{stored}; len(pending) > 0; pending = pending[1:] {
		object := pending[0]
		r := record.Read(object.Private)
		addr := r.Address(object.Inputs)
		for _, need := range addr.Needs(r.Patch) {
			identities = append(identities, need.Identity)
		}
		for _, owner := range inventory.Describe(addr.APIVersion, addr.Kind, object.Outputs["metadata"]).Owners {
			if seen[owner.UID] || a.stack.orphans(owner.UID) {
				continue
			}
			seen[owner.UID] = true
			pending = append(pending, a.stack.object(owner.UID))
			// The reference does not say whether the owner is in a namespace. Only one of the two can exist.
			identities = append(identities, identityOf(r.Cluster, owner))
			owner.Namespace = ""
			identities = append(identities, identityOf(r.Cluster, owner))
		}
	}
	slices.Sort(identities)
	return slices.Compact(identities)
}
