package engine

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

const migrateCommand = "stack migrate"

// Migration is a move of a stack from its own store to another.
type Migration struct {
	Store state.Store
	// From and To name the two stores for people, without passwords.
	From, To string
}

// side is a stack as one store has it. Its snapshot is nil if the store has none.
type side struct {
	*state.Snapshot
	notes []state.Note
}

func readSide(ctx context.Context, store state.Store, stack string) (s side, err error) {
	s.Snapshot, err = store.Load(ctx, stack)
	if errors.Is(err, state.ErrNoStack) {
		return side{}, nil
	}
	if err == nil {
		s.notes, err = store.History(ctx, stack)
	}
	return s, err
}

// migrating is one run of Migrate.
type migrating struct {
	Migration
	stack          *Stack
	source, target side
}

// Migrate moves the stack to another store, and returns the state that it has there.
// It takes three writes: the copy, marked as arriving; a mark on the source that it has
// left; and the end of the first mark. So wherever it is cut short, no more than one
// side can be used, and running it again finishes the move.
func (st *Stack) Migrate(ctx context.Context, to Migration) (moved *state.Snapshot, err error) {
	m := &migrating{Migration: to, stack: st}
	sourceWriter, err := st.Lock(ctx, migrateCommand, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, sourceWriter.Unlock()) }()
	if err := m.readSource(ctx); err != nil {
		return nil, err
	}
	// Were the two stores one, the second lock would wait for the first.
	if err := m.readTarget(ctx); err != nil {
		return nil, err
	}
	there := *st
	there.Store, there.Admit = to.Store, nil
	targetWriter, err := there.Lock(ctx, migrateCommand, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, targetWriter.Unlock()) }()
	if err := m.readTarget(ctx); err != nil {
		return nil, err
	}
	if err := m.move(ctx, sourceWriter, targetWriter); err != nil {
		return nil, fmt.Errorf("the move did not finish, and nothing is lost; running it again takes it up: %w", err)
	}
	return there.Load(ctx)
}

func (m *migrating) readSource(ctx context.Context) (err error) {
	m.source, err = readSide(ctx, m.stack.Store, m.stack.Name)
	if err != nil {
		return err
	}
	if m.source.Snapshot == nil || !m.source.HasLeft() {
		_, err = m.stack.Load(ctx) // for its refusals
	}
	return err
}

// readTarget fails unless the move may write over what the target has.
func (m *migrating) readTarget(ctx context.Context) (err error) {
	name := m.stack.Name
	m.target, err = readSide(ctx, m.Store, name)
	if err != nil {
		return err
	}
	source, target := m.source, m.target
	switch {
	case source.HasLeft() && target.Snapshot != nil && target.Migration == nil && target.Seed == source.Seed:
		return nil // it is done already
	case source.HasLeft() && (target.Snapshot == nil || !target.IsArriving() || target.Migration.ID != source.Migration.ID):
		return source.CheckHere(name)
	case source.HasLeft(), target.Snapshot == nil:
		return nil
	case target.Migration == nil && target.Seed == source.Seed:
		return &diag.Error{
			Cause: fmt.Errorf("%s has stack %q already, so it is this same store or a copy of it; nothing was changed", m.To, name),
			Next:  "give another store",
		}
	case !target.givesWayTo(source):
		return &diag.Error{
			Cause: fmt.Errorf("%s has a different stack named %q; nothing was changed", m.To, name),
			Next:  "give another store, or remove that stack there with `purlin stack rm`",
		}
	}
	return nil
}

// givesWayTo reports whether s holds nothing that source lacks: it is only the seed
// that a preview wrote, or what an earlier move of the same stack left.
func (s side) givesWayTo(source side) bool {
	if s.Project != source.Project || len(s.notes) > len(source.notes) || !sameJSON(s.notes, source.notes[:len(s.notes)]) {
		return false
	}
	if s.Migration == nil {
		return len(s.notes) == 0 && s.IsEmpty()
	}
	return s.Seed == source.Seed || len(s.notes) > 0 // an import changes the seed, and keeps the history
}

func (m *migrating) move(ctx context.Context, sourceWriter, targetWriter state.Writer) error {
	if m.source.HasLeft() && m.target.Migration == nil {
		return nil
	}
	if !m.source.HasLeft() {
		id := rand.Text()
		entry := m.source.AsEntry().Over(m.target.Snapshot)
		entry.Meta.Migration, entry.Notes = &state.Migration{ID: id, From: m.From}, m.source.notes[len(m.target.notes):]
		entry.Serial = m.source.Serial - 1 // the last write makes it the source's own
		if err := m.writeTarget(ctx, targetWriter, entry); err != nil {
			return err
		}
		if err := m.leave(ctx, sourceWriter, id); err != nil {
			return err
		}
	}
	meta := m.source.Meta
	meta.Migration = nil
	return m.writeTarget(ctx, targetWriter, state.Entry{Meta: &meta, Notes: m.source.notes[min(len(m.target.notes), len(m.source.notes)):]})
}

// leave marks the source. Its records stay, in case the new store is lost.
func (m *migrating) leave(ctx context.Context, writer state.Writer, id string) error {
	meta, holder := m.source.Meta, state.NewHolder(migrateCommand)
	meta.Migration = &state.Migration{ID: id, To: m.To}
	entry := state.Entry{Meta: &meta, Notes: []state.Note{{Time: holder.Since, Start: &holder}, {Time: holder.Since, Result: "succeeded"}}}
	m.source.Apply(entry)
	m.source.notes = append(m.source.notes, entry.Notes...)
	return writer.Append(ctx, entry)
}

// writeTarget appends an entry, and checks that the target then reads as the source does.
func (m *migrating) writeTarget(ctx context.Context, writer state.Writer, entry state.Entry) (err error) {
	want, got := m.source.Clone(), m.target.Snapshot
	want.Migration, want.Serial = entry.Meta.Migration, entry.After(0)
	if got != nil {
		want.Serial = entry.After(got.Serial)
	}
	if err := writer.Append(ctx, entry); err != nil {
		return err
	}
	m.target, err = readSide(ctx, m.Store, m.stack.Name)
	if err != nil {
		return err
	}
	got = m.target.Snapshot
	if got == nil || got.Serial != want.Serial ||
		!sameJSON([]state.Entry{got.AsEntry()}, []state.Entry{want.AsEntry()}) || !sameJSON(m.target.notes, m.source.notes) {
		return fmt.Errorf("the copy in %s does not read back as it was written", m.To)
	}
	return nil
}

// sameJSON compares items as a store keeps them.
func sameJSON[T any](a, b []T) bool {
	return slices.EqualFunc(a, b, func(x, y T) bool {
		first, errFirst := json.Marshal(x)
		second, errSecond := json.Marshal(y)
		return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
	})
}
