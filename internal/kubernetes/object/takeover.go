package object

import (
	"context"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/applier"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/value"
)

// changesHands reports whether the next update must take the object's fields from other managers:
// it was imported, or it gets another field manager.
func changesHands(r *resource.Resource) bool { return r.Adopted || r.FormerManager != "" }

// takeOver makes the fields of the previous body ours, so that one which the program drops is removed.
func takeOver(r *resource.Resource, ledger *managed.Ledger, previous value.Value) {
	ours := r.Owner()
	for _, claim := range ledger.Claims() {
		switch {
		case claim.Owner != ours && takesOver(r, claim, previous):
			ledger.Revoke(claim)
			ledger.Grant(ours, claim.Field)
		case r.Lapsed(claim):
			ledger.Revoke(claim)
		}
	}
}

// takesOver reports whether a claim passes to an object that changes hands.
func takesOver(r *resource.Resource, claim managed.Claim, previous value.Value) bool {
	switch {
	case claim.Subresource != "" || r.Peers().IsPatch(claim.Manager):
		return false
	case claim.Manager == r.FormerManager:
		return true
	case !r.Adopted:
		return false
	case r.Inherited && claim.Operation == "Apply" && claim.Manager != "kubectl":
		return false // it shared the object with the other tool, and goes on sharing it
	case r.Inherited && isUnsentAnnotation(claim.Field):
		return true // so that it is removed, and does not go stale
	}
	return managed.In(claim.Field, previous)
}

func isUnsentAnnotation(field managed.Field) bool {
	return slices.ContainsFunc(append(meta.Directives(), meta.LastAppliedAnnotation), func(name string) bool {
		return field.Equals(managed.Named("metadata", "annotations", name))
	})
}

// WithAdditions returns adopted inputs with whatever else live has inside the values that they own whole.
// A dry run tells those from the server's defaults. Without one they all pass for defaults.
func (o Object) WithAdditions(ctx context.Context, live value.Value) value.Object {
	r := o.res
	fresh := r.Compare(live)
	if !fresh.HasAdditions(r.Inputs) {
		return r.Inputs
	}
	reply, err := o.api().Apply(ctx, applier.WithUID(r.Body(r.Inputs), r.UID), applier.Options{Force: true, DryRun: true})
	if err != nil {
		return r.Inputs
	}
	return fresh.WithAdditions(r.Inputs, r.Compare(reply.Object).Baseline(record.Baseline{}, r.Inputs, r.Manager))
}
