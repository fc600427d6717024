package pulumi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/pulumi/dialect"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxProblems bounds the errors reported, since one cause may fail every resource.
const maxProblems = 10

// translate returns the state that the export becomes, with its secrets in clear.
func (a Adoption) translate(ctx context.Context, g *graph) (*state.Snapshot, error) {
	if a.Stack.Scrubber != nil {
		for _, n := range g.nodes {
			a.Stack.Scrubber.Learn(value.List(n.Inputs.Value(), n.Outputs.Value()))
		}
	}
	connections, err := a.connect(g)
	if err != nil {
		return nil, err
	}
	var work errgroup.Group
	work.SetLimit(cmp.Or(a.Stack.Parallel, engine.DefaultParallel))
	problems := make([]error, len(g.nodes))
	for i, n := range g.nodes {
		if connection := connections[n]; connection != nil {
			work.Go(func() error { problems[i] = a.adoptObject(ctx, n, connection); return nil })
		}
	}
	_ = work.Wait() // each error is in problems
	if ctx.Err() != nil {
		return nil, engine.ErrInterrupted
	}
	if err := summarize(g, problems); err != nil {
		return nil, err
	}
	adopted := state.NewSnapshot()
	adopted.Apply(state.Entry{Meta: state.NewMeta(a.Stack.Project), Put: g.records()})
	adopted.Outputs = g.outputs
	if err := adopted.Check(); err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export does not make a valid state: %w", err),
			Next:  "where two resources are one object, forget one with `pulumi state delete`, and export again",
		}
	}
	return adopted, nil
}

// summarize reports each distinct problem once.
func summarize(g *graph, problems []error) error {
	var distinct []error
	seen := map[string]bool{}
	for i, err := range problems {
		if err != nil && !seen[err.Error()] && len(distinct) < maxProblems {
			seen[err.Error()] = true
			distinct = append(distinct, diag.About(g.nodes[i].URN, "", err))
		}
	}
	return errors.Join(distinct...)
}

func (a Adoption) adoptObject(ctx context.Context, n *node, connect connection) error {
	through, err := connect()
	if err != nil {
		return err
	}
	exported := dialect.Resource{URN: n.record.URN, ID: n.ID, Inputs: n.Inputs, Outputs: n.Outputs}
	object, err := a.Dialects[packageOf(n.URN)].Adopt(ctx, exported, n.provider.settings(), through)
	if err != nil {
		return err
	}
	object.Inputs = object.Inputs.Value().SecretLike(n.Inputs.Value()).Fields()
	object.Outputs = secrets.Spread(object.Outputs.Value().SecretLike(n.Outputs.Value()).Fields(), object.Inputs)
	object.Private = secrets.Spread(object.Private, object.Inputs)
	if len(n.InitErrors) > 0 && object.Problem == "" {
		object.Problem = "Pulumi's last change to it did not complete"
	}
	n.record.Object = object
	return nil
}

// records returns the records to store. A replaced copy that is the same object as
// another record's has nothing to delete, and deleting it would take the other's.
func (g *graph) records() []*state.Record {
	var records []*state.Record
	for _, n := range g.nodes {
		if n.record != nil {
			records = append(records, n.record)
		}
	}
	held := map[string]bool{}
	for _, r := range records {
		if r.Exists() && !r.Doomed {
			held[r.Object.Identity] = true
		}
	}
	for _, r := range slices.Backward(records) {
		if identity := r.Object.Identity; r.Exists() && r.Doomed && identity != "" {
			r.Gone, held[identity] = held[identity], true
		}
	}
	return records
}
