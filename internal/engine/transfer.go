package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/state"
)

const transferCommand = "state mv"

// Transfer is a move of resources from one stack to another, which may have another project, key and store.
type Transfer struct {
	From, To *Stack
	// Choose picks the records to move. It may pick none.
	Choose func(*state.Snapshot) ([]state.Key, error)
	// Approve sees a move that nothing stands in the way of, before any write, and may refuse it.
	Approve func(*transfer.Report) error
}

// party is one of the two stacks of a transfer.
type party struct {
	transfer.Side
	stack  *Stack
	writer state.Writer
	unmade bool
}

func (p *party) load(ctx context.Context, mayBeNew bool) error {
	stored, err := p.stack.Load(ctx)
	p.unmade = mayBeNew && isUnmade(err)
	if p.unmade {
		stored, err = p.stack.newState(""), nil
	}
	p.Side = transfer.Side{Name: p.stack.Name, Snapshot: stored}
	return err
}

// write stores an entry, which leaves the stack with the given mark.
func (p *party) write(ctx context.Context, entry state.Entry, mark *state.Transfer) error {
	meta := *cmp.Or(entry.Meta, &p.Meta)
	meta.Transfer, entry.Meta = mark, &meta
	for i := range entry.Notes {
		entry.Notes[i].Time = time.Now().UTC()
	}
	if err := p.writer.Append(ctx, entry); err != nil {
		return &diag.Error{
			Cause: fmt.Errorf("the move did not finish, and nothing is lost: writing stack %s: %w", p.Label(), err),
			Next:  "run the command again",
		}
	}
	p.Apply(entry)
	return nil
}

// markFor returns the mark by which the other stack refers to this one.
func (p *party) markFor(id string, stage state.Stage) *state.Transfer {
	return &state.Transfer{ID: id, Stage: stage, Project: p.Project, Stack: p.Name, Seed: p.Seed}
}

// transferring is one run of a Transfer.
type transferring struct{ source, target *party }

// Run moves the resources, and calls no provider. It first finishes a move between the two that was cut short.
// No store can change two stacks at once, so it takes five writes:
//
//  1. The source is marked as Leaving.
//  2. The target gets the records, and is marked as Arriving.
//  3. The source gives them up, and is marked as Left.
//  4. The target's mark is lifted.
//  5. The source's mark is lifted.
//
// A marked stack refuses every other change. So while both have the records neither can
// act on them, and the marks always tell which write is next.
func (t Transfer) Run(ctx context.Context) (err error) {
	m := transferring{source: &party{stack: t.From}, target: &party{stack: t.To}}
	// Were the two stacks one, the second lock would wait for the first.
	if err := m.load(ctx); err != nil {
		return err
	}
	for _, p := range m.inLockOrder() {
		p.writer, err = p.stack.Lock(ctx, transferCommand, nil)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, p.writer.Unlock()) }()
	}
	if err := m.load(ctx); err != nil {
		return err
	}
	if err := m.resume(ctx); err != nil {
		return err
	}
	chosen, err := t.Choose(m.source.Snapshot)
	if err != nil || len(chosen) == 0 {
		return err
	}
	arrival, report, err := m.prepare(ctx, chosen)
	if err != nil {
		return err
	}
	if err := t.Approve(report); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt would only leave work for the next run
	if err := m.begin(ctx, chosen); err != nil {
		return err
	}
	return m.deliver(ctx, arrival)
}

func (m transferring) load(ctx context.Context) error {
	if err := m.source.load(ctx, false); err != nil {
		return err
	}
	if err := m.target.load(ctx, true); err != nil {
		return err
	}
	if m.source.Label() == m.target.Label() && m.source.Seed == m.target.Seed {
		return &diag.Error{
			Cause: fmt.Errorf("the resources are in stack %s already", m.source.Label()),
			Next:  "give the stack that has them in --stack, and another in --to-stack",
		}
	}
	return nil
}

// inLockOrder is the same for a move and its opposite, so that neither holds a lock that the other waits for.
func (m transferring) inLockOrder() []*party {
	return slices.SortedFunc(slices.Values([]*party{m.source, m.target}), func(a, b *party) int {
		return cmp.Or(cmp.Compare(a.Label(), b.Label()), cmp.Compare(a.Seed, b.Seed))
	})
}

// resume finishes an earlier move between the two stacks, and refuses any other that is under way.
func (m transferring) resume(ctx context.Context) error {
	source, target := m.source, m.target
	mark := source.Transfer
	if mark == nil {
		return target.CheckNoTransfer(target.Name)
	}
	if mark.Stage == state.Arriving || mark.Project != target.Project || mark.Stack != target.Name {
		return source.CheckNoTransfer(source.Name)
	}
	if mark.Seed != target.Seed {
		return &diag.Error{
			Cause: fmt.Errorf("a move of resources to stack %s has not finished, and this is not the state that it began with", target.Label()),
			Next:  "give the store that it had; if that is lost, export the source's state, and import that with --force",
		}
	}
	source.stack.notify("finishing the move to stack " + target.Label() + " that was cut short")
	if mark.Stage == state.Left || m.hasArrived() {
		return m.finish(ctx)
	}
	if err := target.CheckNoTransfer(target.Name); err != nil {
		return err
	}
	arrival, _, err := m.prepare(ctx, mark.Keys)
	if err != nil {
		return err
	}
	return m.deliver(ctx, arrival)
}

// hasArrived reports whether the target bears the mark of the source's move.
func (m transferring) hasArrived() bool {
	return m.target.Transfer != nil && m.target.Transfer.ID == m.source.Transfer.ID
}

func startNote() state.Note { return state.Note{Start: new(state.NewHolder(transferCommand))} }

func (m transferring) begin(ctx context.Context, chosen []state.Key) error {
	if m.target.unmade { // the source's mark names its seed
		if err := m.target.write(ctx, state.Entry{}, nil); err != nil {
			return err
		}
	}
	mark := m.target.markFor(rand.Text(), state.Leaving)
	mark.Keys = chosen
	return m.source.write(ctx, state.Entry{Notes: []state.Note{startNote()}}, mark)
}

func (m transferring) deliver(ctx context.Context, arrival state.Entry) error {
	arrival.Notes = append([]state.Note{startNote()}, arrival.Notes...)
	if err := m.target.write(ctx, arrival, m.source.markFor(m.source.Transfer.ID, state.Arriving)); err != nil {
		return err
	}
	return m.finish(ctx)
}

// finish makes those of the last three writes that are still to be made.
func (m transferring) finish(ctx context.Context) error {
	if mark := m.source.Transfer; mark.Stage == state.Leaving {
		departure := transfer.Gather(m.source.Side, mark.Keys).Departure(m.target.Label())
		if err := m.source.write(ctx, departure, m.target.markFor(mark.ID, state.Left)); err != nil {
			return err
		}
	}
	end := state.Entry{Notes: []state.Note{{Result: "succeeded"}}}
	if m.hasArrived() {
		if err := m.target.write(ctx, end, nil); err != nil {
			return err
		}
	}
	return m.source.write(ctx, end, nil)
}
