// Package storetest is the conformance suite of state.Store. A store that passes it
// keeps what the engine relies on: atomic appends, consistent reads and exclusive
// locks. How a store meets damage to its own medium is for its own tests.
package storetest

import (
	"errors"
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Opener opens another handle on one place, as another process would.
type Opener func() (state.Store, error)

// Run runs the suite. Each call of fresh gives a place where nothing is stored yet.
func Run(t *testing.T, fresh func(*testing.T) Opener) {
	for name, test := range map[string]func(suite){
		"missing stack": missingStack, "random journal": randomJournal, "refused appends": refusedAppends,
		"broken invariant": brokenInvariant, "locks": locks, "several stacks": severalStacks,
		"concurrent readers": concurrentReaders, "concurrent first opens": concurrentFirstOpens,
		"raised serials": raisedSerials, "racing holders": racingHolders, "format 2": secondFormat,
	} {
		t.Run(name, func(t *testing.T) { test(suite{t, fresh(t)}) })
	}
}

// Record returns a managed resource of stack dev in project shop, named r<key>.
func Record(key state.Key, dependencies ...state.Key) *state.Record {
	name := fmt.Sprintf("r%d", key)
	return &state.Record{
		Key: key, URN: urn.New("dev", "shop", "", "test:things/v1:Thing", name), Kind: goal.Managed, Dependencies: dependencies,
		Object: provider.Object{ID: name, Identity: "things/" + name, Inputs: value.Object{"name": value.String(name)}},
	}
}

// First returns the entry that makes a stack with the given records.
func First(records ...*state.Record) state.Entry {
	return state.Entry{Meta: &state.Meta{Project: "shop", Seed: "seed", Envelope: "envelope"}, Put: records}
}

// Snapshot returns the state that the entries make.
func Snapshot(entries ...state.Entry) *state.Snapshot {
	s := state.NewSnapshot()
	for _, entry := range entries {
		s.Apply(entry)
	}
	return s
}

type suite struct {
	*testing.T
	opener Opener
}

func (s suite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) open() state.Store {
	s.Helper()
	store, err := s.opener()
	s.must(err)
	s.Cleanup(func() { s.must(store.Close()) })
	return store
}

func (s suite) lock(store state.Store, stack string) state.Writer {
	s.Helper()
	writer, err := store.TryLock(s.Context(), stack, state.NewHolder("up"))
	s.must(err)
	s.Cleanup(func() { _ = writer.Unlock() }) // the test may have unlocked it
	return writer
}

// expect fails unless the stack is exactly what the entries make.
func (s suite) expect(store state.Store, stack string, entries ...state.Entry) {
	s.Helper()
	loaded, err := store.Load(s.Context(), stack)
	s.must(err)
	got, err := loaded.Export()
	s.must(err)
	want, err := Snapshot(entries...).Export()
	s.must(err)
	if string(got) != string(want) {
		s.Fatalf("stack %s is\n%s\nwant\n%s", stack, got, want)
	}
	var notes []state.Note
	for _, entry := range entries {
		notes = append(notes, entry.Notes...)
	}
	history, err := store.History(s.Context(), stack)
	s.must(err)
	if fmt.Sprint(history) != fmt.Sprint(notes) {
		s.Fatalf("the history of %s is %v, want %v", stack, history, notes)
	}
}

func (s suite) expectStacks(store state.Store, want string) {
	s.Helper()
	names, err := store.Stacks(s.Context())
	s.must(err)
	if fmt.Sprint(names) != want {
		s.Fatalf("the stacks are %v, want %s", names, want)
	}
}

func (s suite) expectMissing(store state.Store, stack string) {
	s.Helper()
	if _, err := store.Load(s.Context(), stack); !errors.Is(err, state.ErrNoStack) {
		s.Fatalf("loading %s: got %v, want ErrNoStack", stack, err)
	}
}
