package record

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/value"
)

// Handover is what an object keeps when it passes between Purlin and another tool.
type Handover struct {
	Manager string
	Patch   bool
	// Predecessors are the managers that the other tool wrote under without an apply.
	// They own every default too, and give all up at the next update.
	Predecessors []string
	// Marks are labels and annotations that the other tool added of its own accord,
	// as part of an object. They stay on it, though no program declares them.
	Marks value.Object
}

// Private returns the Private of an object that another tool has managed until now.
func (h Handover) Private() value.Object {
	predecessors := value.Object{}
	for _, manager := range h.Predecessors {
		predecessors[manager] = value.Bool(true)
	}
	r := Record{Predecessors: predecessors, Manager: h.Manager, Patch: h.Patch, Marks: h.Marks, Adopted: !h.Patch, Inherited: true}
	return r.Private()
}

// Lost returns a Private that matches no live object, for one that is known to be gone.
func Lost(private value.Object) value.Object {
	r := Read(private)
	r.UID = "lost"
	return r.Private()
}

// HandoverOf returns what another tool needs to go on with an object.
func HandoverOf(private value.Object) Handover {
	r := Read(private)
	return Handover{Manager: r.Manager, Patch: r.Patch, Marks: r.Marks}
}

// Mark returns an object with those of the marks that it does not set itself.
func (h Handover) Mark(object value.Value) value.Value {
	for group, marks := range h.Marks["metadata"].Fields() {
		for name, mark := range marks.Fields() {
			if path := meta.Path(group, name); object.At(path).IsNull() {
				object = object.With(path, mark)
			}
		}
	}
	return object
}

// Lapsed reports whether a claim is one that the other tool left behind.
func (r Record) Lapsed(claim managed.Claim) bool {
	if !r.Adopted || claim.Operation == "Apply" || claim.Subresource != "" {
		return false
	}
	return r.Predecessors[claim.Manager].Bool()
}
