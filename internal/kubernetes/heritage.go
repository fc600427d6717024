package kubernetes

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/value"
)

// Heritage is what an object keeps when it passes between Purlin and another tool.
type Heritage struct {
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
func (h Heritage) Private() value.Object {
	predecessors := value.Object{}
	for _, manager := range h.Predecessors {
		predecessors[manager] = value.Bool(true)
	}
	return record{predecessors: predecessors, manager: h.Manager, patch: h.Patch, marks: h.Marks, adopted: !h.Patch, inherited: true}.private()
}

// Lost returns a Private that matches no live object, for one that is known to be gone.
func Lost(private value.Object) value.Object {
	r := readRecord(private)
	r.uid = "lost"
	return r.private()
}

// HeritageOf returns what another tool needs to go on with an object.
func HeritageOf(private value.Object) Heritage {
	r := readRecord(private)
	return Heritage{Manager: r.manager, Patch: r.patch, Marks: r.marks}
}

// Mark returns an object with those of the marks that it does not set itself.
func (h Heritage) Mark(object value.Value) value.Value {
	for group, marks := range h.Marks["metadata"].Fields() {
		for name, mark := range marks.Fields() {
			if path := metaPath(group, name); object.At(path).IsNull() {
				object = object.With(path, mark)
			}
		}
	}
	return object
}

func (s *subject) marked(object value.Value) value.Value {
	return Heritage{Marks: s.marks}.Mark(object)
}

// lapsed reports whether a claim is one that the other tool left behind.
func (s *subject) lapsed(claim managed.Claim) bool {
	return s.adopted && claim.Operation != "Apply" && claim.Subresource == "" && s.predecessors[claim.Manager].Bool()
}

// takesOver reports whether a claim passes to an object that has just come into our
// hands, whose inputs were the given ones.
func (s *subject) takesOver(claim managed.Claim, inputs value.Value) bool {
	switch {
	case claim.Subresource != "" || s.isPatch(claim.Manager):
		return false
	case claim.Manager == s.formerManager:
		return true
	case !s.adopted:
		return false
	case !s.inherited:
	case claim.Operation == "Apply" && claim.Manager != "kubectl":
		return false // it shared the object with the other tool, and goes on sharing it
	case slices.ContainsFunc(append(directiveNames(), lastAppliedAnnotation), func(name string) bool {
		return claim.Field.Equals(managed.Named("metadata", "annotations", name))
	}):
		return true // Purlin does not send these, so they would go stale
	}
	return managed.In(claim.Field, inputs)
}

// Inputs that ask for another tool's behaviour. Check moves them to Private, so the
// stored inputs are the same with or without them.
const (
	// CreatesTargetInput makes a patch create a target that is missing.
	CreatesTargetInput = "$createsTarget"
	// DeadlineWinsInput lets a mutation's deadline outrank the timeout annotation.
	DeadlineWinsInput = "$deadlineWins"
)

// takeHabits notes the inputs that ask for another tool's behaviour, and returns the rest.
func (s *subject) takeHabits(inputs value.Object) value.Object {
	s.makesTarget, s.deadlineWins = inputs[CreatesTargetInput].Bool(), inputs[DeadlineWinsInput].Bool()
	inputs = inputs.Clone()
	delete(inputs, CreatesTargetInput)
	delete(inputs, DeadlineWinsInput)
	return inputs
}
