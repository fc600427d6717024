package applier

import (
	"testing"
)

func TestResolve(t *testing.T) {
	for name, tc := range map[string]struct {
		conflict     conflict
		patch, force bool
		want         resolution
	}{
		"an object takes back drift":          {conflict: conflict{declared: true, changed: true}, want: take},
		"a field that it never set":           {conflict: conflict{changed: true}, want: refuse},
		"drift that the plan did not show":    {conflict: conflict{declared: true}, want: refuse},
		"a patch takes nothing back":          {conflict: conflict{declared: true, changed: true}, patch: true, want: refuse},
		"forced":                              {conflict: conflict{changed: true}, patch: true, force: true, want: take},
		"an override stands":                  {conflict: conflict{byPatch: true, declared: true}, want: yield},
		"an override stands even under force": {conflict: conflict{byPatch: true, declared: true}, force: true, want: yield},
		"an edit of an overridden field":      {conflict: conflict{byPatch: true, declared: true, changed: true}, want: refuse},
	} {
		if got := resolve(tc.conflict, tc.patch, tc.force); got != tc.want {
			t.Errorf("%s: got %d, want %d", name, got, tc.want)
		}
	}
}
