package engine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/urn"
)

// withUnbuilt adds to what is put off the stored contents of each component that cannot be built yet.
// The apply will show which of them the component still has, so this plan must not delete them.
func (pl *planning) withUnbuilt(later map[urn.URN]bool) (_ map[urn.URN]bool, warnings []string) {
	unbuilt := map[urn.URN]bool{}
	for u, step := range pl.steps {
		if step.Unbuilt {
			unbuilt[u] = true
			for _, alias := range step.Aliases {
				unbuilt[alias] = true
			}
			warnings = append(warnings,
				fmt.Sprintf("what is inside %s is planned in a further round, once its provider's settings are known", u.Label()))
		}
	}
	if len(unbuilt) == 0 {
		return later, nil
	}
	slices.Sort(warnings)
	all := map[urn.URN]bool{}
	maps.Copy(all, later)
	for _, r := range pl.base.Records {
		for parent := pl.base.Records[r.Parent]; parent != nil; parent = pl.base.Records[parent.Parent] {
			if unbuilt[parent.URN] && pl.steps[r.URN] == nil {
				all[r.URN] = true
			}
		}
	}
	return all, warnings
}
