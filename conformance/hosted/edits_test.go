package hosted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

// group is an entry of a file in testdata/edits. Each edit gets a resource of its own, whose name replaces every NAME.
type group struct {
	Type   string // as OpenTofu has it
	Base   object
	Ignore []string          // paths whose changes both tools are told to ignore
	Edits  map[string]object // each replaces arguments of Base whole; null removes one
}

// seeds are replaced whenever the edits are made or undone, so their results are unknown in those plans.
// That of seed_new then differs, and that of seed_same turns out as it was.
var seeds = []group{
	{Type: "random_string", Base: object{"length": 8, "special": false, "upper": false, "numeric": false}, Edits: turned("seed_new")},
	{Type: "random_integer", Base: object{"min": 7, "max": 7}, Edits: turned("seed_same")},
}

func turned(name string) map[string]object {
	return map[string]object{name: {"keepers": object{"edited": "yes"}}}
}

// declaration is a resource for either tool. A text such as ${random_string.seed_new.result} is a reference in both.
type declaration struct {
	Type, Token, Name string
	Arguments         object
	Ignore            []string
}

func tokenOf(typeName string, providers []tofutest.Provider) string {
	words := strings.Split(typeName, "_")
	p := providers[slices.IndexFunc(providers, func(p tofutest.Provider) bool { return p.Name == words[0] })]
	token := "tofu:" + p.Namespace + "/" + p.Name + ":"
	for _, word := range words[1:] {
		token += strings.ToUpper(word[:1]) + word[1:]
	}
	return token
}

func declare(t *testing.T, groups []group, providers []tofutest.Provider, edited bool) (all []declaration) {
	for _, g := range groups {
		for _, name := range slices.Sorted(maps.Keys(g.Edits)) {
			arguments := object{}
			maps.Copy(arguments, g.Base)
			if edited {
				maps.Copy(arguments, g.Edits[name])
			}
			maps.DeleteFunc(arguments, func(_ string, argument any) bool { return argument == nil })
			data, err := json.Marshal(arguments)
			check(t, err)
			d := declaration{Type: g.Type, Token: tokenOf(g.Type, providers), Name: name, Ignore: g.Ignore}
			check(t, json.Unmarshal([]byte(strings.ReplaceAll(string(data), "NAME", name)), &d.Arguments))
			all = append(all, d)
		}
	}
	return all
}

// contest has each tool manage the same resources, each on servers of its own.
type contest struct {
	t         *testing.T
	ours      *user
	theirs    *tofu
	groups    []group
	providers []tofutest.Provider
	names     []string
}

// newContest calls serve once for each tool, for the settings of the first provider.
func newContest(t *testing.T, file string, serve func() settings, providers ...tofutest.Provider) *contest {
	c := &contest{t: t, providers: append(providers, tofutest.Random), ours: newUser(t, "declared", "", providers...)}
	data, err := os.ReadFile(filepath.Join("testdata", "edits", file))
	check(t, err)
	check(t, yaml.UnmarshalStrict(data, &c.groups))
	c.groups = slices.Concat(seeds, c.groups)

	var tokens []string
	for _, d := range declare(t, c.groups, c.providers, false) {
		if slices.Contains(c.names, d.Name) {
			t.Fatalf("two edits are named %s", d.Name)
		}
		tokens, c.names = append(tokens, d.Token), append(c.names, d.Name)
	}
	c.ours.run(0, append([]string{"add"}, slices.Compact(tokens)...)...)
	c.ours.configure(providers[0], serve())

	configured := map[tofutest.Provider]settings{}
	for _, p := range c.providers {
		configured[p] = settings{}
	}
	configured[providers[0]] = serve()
	c.theirs = newTofu(t, configured, tofutest.Mirror(t, providers...))
	return c
}

func (c *contest) declare(edited bool) {
	declarations := declare(c.t, c.groups, c.providers, edited)
	data, err := json.Marshal(declarations)
	check(c.t, err)
	c.ours.write("declared.json", string(data))
	resources := map[string]object{}
	for _, d := range declarations {
		if resources[d.Type] == nil {
			resources[d.Type] = object{}
		}
		if d.Ignore != nil {
			d.Arguments["lifecycle"] = object{"ignore_changes": d.Ignore}
		}
		resources[d.Type][d.Name] = d.Arguments
	}
	c.theirs.write("main.tf.json", object{"resource": resources})
}

// compare fails for each resource on which the plans differ, and counts OpenTofu's actions.
func (c *contest) compare(stage string, theirs map[string]string) map[string]int {
	ours, counts := c.ours.actions(), map[string]int{}
	for _, name := range c.names {
		got, want := cmp.Or(ours[name], "same"), cmp.Or(theirs[name], "same")
		if got != want {
			c.t.Errorf("%s, %s: Purlin plans %s, and OpenTofu %s", stage, name, got, want)
		}
		counts[want]++
	}
	return counts
}

// round compares the plans, applies them, compares the next plans, and wants OpenTofu to have planned each of the actions.
func (c *contest) round(stage string, actions ...string) {
	counts := c.compare(stage, c.theirs.run("apply", "-auto-approve", "-parallelism=64"))
	c.t.Logf("%s: %v", stage, counts)
	for _, action := range actions {
		if counts[action] == 0 {
			c.t.Errorf("%s: no plan is %q, so that was not compared", stage, action)
		}
	}
	c.ours.run(0, "up", "--yes", "--allow-data-loss", "*")
	c.compare("after "+stage, c.theirs.run("plan", "-parallelism=64"))
}

// play makes every edit, and then undoes it, which is an edit too.
func (c *contest) play() {
	c.declare(false)
	c.round("creating", "create")
	c.declare(true)
	c.round("editing", "update", "replace", "same")
	c.declare(false)
	c.round("undoing", "update", "replace", "same")
}

func TestEditsOfLocalProviders(t *testing.T) {
	none := func() settings { return settings{} }
	c := newContest(t, "local.yaml", none, tofutest.Local, tofutest.TLS, tofutest.Time, tofutest.Null)
	c.play()
	for _, dir := range []string{c.ours.Dir, c.theirs.dir} {
		check(t, os.Remove(filepath.Join(dir, "out", "file_content")))
		check(t, os.WriteFile(filepath.Join(dir, "out", "file_mode"), []byte("by hand"), 0o600))
	}
	c.round("drifting", "create")
	c.ours.run(0, "destroy", "--yes")
	if left, _ := os.ReadDir(filepath.Join(c.ours.Dir, "out")); len(left) > 0 {
		t.Errorf("%v are left over", left)
	}
}

func TestEditsOfProtocol6(t *testing.T) {
	var worlds []*tofutest.World
	c := newContest(t, "lab.yaml", func() settings {
		worlds = append(worlds, tofutest.NewWorld(t))
		return settings{"dir": worlds[len(worlds)-1].Dir}
	}, tofutest.Lab)
	c.play()
	for _, variable := range offline {
		if !slices.Contains(worlds[0].Environment(), variable) {
			t.Errorf("a plugin does not get %s, on which the tests of the Google provider rely", variable)
		}
	}

	drifts := map[string]object{
		"set_grown": {"zones": []string{"z"}}, "set_reordered": {"zones": []string{"b", "a"}}, "tag_added": {"tags": nil},
		"number_changed": {"size": 99}, "default_changed": {"enabled": false}, "text_added": {"color": "red"},
		"rule_added": {"rule": []any{}}, "network_mtu": {"network": []any{object{"cidr": "other"}}},
		"logging_added": {"logging": object{"level": "loud"}}, "secret_changed": {"password": secret + "-by-hand"},
		"secret_removed": {"token": "rotated"}, "write_only_alone": {"secret_wo": "other"},
		"ignored_number": {"size": 99}, "ignored_key": {"tags": object{"a": "by hand", "b": "1"}}, "ignored_but_not_all": {"color": "red"},
		"ignored_added": {"password": secret + "-by-hand"}, "ignored_block": {"rule": []any{object{"port": 9}, object{"port": 8}}},
		"member_removed": {"member": []any{object{"user": "a", "role": "owner"}}}, "dynamic_retyped": {"payload": []any{}},
	}
	for _, world := range worlds {
		for id, thing := range world.Objects() {
			if name := fmt.Sprint(thing["name"]); name == "renamed" {
				world.Remove(id)
			} else if drift, found := drifts[name]; found {
				maps.Copy(thing, drift)
				world.Put(id, thing)
			}
		}
	}
	c.round("drifting", "create", "update", "replace")
	if ours, theirs := len(worlds[0].Objects()), len(worlds[1].Objects()); ours != theirs {
		t.Errorf("Purlin has left %d objects, and OpenTofu %d", ours, theirs)
	}

	for _, world := range worlds {
		world.Break("create.failed", tofutest.Partial)
	}
	c.groups = append(c.groups, group{Type: "lab_thing", Base: object{"name": "NAME"}, Edits: map[string]object{"failed": {}}})
	c.names = append(c.names, "failed")
	c.declare(false)
	c.ours.run(1, "up", "--yes")
	if _, err := c.theirs.try("apply", "-auto-approve"); err == nil {
		t.Fatal("OpenTofu's create did not fail")
	}
	for _, world := range worlds {
		world.Mend("create.failed")
	}
	c.round("failing half way", "replace")

	c.groups = seeds
	c.declare(false)
	c.round("removing", "delete")
	if left := worlds[0].Objects(); len(left) > 0 {
		t.Errorf("%v are left over", left)
	}
}

func TestEditsOfPostgreSQL(t *testing.T) {
	newContest(t, "postgresql.yaml", func() settings { return postgresSettings(t, postgrestest.Start(t)) }, tofutest.PostgreSQL).play()
}

func TestEditsOfGoogle(t *testing.T) {
	serve := func() settings { return googleSettings(cloudtest.Start(t, emulator.Options{}).URL) }
	newContest(t, "google.yaml", serve, tofutest.Google).play()
}
