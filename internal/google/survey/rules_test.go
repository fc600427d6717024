package survey

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestRulesNameWhatExists(t *testing.T) {
	versions := versionsByAPI()
	has := func(api, name string) bool {
		return slices.ContainsFunc(versions[api], func(e catalog.Entry) bool { return slices.Contains(e.Types, name) })
	}
	library := &quirks.Library{}
	common, _ := library.Survey("")
	for api := range versions {
		rules, err := library.Survey(api)
		if err != nil {
			t.Fatal(err)
		}
		names, evidence := slices.Collect(maps.Keys(rules.Lists)), []quirks.Evidence{rules.Places.Evidence}
		for _, rule := range rules.Skip[len(common.Skip):] {
			names, evidence = append(names, rule.Types...), append(evidence, rule.Evidence)
		}
		for _, rule := range rules.LeaveOut {
			names, evidence = append(names, rule.Types...), append(evidence, rule.Evidence)
		}
		for _, rule := range rules.Makes {
			names, evidence = append(names, rule.Owner), append(evidence, rule.Evidence)
		}
		for _, rule := range rules.Lists {
			evidence = append(evidence, rule.Evidence)
		}
		for _, name := range names {
			if !has(api, name) {
				t.Errorf("%s has no type %s", api, name)
			}
		}
		for _, one := range evidence {
			if source := one.Source(); source != "discovery" && source != "judgment" {
				t.Errorf("%s: a rule has the evidence %q", api, one)
			}
		}
		checkPatterns(t, api, rules)
	}
}

func checkPatterns(t *testing.T, api string, rules quirks.Survey) {
	for _, match := range rules.Matches() {
		for path, pattern := range match {
			_, pathErr := value.ParsePath(path)
			if _, err := regexp.Compile(pattern); err != nil || pathErr != nil {
				t.Errorf("%s: %s: %v, %v", api, path, pathErr, err)
			}
		}
	}
}

func TestEveryListingIsReached(t *testing.T) {
	library := &quirks.Library{}
	nodes, err := plant(library.Survey, func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	reached := map[string]bool{}
	for i := 0; i < len(nodes); i++ {
		reached[nodes[i].key()], nodes = true, append(nodes, nodes[i].children...)
	}
	t.Log(len(nodes), "types")
	for api := range versionsByAPI() {
		rules, _ := library.Survey(api)
		for name := range rules.Lists {
			if !reached[api+":"+name] {
				t.Errorf("the listing of %s:%s is never used", api, name)
			}
		}
	}
}

func TestAProjectAddsRules(t *testing.T) {
	load := func(text string) (quirks.Survey, error) {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "pubsub.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return (&quirks.Library{Dir: dir}).Survey("pubsub")
	}
	rules, err := load("survey: {leaveOut: [{when: {name: .*/tmp-.*}, reason: ours}]}")
	if err != nil || rules.LeaveOut[0].Reason != "ours" {
		t.Errorf("got %+v and %v", rules.LeaveOut, err)
	}
	if _, err := load("survey: {leaveOut: [{when: {name: '('}, reason: ours}]}"); err == nil {
		t.Error("a broken pattern is accepted")
	}
}

func TestProjectOf(t *testing.T) {
	for identity, want := range map[string]string{
		"//pubsub.googleapis.com/projects/acme/topics/t":                  "acme",
		"//cloudresourcemanager.googleapis.com/projects/acme#iam roles/x": "acme",
		"//secretmanager.googleapis.com/projects/123/secrets/s":           "given",
		"//storage.googleapis.com/b/logs":                                 "given",
	} {
		object := provider.Object{Identity: identity, Inputs: value.Object{"project": value.String("given")}}
		if got := ProjectOf(provider.Stored{Object: object}); got != want {
			t.Errorf("%s: got %q, want %q", identity, got, want)
		}
	}
}

func TestAClusterManagesThePoolsThatItLists(t *testing.T) {
	const cluster = "//container.googleapis.com/projects/acme/locations/us-east1/clusters/main"
	inputs := value.Object{"nodePools": value.List(value.Object{"name": value.String("work")}.Value())}
	got := Inline(provider.Stored{Object: provider.Object{Identity: cluster, Inputs: inputs}})
	if !slices.Equal(got, []string{cluster + "/nodePools/work"}) {
		t.Errorf("got %q", got)
	}
}
