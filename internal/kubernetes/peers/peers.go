// Package peers is what the resources that share an object (the object and its patches) know of
// each other during one run. It lets a conflict name a resource, keeps one's secret from showing
// in another's outputs, and lets stacked patches unwind. It does no I/O.
package peers

import (
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Registry holds what one run has learned of each object. The zero value is ready, and it is safe for concurrent use.
type Registry struct {
	mu      sync.Mutex
	objects map[string]*shared // by identity
}

type shared struct {
	writing  sync.Mutex
	managers map[string]Peer
	secrets  map[string]value.Object // by manager: the last inputs that held any
	changing bool                    // the plan updates the object
	replaced bool                    // or makes it anew
}

// Peer is a resource that manages an object, or some of its fields.
type Peer struct {
	URN     urn.URN
	Earlier record.History
	Patch   bool
}

// Group is the peers of one object.
type Group struct {
	registry *Registry
	identity string
}

// Of returns the peers of the object with an identity.
func (r *Registry) Of(identity string) Group { return Group{r, identity} }

// with runs use while no one else can reach the object's entry.
func (g Group) with(use func(*shared)) {
	r := g.registry
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.objects == nil {
		r.objects = map[string]*shared{}
	}
	if r.objects[g.identity] == nil {
		r.objects[g.identity] = &shared{managers: map[string]Peer{}}
	}
	use(r.objects[g.identity])
}

// Join makes a resource known to its peers, under its field manager.
func (g Group) Join(manager string, peer Peer, inputs value.Object) {
	if g.identity == "" {
		return
	}
	secret := inputs.Value().HasSecret()
	g.with(func(s *shared) {
		s.managers[manager] = peer
		if !secret {
			return
		}
		if s.secrets == nil {
			s.secrets = map[string]value.Object{}
		}
		s.secrets[manager] = inputs
	})
}

// SecretInputs returns the inputs of each peer that has a secret.
func (g Group) SecretInputs() (all []value.Object) {
	g.with(func(s *shared) {
		for _, inputs := range s.secrets {
			all = append(all, inputs)
		}
	})
	return all
}

// Find returns the peer with a field manager.
func (g Group) Find(manager string) (found Peer, known bool) {
	g.with(func(s *shared) { found, known = s.managers[manager] })
	return found, known
}

// IsPatch reports whether a field manager is that of a Purlin patch. One with a name of
// its own is known only within its stack.
func (g Group) IsPatch(manager string) bool {
	peer, _ := g.Find(manager)
	return record.IsPatchManager(manager) || peer.Patch
}

// IsResource reports whether an owner is a resource of Purlin's. One that was adopted
// from another tool, or that names its field manager, is known only within its stack.
func (g Group) IsResource(owner managed.Owner) bool {
	if owner.Manager == record.ObjectManager || record.IsPatchManager(owner.Manager) {
		return true
	}
	_, known := g.Find(owner.Manager)
	return known && owner.Operation == "Apply"
}

// Declared reports whether the stack declares the object itself, and not only patches of it.
func (g Group) Declared() (declared bool) {
	g.with(func(s *shared) {
		for _, peer := range s.managers {
			declared = declared || !peer.Patch
		}
	})
	return declared
}

// Describe words a field manager for people.
func (g Group) Describe(manager string) string {
	if peer, known := g.Find(manager); known {
		return fmt.Sprintf("%s (field manager %q)", peer.URN.Label(), manager)
	}
	return fmt.Sprintf("the field manager %q", manager)
}

// Lock keeps this run's other patches off the object, so that they do not fail each other's preconditions.
func (g Group) Lock() (unlock func()) {
	var entry *shared
	g.with(func(s *shared) { entry = s })
	entry.writing.Lock()
	return entry.writing.Unlock
}

// NoteChange records that the plan updates or replaces the object.
func (g Group) NoteChange(replaced bool) {
	g.with(func(s *shared) { s.changing, s.replaced = true, replaced })
}

// Changing reports whether the plan so far updates or replaces the object.
func (g Group) Changing() (changing bool) {
	g.with(func(s *shared) { changing = s.changing })
	return changing
}

// Replaced reports whether the plan so far replaces the object.
func (g Group) Replaced() (replaced bool) {
	g.with(func(s *shared) { replaced = s.replaced })
	return replaced
}
