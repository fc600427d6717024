package loss

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/value"
)

const retentionPolicy = "persistentVolumeClaimRetentionPolicy"

// deletesClaims reports whether a StatefulSet has claims that go at an event: whenDeleted or whenScaled.
func deletesClaims(set value.Object, event string) bool {
	policy := set.Get("spec", retentionPolicy, event)
	return !set.Get("spec", "volumeClaimTemplates").IsZero() && (policy.Text() == "Delete" || policy.IsUnknown())
}

// ScaledAway names the claims that a StatefulSet deletes when a resource of it goes from its stored inputs to others.
func ScaledAway(live value.Object, stored record.Record, before, after value.Object) string {
	next := live
	for _, keys := range [][]string{{"spec", "replicas"}, {"spec", "ordinals", "start"}, {"spec", retentionPolicy, "whenScaled"}} {
		path := value.Keys(keys...)
		if value.Equal(before.At(path), after.At(path)) {
			continue
		}
		coming := after.At(path)
		if coming.IsNull() && !stored.ChangedBy[path.String()].IsNull() { // it is left to whoever changed it
			continue
		}
		layers := stored.Earlier[managed.Named(keys...).String()]
		if coming.IsNull() && len(layers) > 0 && restores(before, after) {
			coming = layers[0].Value
		}
		next = next.With(path, coming)
	}
	first, end := ordinals(live)
	if first == end || !deletesClaims(next, "whenScaled") {
		return ""
	}
	const why = ", since its retention policy is whenScaled: Delete"
	if next.Get("spec", "replicas").IsUnknown() || next.Get("spec", "ordinals", "start").IsUnknown() {
		return "the claims of any Pods that it scales away" + why
	}
	nextFirst, nextEnd := ordinals(next)
	staying := max(0, min(end, nextEnd)-max(first, nextFirst))
	if leaving := end - first - staying; leaving > 0 {
		return fmt.Sprintf("the claims of %d of its %d Pods%s", leaving, end-first, why)
	}
	return ""
}

// restores reports whether a patch gives back the values that it took. After is nil if the patch is deleted.
func restores(before, after value.Object) bool {
	return after != nil || meta.OnDelete(before) != meta.OnDeleteRelease
}

// ordinals returns the number of a StatefulSet's first Pod, and the number after that of its last.
func ordinals(set value.Object) (first, end int64) {
	first, _ = set.Get("spec", "ordinals", "start").Int()
	replicas, stated := set.Get("spec", "replicas").Int()
	if !stated {
		replicas = 1
	}
	return first, first + replicas
}
