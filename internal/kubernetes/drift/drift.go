package drift

import (
	"github.com/purlin-iac/purlin/internal/kubernetes/account"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/value"
)

// Stored is a resource as state has it.
type Stored struct {
	Record          record.Record
	Inputs, Outputs value.Object
}

// Detect rewrites the stored inputs to say what is live, wherever that is not what our own write left.
// changedBy names, by path, the manager of each input that drifted. isPatch tells the managers of Purlin's patches.
func (c Comparison) Detect(stored Stored, isPatch func(manager string) bool) (inputs, changedBy value.Object) {
	d := detector{fresh: c, stored: stored, isPatch: isPatch}
	inputs = c.rewrite(stored.Inputs, d.counts)
	fromEarlierRelease := !stored.Record.Baseline.Known && !stored.Record.Adopted
	if fromEarlierRelease && !c.patch && !c.quirks.AdmissionSetsAccount {
		inputs = account.Of(c.quirks.PodSpec).Stranded(inputs, c.object, c.holders)
	}
	// A key that a patch removed and that is back goes into the inputs, where it shows as drift.
	for _, path := range meta.Removals(inputs) {
		inputs = WithoutKey(inputs, path, nil).With(path, c.object.At(path))
		d.blame(path, d.managerOf(path))
	}
	return inputs, d.changedBy
}

type detector struct {
	fresh     Comparison
	stored    Stored
	isPatch   func(manager string) bool
	expected  map[string]bool // the baseline's digests, read at the first difference
	changedBy value.Object
}

// counts reports whether a difference is drift.
func (d *detector) counts(found difference) bool {
	if d.expected == nil {
		d.expected = d.expectations()
	}
	if d.expected[digestOf(d.fresh.shape, d.stored.Inputs, found)] {
		return false
	}
	if found.reordered { // nobody owns an order
		return true
	}
	manager := d.managerOf(found.livePath)
	if !found.secret {
		d.blame(found.inputPath, manager)
	}
	return !d.isPatch(manager) // a forced patch is meant to win
}

func (d *detector) blame(input value.Path, manager string) {
	if manager == "" {
		return
	}
	if d.changedBy == nil {
		d.changedBy = value.Object{}
	}
	d.changedBy[input.String()] = value.String(manager)
}

// expectations returns the digests of the differences that our own write left. Without a baseline it takes
// the differences of the stored outputs. Those may be from a later read, so each must look like ours.
func (d *detector) expectations() map[string]bool {
	if d.stored.Record.Baseline.Known {
		return d.stored.Record.Baseline.Digests()
	}
	earlier, inputs := d.fresh, d.stored.Inputs
	earlier.object = earlier.quirks.WithPlainText(d.stored.Outputs.Value(), inputs)
	digests := map[string]bool{}
	earlier.each(inputs, func(found difference) {
		if looksOurs(found, earlier, d.stored.Record) {
			digests[digestOf(earlier.shape, inputs, found)] = true
		}
	})
	return digests
}

func looksOurs(found difference, in Comparison, r record.Record) bool {
	switch {
	case r.Adopted || !in.holders.Tracked():
		return true
	case found.reordered:
		return false
	case r.Patch && found.input.IsZero() && found.live.IsNull(): // an imported patch owns nothing yet
		return true
	}
	// Whoever changes a field takes it, so one that is still ours is as our write left it.
	return in.hold(found.livePath).By(r.Manager)
}

// managerOf returns who else owns the live field at path, if anyone does.
func (d *detector) managerOf(path value.Path) string {
	hold, ours := d.fresh.hold(path), d.stored.Record.Manager
	removedWithWhole := hold.Whole && !hold.By(ours)
	if d.fresh.object.At(path).IsNull() && !removedWithWhole {
		return ""
	}
	return hold.Other(ours)
}

// WithoutKey removes a key, and each map that this empties unless like has it.
func WithoutKey(inputs value.Object, path value.Path, like value.Object) value.Object {
	if inputs.At(path).IsNull() {
		return inputs
	}
	inputs = inputs.With(path, value.Value{})
	for n := len(path) - 1; n > 0; n-- {
		parent := path[:n]
		if !inputs.At(parent).IsZero() || !like.At(parent).IsNull() {
			break
		}
		inputs = inputs.With(parent, value.Value{})
	}
	return inputs
}
