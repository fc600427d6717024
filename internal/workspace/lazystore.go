package workspace

import (
	"context"
	"sync"

	"github.com/purlin-iac/purlin/internal/state"
)

// lazyStore opens a store when it is first used, so a command that needs no state
// needs no server, credentials or file.
type lazyStore struct {
	open func(context.Context) (state.Store, error)
	// absent, if set, reports that there is no store yet. Reading then makes none.
	absent func() bool
	mu     sync.Mutex
	store  state.Store
}

func useStore[T any](ctx context.Context, l *lazyStore, work func(state.Store) (T, error)) (result T, err error) {
	store, err := l.opened(ctx)
	if err != nil {
		return result, err
	}
	return work(store)
}

func (l *lazyStore) opened(ctx context.Context) (state.Store, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		store, err := l.open(ctx)
		if err != nil {
			return nil, err
		}
		l.store = store
	}
	return l.store, nil
}

func (l *lazyStore) isAbsent() bool { return l.absent != nil && l.absent() }

func (l *lazyStore) Stacks(ctx context.Context) ([]string, error) {
	if l.isAbsent() {
		return nil, nil
	}
	return useStore(ctx, l, func(s state.Store) ([]string, error) { return s.Stacks(ctx) })
}

func (l *lazyStore) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	if l.isAbsent() {
		return nil, state.ErrNoStack
	}
	return useStore(ctx, l, func(s state.Store) (*state.Snapshot, error) { return s.Load(ctx, stack) })
}

func (l *lazyStore) History(ctx context.Context, stack string) ([]state.Note, error) {
	return useStore(ctx, l, func(s state.Store) ([]state.Note, error) { return s.History(ctx, stack) })
}

func (l *lazyStore) TryLock(ctx context.Context, stack string, holder state.Holder) (state.Writer, error) {
	return useStore(ctx, l, func(s state.Store) (state.Writer, error) { return s.TryLock(ctx, stack, holder) })
}

func (l *lazyStore) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.store == nil {
		return nil
	}
	return l.store.Close()
}
