package sweep

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// gap is one entry of gaps.yaml: types that fail at one stage, for one cause.
type gap struct {
	Cause string
	Stage stage
	Types []string
}

func readYAML[T any](t *testing.T, name string) (out T) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err == nil {
		err = yaml.UnmarshalStrict(data, &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func readGaps(t *testing.T) map[string]stage {
	stages := map[string]stage{}
	for _, g := range readYAML[[]gap](t, "gaps.yaml") {
		for _, name := range g.Types {
			if _, _, err := catalog.Source().Resource(schema.Google + ":" + name); err != nil || g.Cause == "" || stages[name] != "" {
				t.Errorf("gaps.yaml: %s must be a type, listed once, with a cause", name)
			}
			stages[name] = g.Stage
		}
	}
	return stages
}

// TestSweep has a subtest for each API, so -run TestSweep/pubsub takes just that one.
func TestSweep(t *testing.T) {
	gaps, recipes := readGaps(t), readYAML[cookbook](t, "recipes.yaml")
	totals := &tally{counts: map[string]map[string]int{}}
	t.Cleanup(func() { totals.report(t) })
	for _, entry := range catalog.Entries() {
		if entry.Package != schema.Google || len(entry.Types) == 0 {
			continue
		}
		t.Run(entry.Name+"."+entry.Version, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, entry.Module(), recipes)
			for _, name := range entry.Types {
				r := w.api.Resources[name]
				got := w.live(r)
				totals.add(r, got)
				switch name := entry.Module() + ":" + name; got.failed {
				case gaps[name]:
				case "":
					t.Errorf("%s passes: take it out of gaps.yaml", name)
				default:
					t.Errorf("%s fails at %s: %s", name, got.failed, strings.ReplaceAll(got.err.Error(), "\n", " "))
				}
			}
		})
	}
}

// tally counts outcomes, apart for IAM types, which are many and alike.
type tally struct {
	mu     sync.Mutex
	counts map[string]map[string]int
}

func (y *tally) add(r *schema.Resource, got outcome) {
	y.mu.Lock()
	defer y.mu.Unlock()
	group := "resource"
	if r.Lifecycle.IsIAM() {
		group = "IAM"
	}
	if y.counts[group] == nil {
		y.counts[group] = map[string]int{}
	}
	y.counts[group]["types"]++
	if got.failed == "" {
		for _, note := range append(got.notes, "pass") {
			y.counts[group][note]++
		}
	}
}

func (y *tally) report(t *testing.T) {
	swept := 0
	for _, counts := range y.counts {
		swept += counts["types"]
	}
	all := slices.DeleteFunc(catalog.Tokens(), func(token string) bool { return !strings.HasPrefix(token, schema.Google) })
	for group, counts := range y.counts {
		var parts []string
		for _, note := range slices.Sorted(maps.Keys(counts)) {
			parts = append(parts, fmt.Sprint(counts[note], " ", note))
		}
		t.Logf("%s types: %s", group, strings.Join(parts, "; "))
		if swept == len(all) && counts["pass"]*100 < counts["types"]*95 {
			t.Errorf("under 95%% of the %s types pass", group)
		}
	}
}

func TestABrokenStageIsNoticed(t *testing.T) {
	const topics = "pubsub.projects.topics."
	for want, fault := range map[stage]emulator.Fault{
		"create": {Method: topics + "create", Status: 400},
		"update": {Method: topics + "patch", IgnoreField: "labels"},
		"delete": {Method: topics + "delete", Status: 404},
	} {
		w := newWorld(t, "pubsub/v1", nil)
		fault.Count = emulator.Always
		w.cloud.Inject(fault)
		if got := w.live(w.api.Resources["Topic"]); got.failed != want {
			t.Errorf("a fault in %s failed the stage %q: %v", want, got.failed, got.err)
		}
	}
}

func TestAVanishedResourceIsNoticed(t *testing.T) {
	w := newWorld(t, "pubsub/v1", nil)
	l := &life{world: w, r: w.api.Resources["Topic"]}
	if err := l.begin(); err != nil {
		t.Fatal(err)
	}
	if err := w.cloud.Remove(l.Object.Outputs["name"].Text()); err != nil {
		t.Fatal(err)
	}
	if there, _ := l.exists(); there || l.settled() == nil || l.adopt() == nil {
		t.Error("a stage passed for a topic that is gone")
	}
}
