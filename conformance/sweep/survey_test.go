package sweep

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// TestSurvey makes one object of each type of each released version, and looks for it as `purlin adopt project` does.
func TestSurvey(t *testing.T) {
	recipes := readYAML[cookbook](t, "recipes.yaml")
	var made, found atomic.Int64
	t.Cleanup(func() {
		t.Logf("found %d of %d", found.Load(), made.Load())
		if found.Load()*100 < made.Load()*95 {
			t.Error("under 95% were found")
		}
	})
	for _, entry := range catalog.Entries() {
		isReleased := strings.Trim(entry.Version, "v0123456789") == ""
		if entry.Package != schema.Google || len(entry.Types) == 0 || !isReleased {
			continue
		}
		if entry.Module() == "run/v1" { // Google shows these through v2 as well, and the emulator does not translate them
			continue
		}
		t.Run(entry.Name+"."+entry.Version, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, entry.Module(), recipes)
			identities := w.fillProject(entry)
			surveyed, err := w.rig.Survey(t.Context(), func(token string) bool { return strings.Contains(token, ":"+entry.Name+"/") })
			if err != nil {
				t.Fatal(err)
			}
			for _, refusal := range surveyed.Refusals {
				t.Errorf("refused: %+v", refusal)
			}
			for name, identity := range identities {
				made.Add(1)
				if slices.ContainsFunc(surveyed.Objects, func(seen registry.Seen) bool { return slices.Contains(seen.Aliases, identity) }) {
					found.Add(1)
				} else {
					t.Logf("missed: %s %s", name, identity)
				}
			}
		})
	}
}

// fillProject returns, by type, the identity of an object that it has made in the project and that a survey should find.
func (w *world) fillProject(entry catalog.Entry) map[string]string {
	rules, err := new(quirks.Library).Survey(entry.Name)
	if err != nil {
		w.t.Fatal(err)
	}
	identities := map[string]string{}
	var skipped []string
	for _, name := range entry.Types {
		r := w.api.Resources[name]
		isOwnObject := r.REST.Part == nil && !r.REST.IsSingleton() && r.Lifecycle != schema.Generated
		if !isOwnObject || r.Lifecycle == schema.IAMBinding || r.Lifecycle == schema.IAMPolicy {
			continue
		}
		m, err := w.support(r)
		switch {
		case err != nil: // TestSweep accounts for these
		case slices.ContainsFunc(rules.Skip, func(rule quirks.Skip) bool { return slices.Contains(rule.Types, name) }):
			skipped = append(skipped, m.Object.Identity)
		case strings.Contains(m.Object.Identity, "/sample1"): // it hangs under a name that was made up, since no type makes that parent
		case strings.Contains(m.Object.Identity, ".com/projects/"+rig.Project+"/"):
			identities[name] = m.Object.Identity
		}
	}
	for name, identity := range identities {
		if slices.ContainsFunc(skipped, func(parent string) bool { return strings.HasPrefix(identity, parent) }) {
			delete(identities, name)
		}
	}
	return identities
}
