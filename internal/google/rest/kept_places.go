package rest

import (
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// keptPlaces knows the objects that stay where an earlier default put them. A new child that
// names one by its id alone belongs there too, and not under the present default.
type keptPlaces struct {
	mu sync.Mutex
	// places gives the kept arguments of each, by the identity that it would have under the present defaults.
	places map[string]value.Object
	// declared holds the identity of every checked object. One that really is at such an identity comes first.
	declared map[string]bool
}

// note records a checked object. Kept holds the arguments in which it differs from the defaults.
func (s *keptPlaces) note(identity, byDefault string, kept value.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.declared == nil {
		s.declared, s.places = map[string]bool{}, map[string]value.Object{}
	}
	s.declared[identity] = true
	if len(kept) > 0 {
		s.places[byDefault] = kept
	}
}

// nearest returns the kept arguments of the nearest parent of an address that has stayed.
func (s *keptPlaces) nearest(service string, t resname.Template, at model.Address) value.Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.places) == 0 {
		return nil
	}
	for i := range slices.Backward(t) {
		segments, known := t[:i+1].Fill(at)
		if !known {
			continue
		}
		identity := resname.Name{Service: service, Segments: segments}.Identity()
		if s.declared[identity] {
			return nil
		}
		if kept, stayed := s.places[identity]; stayed {
			return kept
		}
	}
	return nil
}

// noteChecked records an object, given the arguments that it keeps against the defaults.
func (c *Plain) noteChecked(k *model.Kind, checked provider.Object, kept value.Object) {
	byDefault := ""
	if len(kept) > 0 {
		moved := checked.Inputs.Clone()
		for arg := range kept {
			moved[arg] = c.settings[model.SettingFor(arg)]
		}
		byDefault = k.Names.Identity(k.Names.AddressIn(moved))
	}
	c.keptPlaces.note(checked.Identity, byDefault, kept)
}

// DefaultsFor returns the chooser of defaults for a child in a service. Old is the existing object, if any.
func (h Host) DefaultsFor(service string, child model.Child, old *provider.Object) *model.DefaultChooser {
	at := model.Address{}
	for _, part := range child.Template {
		given := child.Inputs[child.Arg(part.Var)]
		if given.IsNull() {
			given = h.Default(part.Var)
		}
		at[part.Var] = child.Template.ShortID(part.Var, given.Text())
	}
	parent := h.cloud.keptPlaces.nearest(service, child.Template, at)
	return &model.DefaultChooser{Settings: h.cloud.settings, Given: h.cloud.given, Parent: parent, Old: old}
}
