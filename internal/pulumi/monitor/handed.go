package monitor

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// handed stands before the engine, and remembers each secret that has passed to or from the program.
// SDKs send the arguments of some functions with no marks, and those are put back by the secrets' text.
type handed struct {
	goal.Monitor

	mu sync.Mutex
	// unread holds what the trail has yet to follow. Most programs never need that.
	unread []value.Value
	trail  secrets.Trail
}

func (h *handed) Conceal(tree value.Value) {
	h.Monitor.Conceal(tree)
	if tree.HasSecret() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.unread = append(h.unread, tree)
	}
}

// mark returns an object with whatever repeats such a secret marked.
func (h *handed) mark(object value.Object) value.Object {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, tree := range h.unread {
		h.trail.Follow(tree)
	}
	h.unread = nil
	certain, possible := h.trail.Find(object.Value())
	return secrets.Mark(object, append(certain, possible...))
}
