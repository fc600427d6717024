package pulumi

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxProblems bounds the errors reported, since one cause may fail every resource.
const maxProblems = 10

const unfinished = "Pulumi's last change to it did not complete"

// readObjects gives each record its object, with its secrets in clear.
func (s *Source) readObjects(ctx context.Context) error {
	g := s.graph
	if s.stack.Scrubber != nil {
		for _, n := range g.nodes {
			s.stack.Scrubber.Learn(value.List(n.Inputs.Value(), n.Outputs.Value()))
		}
	}
	connections, err := s.connect(ctx, g)
	if err != nil {
		return err
	}
	if err := s.takeHosted(); err != nil {
		return err
	}
	var work errgroup.Group
	work.SetLimit(cmp.Or(s.stack.Parallel, engine.DefaultParallel))
	problems := make([]error, len(g.nodes))
	for i, n := range g.nodes {
		if connection := connections[n]; connection != nil && hostOf(s.dialects, packageOf(n.URN)) == nil {
			work.Go(func() error {
				problems[i] = s.adoptObject(ctx, n, connection)
				return nil
			})
		}
	}
	_ = work.Wait() // each error is in problems
	if ctx.Err() != nil {
		return engine.ErrInterrupted
	}
	return summarize(g, problems)
}

// summarize reports each distinct problem once.
func summarize(g *graph, problems []error) error {
	var tied []*diag.Error
	for i, err := range problems {
		for _, problem := range diag.Split(diag.About(g.nodes[i].URN, "", err)) {
			tied = append(tied, new(diag.Parts(problem)))
		}
	}
	distinct := diag.Group(tied, nil)
	return errors.Join(distinct[:min(len(distinct), maxProblems)]...)
}

func (s *Source) adoptObject(ctx context.Context, n *node, connect connection) error {
	through, err := connect()
	if err != nil {
		return err
	}
	exported := dialect.Resource{URN: n.record.URN, ID: n.ID, Inputs: n.Inputs, Outputs: n.Outputs}
	object, err := s.dialects[packageOf(n.URN)].Adopt(ctx, exported, n.provider.settings(), through)
	if err != nil {
		return err
	}
	object.Inputs = object.Inputs.Value().SecretLike(n.Inputs.Value()).Fields()
	object.Outputs = secrets.Spread(object.Outputs.Value().SecretLike(n.Outputs.Value()).Fields(), object.Inputs)
	object.Private = secrets.Spread(object.Private, object.Inputs)
	if len(n.InitErrors) > 0 && object.Problem == "" {
		object.Problem = unfinished
	}
	object.Version = through.Version(n.URN.Type())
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
			r.Gone = held[identity]
			held[identity] = true
		}
	}
	return records
}
