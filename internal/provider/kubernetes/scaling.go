package kubernetes

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/value"
)

const retentionPolicy = "persistentVolumeClaimRetentionPolicy"

// deletesClaims reports whether a StatefulSet has claims that go at an event: whenDeleted or whenScaled.
func deletesClaims(set value.Object, event string) bool {
	policy := set.Get("spec", retentionPolicy, event)
	return !set.Get("spec", "volumeClaimTemplates").IsZero() && (policy.Text() == "Delete" || policy.IsUnknown())
}

// scaledAway names the claims that a StatefulSet deletes when its inputs go from before to after.
func scaledAway(live, before, after value.Object) string {
	next := live
	for _, path := range []value.Path{
		value.Keys("spec", "replicas"), value.Keys("spec", "ordinals", "start"), value.Keys("spec", retentionPolicy, "whenScaled"),
	} {
		if !before.At(path).IsNull() || !after.At(path).IsNull() {
			next = next.With(path, after.At(path))
		}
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

// ordinals returns the number of a StatefulSet's first Pod, and the number after that of its last.
func ordinals(set value.Object) (first, end int64) {
	first, _ = set.Get("spec", "ordinals", "start").Int()
	replicas, stated := set.Get("spec", "replicas").Int()
	if !stated {
		replicas = 1
	}
	return first, first + replicas
}
