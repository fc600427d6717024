package purlintest

import (
	"context"
	"errors"
	"sync"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// listings keep each stack's resources between runs, so that a test which asks for them one by one reads state once.
type listings struct {
	mu     sync.Mutex
	byName map[string]*plan.Index[auto.Resource]
	// stopped is set once the test has an auto.Stack, whose runs go unseen.
	stopped bool
}

func (l *listings) of(stack auto.Stack) (*plan.Index[auto.Resource], error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if known := l.byName[stack.Name]; known != nil && !l.stopped {
		return known, nil
	}
	all, err := stack.Resources(context.Background())
	if err != nil && !errors.Is(err, auto.ErrNoStack) {
		return nil, err
	}
	if l.byName == nil {
		l.byName = map[string]*plan.Index[auto.Resource]{}
	}
	l.byName[stack.Name] = plan.NewIndex(all, func(r auto.Resource) urn.URN { return urn.URN(r.URN) })
	return l.byName[stack.Name], nil
}

func (l *listings) forget(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.byName, name)
}

func (l *listings) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.stopped = true
}
