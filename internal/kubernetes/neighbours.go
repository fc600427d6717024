package kubernetes

import (
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// neighbours is what the resources that share an object know of each other, from
// the calls of one command. It lets a conflict name a resource, keeps one's secret
// from showing in another's outputs, and lets stacked patches unwind.
type neighbours struct {
	mu      sync.Mutex
	objects map[string]*sharedObject // by identity
}

type sharedObject struct {
	writing  sync.Mutex // spares our own patches from failing each other's preconditions
	managers map[string]neighbour
	secrets  map[string]value.Object // by manager: the last inputs that held any
	changing bool                    // the plan updates the object
	replaced bool                    // or makes it anew
}

type neighbour struct {
	urn     urn.URN
	earlier history
	patch   bool
}

// with runs use while no one else can reach the object's entry.
func (n *neighbours) with(identity string, use func(*sharedObject)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.objects == nil {
		n.objects = map[string]*sharedObject{}
	}
	if n.objects[identity] == nil {
		n.objects[identity] = &sharedObject{managers: map[string]neighbour{}}
	}
	use(n.objects[identity])
}

// introduce makes the subject known to its neighbours.
func (s *subject) introduce() {
	identity, secret := s.addr.identity(), s.inputs.Value().HasSecret()
	if identity == "" {
		return
	}
	s.provider.neighbours.with(identity, func(o *sharedObject) {
		o.managers[s.manager] = neighbour{s.urn, s.earlier, s.patch}
		if secret && o.secrets == nil {
			o.secrets = map[string]value.Object{}
		}
		if secret {
			o.secrets[s.manager] = s.inputs
		}
	})
}

func (n *neighbours) secrets(identity string) (all []value.Object) {
	n.with(identity, func(o *sharedObject) {
		for _, inputs := range o.secrets {
			all = append(all, inputs)
		}
	})
	return all
}

func (s *subject) neighbour(manager string) (found neighbour, known bool) {
	s.provider.neighbours.with(s.addr.identity(), func(o *sharedObject) { found, known = o.managers[manager] })
	return found, known
}

// isPatch reports whether a field manager is that of a Purlin patch. One with a name of
// its own is known only within its stack.
func (s *subject) isPatch(manager string) bool {
	other, _ := s.neighbour(manager)
	return isPatchManager(manager) || other.patch
}

// isResource reports whether an owner is a resource of Purlin's. One that was adopted
// from another tool, or that names its field manager, is known only within its stack.
func (s *subject) isResource(owner managed.Owner) bool {
	_, known := s.neighbour(owner.Manager)
	return owner.Manager == objectManager || isPatchManager(owner.Manager) || known && owner.Operation == "Apply"
}

// targetDeclared reports whether the stack declares the object that a patch changes.
func (s *subject) targetDeclared() (declared bool) {
	s.provider.neighbours.with(s.addr.identity(), func(o *sharedObject) {
		for _, other := range o.managers {
			declared = declared || !other.patch
		}
	})
	return declared
}

// ownerName words a field manager for people.
func (s *subject) ownerName(manager string) string {
	if other, known := s.neighbour(manager); known {
		return fmt.Sprintf("%s (field manager %q)", other.urn.Label(), manager)
	}
	return fmt.Sprintf("the field manager %q", manager)
}

// exclusively keeps this command's other patches off the object until unlock.
func (s *subject) exclusively() (unlock func()) {
	var shared *sharedObject
	s.provider.neighbours.with(s.addr.identity(), func(o *sharedObject) { shared = o })
	shared.writing.Lock()
	return shared.writing.Unlock
}

// changing reports whether the plan so far updates the object at a.
func (s *subject) changing(a address) (changing bool) {
	s.provider.neighbours.with(a.identity(), func(o *sharedObject) { changing = o.changing })
	return changing
}

func (s *subject) targetReplaced() (replaced bool) {
	s.provider.neighbours.with(s.addr.identity(), func(o *sharedObject) { replaced = o.replaced })
	return replaced
}
