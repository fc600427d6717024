package services_test

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// No read shows a predefined ACL, so only the call can tell that a public bucket was closed.
func TestStorageSendsAChangedPredefinedACL(t *testing.T) {
	w := newWorld(t)
	w.take(step{Declare: map[string]map[string]any{"site storage/v1:Bucket": {"predefinedAcl": "publicRead"}}})
	w.take(step{Set: map[string]any{"site.predefinedAcl": "private"}, Plan: []string{"update site predefinedAcl"},
		Calls: []string{"buckets.patch"}})
	if !slices.ContainsFunc(w.cloud.Requests(), func(r emulator.Request) bool { return r.Query.Get("predefinedAcl") == "private" }) {
		t.Errorf("no call carries the new ACL: %v", w.cloud.Requests())
	}
}
