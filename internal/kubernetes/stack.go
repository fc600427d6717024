package kubernetes

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
)

// stackObjects are the objects that the stack has through one provider.
type stackObjects struct {
	mu       sync.Mutex
	clusters []record // one for each, with only what identifies the cluster
	byUID    map[string]provider.Object
}

// Brief implements provider.Briefed.
func (p *Provider) Brief(stored provider.Stored) {
	private, s := stored.Object.Private, &p.stack
	on := record{cluster: private["cluster"].Text(), authority: private["authority"].Text()}
	if on.cluster == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.clusters, func(r record) bool { return r.cluster == on.cluster && r.authority == on.authority }) {
		s.clusters = append(s.clusters, on)
	}
	// Only these two sorts bear on what a deletion takes along.
	owned := !stored.Object.Outputs.Get("metadata", "ownerReferences").IsNull()
	if private["patch"].Bool() || !owned && !orphans(stored.Object.Inputs) {
		return
	}
	if s.byUID == nil {
		s.byUID = map[string]provider.Object{}
	}
	s.byUID[private["uid"].Text()] = stored.Object
}

// admit refuses a cluster on which the stack has nothing, while it has objects on another.
func (s *stackObjects) admit(client *kubeapi.Client) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.clusters) == 0 || slices.ContainsFunc(s.clusters, func(r record) bool { return r.on(client) }) {
		return nil
	}
	id := s.clusters[0].cluster
	return wrongCluster(fmt.Sprintf("the stack's objects are on another cluster (id %s) than the one at %s", id, client.Server))
}

func anotherCluster(stored record, client *kubeapi.Client) error {
	return wrongCluster(fmt.Sprintf("it belongs to another cluster (id %s) than the one at %s", stored.cluster, client.Server))
}

func wrongCluster(cause string) error {
	return &diag.Error{
		Cause: errors.New(cause),
		Next:  "select that cluster's kubeconfig and context; if it is gone for good, forget its resources with `purlin state rm`",
	}
}

func (s *stackObjects) object(uid string) provider.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byUID[uid]
}

// orphans reports whether the stack deletes the object with a uid without what it owns.
func (s *stackObjects) orphans(uid string) bool { return orphans(s.object(uid).Inputs) }

// Containers implements provider.Appraiser: the namespace, the CRD and the owners, and theirs in turn.
func (p *Provider) Containers(stored provider.Stored) []string {
	var identities []string
	seen := map[string]bool{}
	for pending := []provider.Object{stored.Object}; len(pending) > 0; pending = pending[1:] {
		object := pending[0]
		r := readRecord(object.Private)
		addr := addressOf(object.Inputs, r)
		for _, need := range addr.needs(r.patch) {
			identities = append(identities, need.Identity)
		}
		for _, owner := range inventory.Describe(addr.apiVersion, addr.kind, object.Outputs["metadata"]).Owners {
			if seen[owner.UID] || p.stack.orphans(owner.UID) {
				continue
			}
			seen[owner.UID] = true
			pending = append(pending, p.stack.object(owner.UID))
			// The reference does not say whether the owner is in a namespace. Only one of the two can exist.
			identities = append(identities, identityOf(r.cluster, owner))
			owner.Namespace = ""
			identities = append(identities, identityOf(r.cluster, owner))
		}
	}
	slices.Sort(identities)
	return slices.Compact(identities)
}
