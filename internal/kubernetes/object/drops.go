package object

import (
	"context"
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/value"
)

func dropsOf(r *resource.Resource, previous value.Object) drift.Drops {
	return drift.Drops{
		Shape: r.Shape, Quirks: r.Quirks, Manager: r.Manager, Previous: r.Body(previous), Next: r.Body(r.Inputs), Drifted: r.ChangedBy,
	}
}

// Drops reports whether the resource no longer sets a field of its previous inputs.
func Drops(r *resource.Resource, previous value.Object) bool { return dropsOf(r, previous).Any() }

// Staying warns of the fields that the program drops and other managers keep in live. Those that the update clears do not stay.
func Staying(r *resource.Resource, previous value.Object, live value.Value, cleared quirks.Paths) []string {
	drops := dropsOf(r, previous)
	ends := func(claim managed.Claim) bool {
		path, _ := managed.Locate(claim.Field, live)
		return takesOver(r, claim, drops.Previous) || r.Lapsed(claim) || cleared.Cover(path)
	}
	return drops.Staying(live, ends, r.Peers().Describe)
}

// CheckDrops fails if the server has kept a dropped field that a new object would not have. It puts
// such fields back in the inputs, so that the next plan shows them again.
func (o Object) CheckDrops(ctx context.Context, previous value.Object, live value.Value) error {
	r := o.res
	drops, holders := dropsOf(r, previous), managed.HoldersOf(live)
	handedOver, err := o.HandedOver(ctx, previous)
	if err != nil {
		return err
	}
	kept := slices.DeleteFunc(drops.LeftIn(live), func(l drift.Leftover) bool {
		mayStay := r.Quirks.Assigned.Cover(l.InputPath) || handedOver.Cover(l.InputPath)
		return mayStay || holders.At(live, l.LivePath).Other(r.Manager) != ""
	})
	if len(kept) == 0 {
		return nil
	}
	sample, made := o.sample(ctx)
	if !made { // most likely they are defaults
		return nil
	}
	defaults := map[string]bool{}
	for _, l := range drops.LeftIn(sample) {
		defaults[l.InputPath.String()] = true
	}
	var problems []error
	for _, l := range kept {
		if defaults[l.InputPath.String()] {
			continue
		}
		r.Inputs = r.Inputs.With(l.InputPath[:1], previous[l.InputPath.Top()])
		problems = append(problems, &diag.Error{
			Field: l.InputPath.String(),
			Cause: errors.New("the API server accepted the field's removal but kept its value"),
			Next:  "set the field in the program, to the value that you want or the one that it has",
		})
	}
	return errors.Join(problems...)
}

// sample returns what the server would make of the inputs as a new object.
func (o Object) sample(ctx context.Context) (sample value.Value, made bool) {
	name := value.String(AutoName(o.res.Addr.Name, "sample"))
	reply, err := o.api().DryCreate(ctx, o.res.Body(o.res.Inputs).With(meta.Path("name"), name), false)
	return reply.Object, err == nil
}

// AutoName returns a name that suits every kind.
func AutoName(logical, suffix string) string {
	const longest = 52 // the controllers of CronJobs and StatefulSets add to the name
	return autoname.Make(logical, suffix, longest)
}
