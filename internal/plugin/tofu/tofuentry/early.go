package tofuentry

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/plugin/tofu"
)

// early holds a plugin that was started ahead, for the first provider that is opened.
type early struct {
	mu      sync.Mutex
	asked   bool
	started *tofu.Started
	err     error
}

// fill does nothing if a provider has been opened already, as one is for the reads of a stack that has resources.
func (e *early) fill(start func() (*tofu.Started, error)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.asked {
		e.started, e.err = start()
	}
}

// take waits for a start that is under way, and returns its outcome once. Otherwise it returns nil and nil.
func (e *early) take() (*tofu.Started, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	started, err := e.started, e.err
	e.asked, e.started, e.err = true, nil, nil
	return started, err
}
