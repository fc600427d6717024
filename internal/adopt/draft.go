package adopt

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
)

// Draft is a copy of a stack whose state is in memory only.
type Draft struct {
	// Stack runs and edits the draft as if it were the real stack, but cannot change a cloud.
	Stack *engine.Stack

	original *state.Snapshot
	store    *draftStore
}

// newDraft starts from the stored state, or from a new one if the stack may be made.
func newDraft(ctx context.Context, stack *engine.Stack) (*Draft, error) {
	original, err := stack.Load(ctx)
	_, refused := errors.AsType[*engine.RefusedError](err)
	if errors.Is(err, state.ErrNoStack) && !refused {
		original, err = state.NewSnapshot(), nil
		original.Meta = *state.NewMeta(stack.Project)
	}
	if err != nil {
		return nil, err
	}
	store := &draftStore{Store: stack.Store, stack: stack.Name, snapshot: original.Clone()}
	copied := *stack
	copied.Store = store
	// These two look after the real state.
	copied.Admit, copied.BeforeApply = nil, nil
	// An adoption changes no cloud, and what breaks a rule can be mended only once it is managed.
	copied.Policies = nil
	copied.Packages = adopting(stack.Packages)
	copied.Events = func(event engine.Event) {
		isStep := event.Type == engine.Started || event.Type == engine.Done // a chart's record, which would look like a write
		if !isStep && stack.Events != nil {
			stack.Events(event)
		}
	}
	return &Draft{Stack: &copied, original: original, store: store}, nil
}

// State returns the draft as it is now.
func (d *Draft) State() *state.Snapshot { return d.store.state() }

// Add applies an entry, unless that would leave the state invalid. Its secrets may be in
// clear: they are sealed at the write, so an adoption that is refused makes no key.
func (d *Draft) Add(ctx context.Context, entry state.Entry) error {
	next := d.State()
	next.Apply(entry)
	if err := next.Check(); err != nil {
		return err
	}
	return d.store.Append(ctx, entry)
}

func (d *Draft) changed() bool { return d.State().Serial != d.original.Serial }

var errOnlyRecords = errors.New("an adoption may only record what exists; this is a bug in Purlin")

// draftStore keeps one stack in memory, and is its own Writer. It reads other stacks, whose
// outputs the program may use, from the real store.
type draftStore struct {
	state.Store
	stack string

	mu       sync.Mutex
	snapshot *state.Snapshot
}

func (d *draftStore) state() *state.Snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.snapshot.Clone()
}

func (d *draftStore) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	if stack != d.stack {
		return d.Store.Load(ctx, stack)
	}
	return d.state(), nil
}

// TryLock needs no lock of its own, since the pipeline holds the real one.
func (d *draftStore) TryLock(_ context.Context, stack string, _ state.Holder) (state.Writer, error) {
	if stack != d.stack {
		return nil, errOnlyRecords
	}
	return d, nil
}

// Append refuses intents. The engine stores one before each change to a cloud, and makes no
// change whose intent was refused. The exception is what a chart keeps in state alone.
func (d *draftStore) Append(_ context.Context, entries ...state.Entry) error {
	for _, entry := range entries {
		if slices.ContainsFunc(entry.Open, func(intent *state.Intent) bool { return !isChartsOwn(intent) }) {
			return errOnlyRecords
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, entry := range entries {
		d.snapshot.Apply(entry)
	}
	return nil
}

// isChartsOwn reports whether an intent is for the first record of a chart's release or hooks.
// That makes no call unless a hook is due, which the plan shows, so that the trial fails first.
func isChartsOwn(intent *state.Intent) bool {
	return intent.Op == state.Create && IsChartRecord(intent.Goal.URN.Type())
}

// IsChartRecord reports whether a type is one in which a chart keeps its own state.
func IsChartRecord(token string) bool {
	return token == goal.ChartRelease || token == "kubernetes:helm:Hooks"
}

func (*draftStore) Drop(context.Context) error { return errOnlyRecords }

func (*draftStore) Unlock() error { return nil }
