package route

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
)

func TestExtractedFactsFitTheSchemas(t *testing.T) {
	x, err := NewIndex(nil)
	if err != nil {
		t.Fatal(err)
	}
	for module, entry := range x.byModule {
		facts, err := rules.LoadFacts(entry.Name, entry.Version)
		if err != nil {
			t.Fatal(err)
		}
		if len(facts) == 0 {
			continue
		}
		api, err := x.Load(module)
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range api.Kinds {
			f := kind.Facts
			for _, path := range slices.Concat(f.Immutable, f.Optional, f.Writable, f.MaskPaths, slices.Concat(f.Exclusive...)) {
				if !hasPath(api, kind.Object, path) {
					t.Errorf("%s: %s has no %s", module, kind.Object, path)
				}
			}
		}
	}
}
