package engine

import (
	"maps"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// tally counts the steps that a run performs, each resource once however many rounds there are.
type tally struct {
	mu      sync.Mutex
	summary plan.Summary
	changed map[urn.URN]bool
	// replaced holds the old copies that earlier rounds of this run left to delete.
	replaced map[state.Key]bool
}

func newTally() *tally { return &tally{changed: map[urn.URN]bool{}, replaced: map[state.Key]bool{}} }

func (t *tally) count(u urn.URN, action plan.Action) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if action != plan.Same {
		t.changed[u] = true
	} else if t.changed[u] {
		return // an earlier round counted it
	}
	t.summary.Add(action)
}

// endRound takes in the state before a round and after it. The next round counts anew what stays the same.
func (t *tally) endRound(before, after *state.Snapshot) {
	for key, r := range after.Records {
		wasCurrent := before.Records[key] != nil && !before.Records[key].Doomed
		if wasCurrent && r.Doomed && t.changed[r.URN] {
			t.replaced[key] = true
		}
	}
	t.summary.Same = 0
}

// warnings holds what a plan says about the run as a whole, each text once.
type warnings struct {
	mu    sync.Mutex
	texts map[string]bool
}

func (w *warnings) add(texts ...string) {
	if len(texts) == 0 {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.texts == nil {
		w.texts = map[string]bool{}
	}
	for _, text := range texts {
		w.texts[text] = true
	}
}

func (w *warnings) all() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.texts))
}

func (w *warnings) clear() {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.texts)
}
