package engine

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// release tells each Preparer which intents are still open, once the whole journal is on disk.
func release(is *instances, j *journal) {
	var open []value.Object
	j.mu.Lock()
	for _, intent := range j.snapshot.Intents {
		open = append(open, intent.Progress)
	}
	j.mu.Unlock()

	is.mu.Lock()
	all := slices.Clone(is.all)
	is.mu.Unlock()
	for _, opened := range all {
		if preparer, ok := opened.provider.(provider.Preparer); ok {
			preparer.Release(open)
		}
	}
}
