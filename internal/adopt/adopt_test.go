package adopt_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

var errBroken = errors.New("broken")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStack(t *testing.T) *engine.Stack {
	store, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "state.db"))
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	identity, err := age.GenerateX25519Identity()
	must(t, err)
	keyring := &secrets.Keyring{Identities: identity.String()}
	return &engine.Stack{
		Project: "shop", Name: "dev", Store: store, Keyring: keyring,
		NewBox: func() (*secrets.Box, error) { return keyring.NewBox(nil) },
		Config: func() (value.Object, error) { return nil, nil },
	}
}

// source adds each of its entries to the draft.
type source struct {
	entries   []state.Entry
	codeError error
	undone    bool
}

func (s *source) Records(ctx context.Context, draft *adopt.Draft) ([]adopt.Import, error) {
	for _, entry := range s.entries {
		if err := draft.Add(ctx, entry); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (s *source) WriteCode(context.Context) error { return s.codeError }

func (s *source) Undo(context.Context) error {
	s.undone = true
	return nil
}

func record(key state.Key, name string) *state.Record {
	object := provider.Object{ID: name, Identity: name, Inputs: value.Object{"password": value.String("canary-" + name).Secret()}}
	return &state.Record{Key: key, URN: urn.New("dev", "shop", "", "toy:index:Thing", name), Kind: goal.Managed, Object: object}
}

func put(records ...*state.Record) state.Entry { return state.Entry{Put: records} }

type brokenProgram struct{}

func (brokenProgram) Run(context.Context, goal.Info, goal.Monitor) error { return errBroken }

func TestEachAdoptionIsOneSealedWrite(t *testing.T) {
	stack, writes := newStack(t), 0
	pipeline := adopt.Pipeline{Stack: stack, Command: "adopt toy", Stored: func() { writes++ }}
	for _, entries := range [][]state.Entry{{put(record(1, "a")), put(record(2, "b"))}, {put(record(3, "c"))}, nil} {
		_, err := pipeline.Run(t.Context(), &source{entries: entries})
		must(t, err)
	}
	stored, err := stack.Load(t.Context())
	must(t, err)
	if stored.Serial != 2 || writes != 2 {
		t.Errorf("got the serial %d after %d writes, want one for each adoption that found something", stored.Serial, writes)
	}
	if text, err := stored.Export(); err != nil || strings.Contains(string(text), "canary") {
		t.Errorf("the state is %s, %v", text, err)
	}
	opened, err := stored.Convert(stack.Keyring.Vault(stored.Envelope).Open)
	must(t, err)
	for key, want := range map[state.Key]string{1: "canary-a", 2: "canary-b", 3: "canary-c"} {
		if got := opened.Records[key].Object.Inputs["password"].Text(); got != want {
			t.Errorf("record %d: got %q, want %q", key, got, want)
		}
	}
	notes, err := stack.Store.History(t.Context(), stack.Name)
	must(t, err)
	runs := state.Runs(notes)
	if len(runs) != 2 || len(runs[0].Changes) != 2 || len(runs[1].Changes) != 1 || runs[1].Result != "succeeded" {
		t.Errorf("the history is %+v", runs)
	}
}

func TestAFailedAdoptionKeepsNothing(t *testing.T) {
	first := put(record(1, "a"))
	deletion := state.Entry{Open: []*state.Intent{{Key: 1, Op: state.Delete, RequestID: "1"}}}
	for name, tc := range map[string]struct {
		source     source
		program    goal.Program
		wantError  string
		wantUndone bool
	}{
		"an invalid state":    {source{entries: []state.Entry{first, put(record(2, "a"))}}, nil, "two records", false},
		"a change in a cloud": {source{entries: []state.Entry{first, deletion}}, nil, "only record what exists", false},
		"no code":             {source{entries: []state.Entry{first}, codeError: errBroken}, nil, "broken", true},
		"a failed trial":      {source{entries: []state.Entry{{}}}, brokenProgram{}, "broken", true},
	} {
		t.Run(name, func(t *testing.T) {
			pipeline := adopt.Pipeline{
				Stack: newStack(t), Trial: engine.Request{Mode: plan.Up, Program: tc.program},
				Stored: func() { t.Error("Stored was called") },
			}
			_, err := pipeline.Run(t.Context(), &tc.source)
			if err == nil || !strings.Contains(err.Error(), tc.wantError) || tc.source.undone != tc.wantUndone {
				t.Errorf("got %v and undone: %t, want %q and %t", err, tc.source.undone, tc.wantError, tc.wantUndone)
			}
			if _, err := pipeline.Stack.Load(t.Context()); !errors.Is(err, state.ErrNoStack) {
				t.Errorf("a stack was kept: %v", err)
			}
		})
	}
}
