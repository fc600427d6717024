package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/postgres"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const movedSecret = "hunter2-of-the-move"

func succeed(t *testing.T, err error) {
	t.Helper()
	expectError(t, err, "")
}

// mirrored is a real store whose intents the fake cloud gets to see.
type mirrored struct {
	state.Store
	state.Writer
	world *world
}

func (m mirrored) TryLock(ctx context.Context, stack string, holder state.Holder) (_ state.Writer, err error) {
	m.Writer, err = m.Store.TryLock(ctx, stack, holder)
	return m, err
}

func (m mirrored) Append(ctx context.Context, entries ...state.Entry) error {
	return errors.Join(m.Writer.Append(ctx, entries...), store{world: m.world, unchecked: true}.Append(ctx, entries...))
}

// pair is two stacks of two projects on one cloud, each with its own key.
type pair struct {
	*testing.T
	world    *world
	from, to *engine.Stack
}

type storeOpener func(t *testing.T, project string) (state.Store, error)

func openFile(t *testing.T, _ string) (state.Store, error) {
	return sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "state.db"))
}

// newPair gives the source a component with a secret child, an explicit provider and two things beside them.
func newPair(t *testing.T, open storeOpener, stack string) pair {
	p := pair{T: t, world: newWorld(moment{})}
	made := func(project string) *engine.Stack {
		kept, err := open(t, project)
		succeed(t, err)
		t.Cleanup(func() { _ = kept.Close() })
		st := p.world.stack(4)
		st.Project, st.Name, st.Store, st.Keyring = project, stack, mirrored{Store: kept, world: p.world}, newKeyring(t)
		st.NewBox = func() (*secrets.Box, error) { return st.Keyring.NewBox(nil) }
		return st
	}
	p.from, p.to = made("shop"), made("data")
	succeed(t, p.up(p.from, slices.Concat(staying(p.from), moving(p.from))))
	return p
}

func newKeyring(t *testing.T) *secrets.Keyring {
	identity, err := age.GenerateX25519Identity()
	succeed(t, err)
	return &secrets.Keyring{Identities: identity.String()}
}

func urnIn(st *engine.Stack, parent urn.URN, token, name string) urn.URN {
	return urn.New(st.Name, st.Project, parent, token, name)
}

func thingIn(st *engine.Stack, name string) declaration {
	return declaration{Goal: goal.Goal{URN: urnIn(st, "", thingType, name), Kind: goal.Managed}}
}

func staying(st *engine.Stack) script { return script{thingIn(st, "web")} }

func moving(st *engine.Stack) script {
	group, east := urnIn(st, "", "app:index:Group", "db"), urnIn(st, "", goal.ProviderType+"fake", "east")
	return script{
		{Goal: goal.Goal{URN: east, Kind: goal.Provider, Inputs: value.Object{"zone": value.String("e")}}},
		{Goal: goal.Goal{URN: group, Kind: goal.Component}},
		{Goal: goal.Goal{URN: urnIn(st, group, thingType, "main"), Kind: goal.Managed, Parent: group,
			Inputs: value.Object{"password": value.String(movedSecret).Secret()}}},
		{Goal: goal.Goal{URN: urnIn(st, group, thingType, "replica"), Kind: goal.Managed, Parent: group, Provider: east}},
	}
}

func (p pair) up(st *engine.Stack, program script) error {
	_, err := st.Apply(p.Context(), engine.Request{Mode: plan.Up, Program: program})
	return err
}

func (p pair) run(st *engine.Stack, mode plan.Mode) error {
	_, err := st.Apply(p.Context(), engine.Request{Mode: mode})
	return err
}

func (p pair) move(from, to *engine.Stack, patterns ...string) (report *transfer.Report, err error) {
	err = engine.Transfer{
		From: from, To: to,
		Choose: func(s *state.Snapshot) (keys []state.Key, _ error) {
			for _, r := range s.Sorted() {
				if slices.ContainsFunc(patterns, func(pattern string) bool { return plan.Matches(pattern, r.URN) }) {
					keys = append(keys, r.Key)
				}
			}
			return keys, nil
		},
		Approve: func(planned *transfer.Report) error {
			report = planned
			return nil
		},
	}.Run(p.Context())
	return report, err
}

func (p pair) mustMove(patterns ...string) *transfer.Report {
	p.Helper()
	report, err := p.move(p.from, p.to, patterns...)
	succeed(p.T, err)
	return report
}

// exported is empty for a stack that does not exist.
func (p pair) exported(st *engine.Stack) string {
	stored, err := st.Store.Load(p.Context(), st.Name)
	if errors.Is(err, state.ErrNoStack) {
		return ""
	}
	succeed(p.T, err)
	data, err := stored.Export()
	succeed(p.T, err)
	return string(data)
}

// expectSettled applies the programs as they should be after the move, which must call for nothing.
func (p pair) expectSettled() {
	p.Helper()
	p.world.calls = nil
	succeed(p.T, p.up(p.from, staying(p.from)))
	succeed(p.T, p.up(p.to, moving(p.to)))
	if len(p.world.calls) > 0 || len(p.world.things) != 3 {
		p.Fatalf("the cloud got %v, and has %d things", p.world.calls, len(p.world.things))
	}
	for _, trace := range []string{"arrivedFrom", "departed", "transfer", movedSecret} {
		if strings.Contains(p.exported(p.from)+p.exported(p.to), trace) {
			p.Errorf("a state holds %q", trace)
		}
	}
}

func TestATransferCutShortAtEachWrite(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) storeOpener{
		"SQLite": func(*testing.T) storeOpener { return openFile },
		"PostgreSQL": func(t *testing.T) storeOpener {
			url := postgrestest.Start(t).URL()
			return func(t *testing.T, project string) (state.Store, error) {
				return postgres.Open(t.Context(), url, project)
			}
		},
		"GCS": func(t *testing.T) storeOpener {
			server := gcstest.Start(t, gcstest.Options{})
			return func(t *testing.T, project string) (state.Store, error) {
				options := gcs.Options{URL: "gs://" + gcstest.Bucket + "/moves", Project: project, Client: new(http.Client), Endpoint: server.URL()}
				return gcs.Open(t.Context(), options)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			open := start(t)
			const writes = 6 // the first makes the target
			for landed := range writes + 1 {
				cutTransfer(newPair(t, open, fmt.Sprint("cut", landed)), landed, landed > 1 && landed < writes)
			}
		})
	}
}

func cutTransfer(p pair, landed int, unfinished bool) {
	count := 0
	cut := func(write func(state.Entry) error, entry state.Entry) error {
		if count++; count <= landed {
			if err := write(entry); err != nil || count < landed {
				return err
			}
		}
		return errors.New("no reply")
	}
	_, err := p.move(meddle(p.from, cut), meddle(p.to, cut), "db")
	expectError(p.T, err, "no reply")
	var frozen []*engine.Stack
	if unfinished {
		frozen = append(frozen, p.from)
	}
	if landed == 3 || landed == 4 {
		frozen = append(frozen, p.to)
	}
	for _, st := range frozen {
		_, previewErr := st.Preview(p.Context(), engine.Request{Mode: plan.Up, Program: staying(st)})
		_, oppositeErr := p.move(p.to, p.from, "db")
		for _, err := range []error{p.up(st, staying(st)), p.up(st, moving(st)), p.run(st, plan.Destroy), previewErr, oppositeErr} {
			expectError(p.T, err, "has not finished")
		}
	}
	p.mustMove("db")
	for st, want := range map[*engine.Stack]int{p.from: 0, p.to: 1} {
		stored, history := contents(p.T, st)
		got := len(slices.DeleteFunc(stored.Sorted(), func(r *state.Record) bool { return r.URN.Name() != "main" }))
		if got != want || strings.Count(history, "state mv") != 1 || !strings.Contains(history, "state mv succeeded") {
			p.Fatalf("after %d writes, %s has %d records of the resource, and the history %s", landed, st.Project, got, history)
		}
	}
	p.expectSettled()
}

func TestMistakesAfterATransfer(t *testing.T) {
	t.Parallel()
	p := newPair(t, openFile, "dev")
	p.mustMove("db")
	p.world.calls, p.world.zone = nil, "b" // the target must have taken the source's default
	renamed := moving(p.from)
	renamed[2].URN, renamed[2].Aliases = urnIn(p.from, renamed[1].URN, thingType, "primary"), []urn.URN{renamed[2].URN}
	elsewhere := *p.to
	elsewhere.Config = func() (value.Object, error) { return value.Object{"fake:zone": value.String("z")}, nil }
	expectError(t, p.up(p.from, moving(p.from)), "it was moved to stack data/dev")
	expectError(t, p.up(p.from, renamed[:3]), "it was moved to stack data/dev")
	expectError(t, p.up(p.to, staying(p.to)), "does not declare it yet")
	expectError(t, p.up(&elsewhere, moving(p.to)), "the plan would replace it")

	// A run that covers a part shows nothing of the rest.
	only := engine.Request{Mode: plan.Up, Program: slices.Concat(staying(p.from), moving(p.from))}
	only.Selection.Targets = []string{"web"}
	_, err := p.from.Apply(t.Context(), only)
	succeed(t, err)
	expectError(t, p.up(p.from, moving(p.from)), "it was moved to stack data/dev")

	things := p.world.things
	p.world.things = map[string]thing{}
	expectError(t, p.up(p.to, moving(p.to)), "this stack does not find it")
	expectError(t, p.run(p.to, plan.Refresh), "this stack does not find it")
	p.world.things = things
	if len(p.world.calls) > 0 {
		t.Fatalf("the cloud got %v", p.world.calls)
	}
	p.expectSettled()

	_, err = p.move(p.to, p.from, "db")
	succeed(t, err)
	p.mustMove("db")
	succeed(t, p.run(p.to, plan.Destroy))
	if len(p.world.things) != 1 {
		t.Errorf("the cloud has %v, want the one that stayed", p.world.things)
	}
}

func TestATransferReportsWhatCrosses(t *testing.T) {
	t.Parallel()
	p := newPair(t, openFile, "dev")
	program := slices.Concat(moving(p.from), staying(p.from))
	program[3].Dependencies, program[4].Dependencies = []urn.URN{program[2].URN}, []urn.URN{program[3].URN}
	succeed(t, p.up(p.from, program))
	report := p.mustMove("replica")
	replica := thingIn(p.to, "replica").URN // its parent has stayed
	want := []transfer.Crossing{{Resource: replica, DependsOn: program[2].URN}, {Resource: program[4].URN, DependsOn: replica}}
	if len(report.Crossings) != 2 || !slices.Contains(report.Crossings, want[0]) || !slices.Contains(report.Crossings, want[1]) {
		t.Errorf("the crossings are %v, want %v", report.Crossings, want)
	}
	if len(report.Resources) != 2 || !report.Resources[0].Copied || report.Resources[1].To != replica {
		t.Errorf("the resources are %+v", report.Resources)
	}
}

func TestARefusedTransferWritesNothing(t *testing.T) {
	t.Parallel()
	change := func(p pair, st *engine.Stack, entry func(*state.Snapshot) state.Entry) {
		succeed(p.T, st.Edit(p.Context(), "test", true, func(e *engine.Editor) error { return e.Commit(entry(e.State())) }))
	}
	mainOf := func(p pair) *state.Record {
		stored, _ := contents(p.T, p.from)
		return new(*stored.Current()[moving(p.from)[2].URN])
	}
	put := func(r *state.Record) func(*state.Snapshot) state.Entry {
		return func(*state.Snapshot) state.Entry { return state.Entry{Put: []*state.Record{r}} }
	}
	intent := func(s *state.Snapshot) state.Entry {
		made := &state.Record{Key: 99, Kind: goal.Managed, URN: thingURN("late")}
		return state.Entry{Open: []*state.Intent{{Key: 99, Op: state.Create, Goal: made}}}
	}
	endpoint := func(name string) func(*state.Snapshot) state.Entry {
		return func(s *state.Snapshot) state.Entry {
			s.Endpoints = map[string]string{"fake": name}
			return state.Entry{Meta: &s.Meta}
		}
	}
	for want, arrange := range map[string]func(pair){
		"has a resource of that type and name": func(p pair) { succeed(p.T, p.up(p.to, moving(p.to))) },
		"a provider of that name with other settings": func(p pair) {
			program := moving(p.to)[:1]
			program[0].Inputs["zone"] = value.String("w")
			succeed(p.T, p.up(p.to, program))
		},
		`already, as things/v1:Thing "other"`: func(p pair) {
			object := provider.Object{Identity: mainOf(p).Object.Identity}
			change(p, p.to, put(&state.Record{Key: 1, Kind: goal.Managed, URN: thingIn(p.to, "other").URN, Object: object}))
		},
		"run of stack shop/dev did not finish": func(p pair) { change(p, p.from, intent) },
		"run of stack data/dev did not finish": func(p pair) { change(p, p.to, intent) },
		"its replacement has not finished": func(p pair) {
			old := mainOf(p)
			old.Doomed = true
			change(p, p.from, put(old))
		},
		"stack shop/dev: cannot decrypt": func(p pair) { p.from.Keyring = newKeyring(p.T) },
		"stack data/dev: cannot decrypt": func(p pair) {
			program := staying(p.to)
			program[0].Inputs = value.Object{"password": value.String("theirs").Secret()}
			succeed(p.T, p.up(p.to, program))
			p.to.Keyring = newKeyring(p.T)
		},
		"stack data/dev lives on there": func(p pair) {
			change(p, p.from, endpoint("here"))
			change(p, p.to, endpoint("there"))
		},
		"it is on another server": func(p pair) {
			succeed(p.T, p.up(p.to, staying(p.to)))
			pkg := p.world.pkg()
			pkg.Apart = func(a, b provider.Object) bool { return a.ID != b.ID }
			p.from.Packages = only(pkg)
		},
		"in stack shop/dev already": func(p pair) { *p.to = *p.from },
	} {
		t.Run(want, func(t *testing.T) {
			p := newPair(t, openFile, "dev")
			arrange(p)
			before := p.exported(p.from) + p.exported(p.to)
			report, err := p.move(p.from, p.to, "db")
			expectError(t, err, want)
			if report != nil || p.exported(p.from)+p.exported(p.to) != before {
				t.Error("it asked, or changed a state")
			}
		})
	}
}

// rendezvous is a store whose lock, once taken, waits a little for the other move to take one too.
type rendezvous struct {
	state.Store
	meet chan struct{}
}

func (r rendezvous) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	writer, err := r.Store.TryLock(ctx, stack, holder)
	select {
	case r.meet <- struct{}{}:
	case <-r.meet:
	case <-time.After(50 * time.Millisecond):
	}
	return writer, err
}

func TestOppositeTransfersTakeTurns(t *testing.T) {
	t.Parallel()
	p := newPair(t, openFile, "dev")
	succeed(t, p.up(p.to, script{thingIn(p.to, "cache")}))
	meet := make(chan struct{})
	for _, st := range []*engine.Stack{p.from, p.to} {
		st.Store, st.LockTimeout = rendezvous{st.Store, meet}, time.Minute
	}
	var both sync.WaitGroup
	var there, back error
	both.Go(func() { _, there = p.move(p.from, p.to, "db") })
	both.Go(func() { _, back = p.move(p.to, p.from, "cache") })
	both.Wait()
	succeed(t, errors.Join(there, back))
	succeed(t, p.up(p.from, append(staying(p.from), thingIn(p.from, "cache"))))
	succeed(t, p.up(p.to, moving(p.to)))
	if len(p.world.things) != 4 {
		t.Errorf("the cloud has %v", p.world.things)
	}
}
