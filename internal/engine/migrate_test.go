package engine_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
)

func inFile(t *testing.T) *engine.Stack {
	file, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "state.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return &engine.Stack{Project: "p", Name: "dev", Store: file, Keyring: new(secrets.Keyring)}
}

// grow adds a record, an open intent and a run to the stack.
func grow(t *testing.T, st *engine.Stack) {
	t.Helper()
	err := st.Edit(t.Context(), "up", true, func(e *engine.Editor) error {
		record := func(key state.Key) *state.Record {
			return &state.Record{Key: key, Kind: goal.Managed, URN: urn.New("dev", "p", "", "g:a/v1:T", fmt.Sprint(key))}
		}
		key := e.State().LastKey() + 1
		return e.Commit(state.Entry{Put: []*state.Record{record(key)},
			Open: []*state.Intent{{Key: key + 1, Op: state.Create, Goal: record(key + 1)}}})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func migrate(t *testing.T, from, to *engine.Stack) error {
	_, err := from.Migrate(t.Context(), engine.Migration{Store: to.Store, From: "HERE", To: "THERE"})
	return err
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want %q", err, text)
	}
}

func contents(t *testing.T, st *engine.Stack) (snapshot *state.Snapshot, commands string) {
	t.Helper()
	snapshot, err := st.Load(t.Context())
	notes, historyErr := st.Store.History(t.Context(), st.Name)
	expectError(t, errors.Join(err, historyErr), "")
	for _, run := range state.Runs(notes) {
		commands += run.Command + " " + run.Result + "; "
	}
	return snapshot, commands
}

// meddling is a store whose appends go through a function.
type meddling struct {
	state.Store
	state.Writer
	append func(write func(state.Entry) error, entry state.Entry) error
}

func (m meddling) TryLock(ctx context.Context, stack string, holder state.Holder) (_ state.Writer, err error) {
	m.Writer, err = m.Store.TryLock(ctx, stack, holder)
	return m, err
}

func (m meddling) Append(ctx context.Context, entries ...state.Entry) error {
	return m.append(func(e state.Entry) error { return m.Writer.Append(ctx, e) }, entries[0])
}

func meddle(st *engine.Stack, with func(func(state.Entry) error, state.Entry) error) *engine.Stack {
	changed := *st
	changed.Store = meddling{Store: st.Store, append: with}
	return &changed
}

func TestAMoveCutShortLeavesOneStackAndIsFinished(t *testing.T) {
	const writes = 3
	for landed := range writes + 1 {
		here, there := inFile(t), inFile(t)
		grow(t, here)
		want, history := contents(t, here)
		count := 0
		cut := func(write func(state.Entry) error, entry state.Entry) error {
			if count++; count <= landed {
				if err := write(entry); err != nil || count < landed {
					return err
				}
			}
			return errors.New("no reply")
		}
		expectError(t, migrate(t, meddle(here, cut), meddle(there, cut)), "no reply")
		_, errHere := here.Load(t.Context())
		_, errThere := there.Load(t.Context())
		expectError(t, errHere, []string{"", "", "moved to THERE", "moved to THERE"}[landed])
		expectError(t, errThere, []string{"does not exist", "from HERE has not finished", "from HERE has not finished", ""}[landed])
		if errHere == nil { // the team goes on working
			grow(t, here)
			want, history = contents(t, here)
		}

		expectError(t, migrate(t, here, there), "")
		got, gotHistory := contents(t, there)
		if diff := cmp.Diff(want, got); diff != "" || gotHistory != history+"stack migrate succeeded; " {
			t.Errorf("after %d writes: the history is %q\n%s", landed, gotHistory, diff)
		}
		_, err := here.Apply(t.Context(), engine.Request{Mode: plan.Destroy})
		expectError(t, err, "moved to THERE")
	}
}

func TestMovingBack(t *testing.T) {
	here, there := inFile(t), inFile(t)
	grow(t, here)
	expectError(t, migrate(t, here, there), "")
	expectError(t, migrate(t, here, inFile(t)), "moved to THERE")
	grow(t, there)
	expectError(t, there.Edit(t.Context(), "state rm", false, func(e *engine.Editor) error {
		return e.Commit(state.Entry{Remove: []state.Key{1}, Close: []state.Key{2}})
	}), "")
	want, history := contents(t, there)
	expectError(t, migrate(t, there, here), "")
	got, gotHistory := contents(t, here)
	if diff := cmp.Diff(want, got); diff != "" || gotHistory != history+"stack migrate succeeded; " {
		t.Errorf("the history is %q\n%s", gotHistory, diff)
	}
}

func TestWhatAMoveRefuses(t *testing.T) {
	for want, target := range map[string]func(here, there *engine.Stack) *engine.Stack{
		"same store":            func(here, _ *engine.Stack) *engine.Stack { return here },
		"has a different stack": func(_, there *engine.Stack) *engine.Stack { grow(t, there); return there },
		`different stack named "`: func(_, there *engine.Stack) *engine.Stack {
			grow(t, there)
			_ = migrate(t, there, inFile(t))
			return there
		},
		"is locked by": func(_, there *engine.Stack) *engine.Stack {
			writer, _ := there.Lock(t.Context(), "up", nil)
			t.Cleanup(func() { _ = writer.Unlock() })
			return there
		},
		"does not read back": func(_, there *engine.Stack) *engine.Stack {
			return meddle(there, func(write func(state.Entry) error, entry state.Entry) error { entry.Open = nil; return write(entry) })
		},
	} {
		here := inFile(t)
		grow(t, here)
		before, _ := contents(t, here)
		expectError(t, migrate(t, here, target(here, inFile(t))), want)
		if after, _ := contents(t, here); after.Serial != before.Serial {
			t.Errorf("%s: the source was written", want)
		}
	}
}

func TestAFirstPreviewNeitherWaitsNorNeedsToWrite(t *testing.T) {
	locked, refusing := inFile(t), meddle(inFile(t), func(func(state.Entry) error, state.Entry) error { return state.ErrReadOnly })
	writer, err := locked.Lock(t.Context(), "up", nil)
	expectError(t, err, "")
	t.Cleanup(func() { _ = writer.Unlock() })
	locked.LockTimeout = time.Hour
	for st, unmade := range map[*engine.Stack]bool{inFile(t): false, locked: true, refusing: true} {
		p, err := st.Preview(t.Context(), engine.Request{Mode: plan.Destroy})
		expectError(t, err, "")
		if _, err := st.Load(t.Context()); p.Unmade != unmade || p.Seed == "" || errors.Is(err, state.ErrNoStack) != unmade {
			t.Errorf("want unmade to be %v; the plan is %+v, and loading gives %v", unmade, p, err)
		}
	}
}

// queue is a store whose lock is held by each of some users in turn.
type queue struct {
	state.Store
	users []string
}

func (q *queue) TryLock(_ context.Context, stack string, _ state.Holder) (state.Writer, error) {
	if len(q.users) == 0 {
		return nil, errors.New("free")
	}
	held := &state.LockedError{Stack: stack, Holder: state.Holder{User: q.users[0]}}
	q.users = q.users[1:]
	return nil, held
}

func TestAWaiterNamesEachHolderOnce(t *testing.T) {
	var told []string
	st := engine.Stack{Name: "dev", Store: &queue{users: []string{"ci", "ci", "", "ops"}}, LockTimeout: time.Hour,
		Events: func(e engine.Event) { told = append(told, strings.Fields(e.Text)[5]) }}
	_, err := st.Lock(t.Context(), "up", nil)
	if expectError(t, err, "free"); fmt.Sprint(told) != "[ci ops]" {
		t.Errorf("told of %v", told)
	}
}
