package tofu

import (
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/model"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// table is a map that is safe for concurrent use. The zero value is ready.
type table[K comparable, V any] struct{ entries sync.Map }

func (t *table[K, V]) get(key K) V {
	held, _ := t.entries.Load(key)
	entry, _ := held.(V)
	return entry
}

func (t *table[K, V]) put(key K, entry V) { t.entries.Store(key, entry) }
func (t *table[K, V]) drop(key K)         { t.entries.Delete(key) }

// memo makes the value for each key once.
type memo[K comparable, V any] struct{ made table[K, func() (V, error)] }

func (m *memo[K, V]) get(key K, create func() (V, error)) (V, error) {
	if m.made.get(key) == nil {
		m.made.entries.LoadOrStore(key, sync.OnceValues(create))
	}
	return m.made.get(key)()
}

// memory is what a provider has learned in its run. The plugin's time is most of a run's, so no question is put twice.
type memory struct {
	// declared holds each resource's last inputs. It is the only place that has their write-only values.
	declared table[urn.URN, *declaration]
	// validated holds the warnings about a type's configuration, by a hash of both.
	validated memo[digest, []string]
	// planned holds each resource's last plans. Two resources never share one, since a plan may hold a token for one write.
	planned table[planKey, *planned]
	// upgraded holds the resources that another version of the plugin had stored.
	upgraded table[urn.URN, bool]
	// told holds the warnings that have been shown as notices.
	told table[string, bool]
	// created holds what the run has made.
	created creations

	mu       sync.Mutex
	timeouts map[string]time.Duration
}

func (m *memory) noteTimeouts(token string, tree value.Object) {
	longest := model.LongestTimeout(tree)
	if longest == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timeouts == nil {
		m.timeouts = map[string]time.Duration{}
	}
	m.timeouts[token] = max(m.timeouts[token], longest)
}

func (m *memory) longestTimeout(token string) time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.timeouts[token]
}
