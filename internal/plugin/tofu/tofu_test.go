package tofu_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestNoQuestionIsPutTwice(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Thing", "a", everything)
	expect(t, "a create", s.calls(func() { s.must(s.try(a)) }), "configure, plan a, create a")
	expect(t, "no change", s.calls(func() { s.must(s.try(a)) }), "configure, read a, plan a")

	b := s.resource("Thing", "b", `{"name":"b"}`)
	c := s.resource("Ticket", "c", `{"name":"c","text":"@b.id"}`)
	expect(t, "an unknown input", s.calls(func() { s.must(s.try(a, b, c)) }),
		"configure, read a, plan a, plan b, plan c, create b, plan c, create c")
}

func TestOnlyAChangedPathReplaces(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Thing", "a", `{"name":"a","network":{"cidr":"x"}}`))
	s.expectPlan("update a: network.mtu", s.resource("Thing", "a", `{"name":"a","network":{"cidr":"x","mtu":1}}`))
	s.expectPlan("replace a: network.cidr!", s.resource("Thing", "a", `{"name":"a","network":{"cidr":"y"}}`))
	s.expectPlan("update a: network zones", s.resource("Thing", "a", `{"name":"a","zones":["b","c"]}`))
}

func TestASetInAnotherOrderIsNoChange(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Thing", "a", `{"name":"a","zones":["x","y"],"member":[{"user":"u"},{"user":"v"}]}`))
	s.expectPlan("", s.resource("Thing", "a", `{"name":"a","zones":["y","x","y"],"member":[{"user":"v"},{"user":"u"}]}`))
}

func TestAnUpdateWithAnUnknownInputStaysWithinItsPlan(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	b := s.resource("Thing", "b", `{"name":"b","size":"@a.revision"}`)
	s.up(s.resource("Thing", "a", `{"name":"a"}`), b)
	expect(t, "the writes", s.writes(func() { s.up(s.resource("Thing", "a", `{"name":"a","size":1}`), b) }), "update a, update b")
}

func TestAReplacementDeletesFirstAndDependentsBeforeThat(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	user := s.resource("Thing", "user", `{"name":"@a.id"}`)
	s.up(s.resource("Thing", "a", `{"name":"a"}`), user)
	old := s.results["a"].ID.Text()
	writes := s.writes(func() { s.up(s.resource("Thing", "a", `{"name":"a2"}`), user) })
	expect(t, "the writes", writes, fmt.Sprintf("delete %s, delete a, create a2, create %s", old, s.results["a"].ID.Text()))
}

func TestAReplacementUnderTheSameNameSucceeds(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Note", "a", `{"name":"a","text":"old"}`))
	next := s.resource("Note", "a", `{"name":"a","text":"new"}`)
	next.ReplaceOnChanges = []string{"text"}
	expect(t, "the writes", s.writes(func() { s.up(next) }), "delete a, create a")
}

func TestAFileSurvivesItsReplacementAndItsRenaming(t *testing.T) {
	s := newStack(t, tofutest.Local)
	for _, step := range [][2]string{{"a", "first"}, {"a", "second"}, {"b", "second"}, {"c", "third"}} {
		s.up(s.resource("File", step[0], fmt.Sprintf(`{"filename":"note","content":%q}`, step[1])))
		content, err := os.ReadFile(filepath.Join(s.opts.Plugin.Dir, "note"))
		s.must(err)
		expect(t, "the content", string(content), step[1])
	}
	// The id is a hash of the content, so these two share it.
	s.up(s.resource("File", "d", `{"filename":"other","content":"third"}`))
	if _, err := os.Stat(filepath.Join(s.opts.Plugin.Dir, "note")); !os.IsNotExist(err) {
		t.Errorf("the old file is left: %v", err)
	}
}

func TestADeleteSparesWhatACreateHasTakenOver(t *testing.T) {
	for _, text := range []string{"old", "new"} {
		t.Run(text, func(t *testing.T) {
			s := newStack(t, tofutest.Lab)
			s.up(s.resource("Note", "before", `{"name":"n","text":"old"}`))
			request := s.request([]goal.Goal{s.resource("Note", "after", fmt.Sprintf(`{"name":"n","text":%q}`, text))})
			// Lab refuses a name that is taken. Freeing it after the plan gives the effect of a create that overwrites.
			s.BeforeApply = func() error { s.world.Remove("n"); return nil }
			_, err := s.Apply(t.Context(), request)
			s.must(err)
			expect(t, "the note", s.world.Objects()["n"]["text"], any(text))
			expect(t, "the records", len(s.stored().Records), 1)
		})
	}
}

func TestACreateThatFailsHalfWayIsKeptAndReplaced(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Thing", "a", `{"name":"a"}`)
	s.world.Break("create", tofutest.Partial)
	expectError(t, s.try(a), "create failed half way")
	s.world.Mend("create")
	s.expectPlan("replace a: (created)!", a)
	expect(t, "the writes", s.writes(func() { s.up(a) }), "delete a, create a")
	expect(t, "the objects", len(s.world.Objects()), 1)
}

func TestACreateThatReportsNoObjectIsLookedForWhereItsIDIsKnown(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Note", "a", `{"name":"a","text":"ours"}`)
	s.world.Break("create", tofutest.Lost)
	expectError(t, s.try(a), "was lost")
	s.world.Mend("create")
	expect(t, "the writes", s.writes(func() { s.up(a) }), "")

	s.world.Put("b", map[string]any{"name": "b"})
	expectError(t, s.try(a, s.resource("Note", "b", `{"name":"b"}`)), "already exists")
	expect(t, "the records", len(s.stored().Records), 1)
}

func TestAnUpdateThatFailsHalfWayIsKeptAndTriedAgain(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Thing", "a", `{"name":"a","size":1}`))
	next := s.resource("Thing", "a", `{"name":"a","size":2}`)
	s.world.Break("update", tofutest.Partial)
	expectError(t, s.try(next), "update failed half way")
	s.world.Mend("update")
	expect(t, "the stored size", s.stored().Sorted()[0].Object.Outputs["size"].Text(), "2")
	expect(t, "the writes", s.writes(func() { s.up(next) }), "update a")
}

func TestAFailedCallNamesTheFieldAndNoSecret(t *testing.T) {
	for _, call := range []string{"configure", "read", "plan", "update", "delete"} {
		t.Run(call, func(t *testing.T) {
			s := newStack(t, tofutest.Lab)
			s.up(s.resource("Thing", "a", `{"name":"a","password":"old-password"}`))
			goals := []goal.Goal{s.resource("Thing", "a", `{"name":"a","password":"new-password","secret_wo":"write-only"}`)}
			if call == "delete" {
				goals = []goal.Goal{s.resource("Note", "b", `{"name":"b"}`)}
			}
			s.world.Break(call, tofutest.Fail)
			err := s.try(goals...)
			expectError(t, err, "name: ", call+" failed with lab secrets: [secret]", "next: ")
			for _, secret := range []string{"setting-token", "old-password", "new-password", "write-only"} {
				expect(t, "shows "+secret, strings.Contains(err.Error(), secret), false)
			}
			expect(t, "the open intents", len(s.stored().Intents), 0)
			expect(t, "the first record", s.stored().Sorted()[0].URN.Name(), "a")
		})
	}
}

func TestAResultThatBreaksTheRulesIsAnErrorAndIsKept(t *testing.T) {
	for fault, want := range map[tofutest.Fault]string{tofutest.Inconsistent: "differs from the plan", tofutest.Unknown: "still unknown"} {
		t.Run(string(fault), func(t *testing.T) {
			s := newStack(t, tofutest.Lab)
			s.world.Break("create", fault)
			expectError(t, s.try(s.resource("Thing", "a", `{"name":"a"}`)), want)
			expect(t, "the records", len(s.stored().Records), 1)
		})
	}
}

func TestWarningsAreShown(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	for _, call := range []string{"configure", "plan", "create", "read"} {
		s.world.Break(call, tofutest.Warn)
	}
	a := s.resource("Thing", "a", `{"name":"a","color":"red"}`)
	p := s.preview(a)
	s.up(a)
	shown := strings.Join(slices.Concat(p.Warnings, p.Steps[0].Warnings, s.notices), "\n")
	for _, want := range []string{"color is deprecated", "warns of configure", "warns of plan", "warns of create", "warns of read"} {
		expect(t, want, strings.Contains(shown, want), true)
	}
}

func TestDriftIsWhatAProgramCouldHaveSet(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Thing", "a", `{"name":"a","size":1,"rule":[{"port":1}]}`)
	s.up(a)
	s.edit("a", "revision", 9)
	s.expectPlan("", a)
	s.edit("a", "size", 2)
	s.edit("a", "tags", map[string]string{"by": "hand"})
	s.expectPlan("update a: size~ tags~", a)
	ignoring := a
	ignoring.IgnoreChanges = []string{"tags"}
	s.expectPlan("update a: size~", ignoring)
	s.up(a)
	s.world.Remove(s.results["a"].ID.Text())
	s.expectPlan("create a:", a)
}

func TestAWriteOnlyValueIsSentAndNeverKept(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	with := func(secret string, version int) goal.Goal {
		return s.resource("Thing", "a", fmt.Sprintf(`{"name":"a","secret_wo":%q,"secret_wo_version":%d}`, secret, version))
	}
	sent := func() any { return s.world.Objects()[s.results["a"].ID.Text()]["secret_wo"] }
	step := s.preview(with("first", 1)).Steps[0]
	expect(t, "in the plan", step.Object.Inputs["secret_wo"].IsNull() && step.Predicted["secret_wo"].IsNull(), true)
	s.up(with("first", 1))
	expect(t, "the create", sent(), any("first"))
	s.expectPlan("", with("second", 1))
	s.up(with("second", 2))
	expect(t, "the update", sent(), any("second"))
	s.expectHidden(`"secret_wo"`) // not even sealed
}

func TestAWriteOnlySecretThatTheProgramChangesIsNotShown(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Thing", "a", `{"name":"a","secret_wo":"as-planned"}`)
	s.BeforeApply = func() error { a.Inputs["secret_wo"] = value.String("as-applied"); return nil }
	expectError(t, s.try(a), "secret_wo: the value is now", `"[secret]" instead of "[secret]"`)
}

func TestARefreshWithNoDriftRewritesNothing(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Thing", "a", everything))
	p, err := s.Preview(t.Context(), engine.Request{Mode: plan.Refresh})
	s.must(err)
	expect(t, "the action", p.Steps[0].Action, plan.Same)
	expect(t, "it rewrites", p.Steps[0].Rewrites, false)
}

func TestSecretsAreSealedWhereverTheyAreRepeated(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.up(s.resource("Thing", "a", everything), s.resource("Note", "b", `{"name":{"$secret":"x7"}}`))
	for _, secret := range []string{"hunter22", `"4711"`, `"0815"`, s.results["a"].Outputs["token"].Text(), `x7"`, `x7\"`, "eyJmb3Ii"} {
		s.expectHidden(secret)
	}
	id := s.results["b"].ID
	expect(t, "the program's id", id.IsSecret() && id.Text() == "x7", true)
}

func TestAnIDThatEqualsASecretOutputIsSecret(t *testing.T) {
	s := newStack(t, tofutest.Random)
	const inputs = `{"length":20,"special":false}`
	first, later := s.resource("String", "first", inputs), s.resource("String", "later", inputs)
	first.SecretOutputs = []string{"result"}
	s.up(first, later)
	s.expectHidden(s.results["first"].Outputs["result"].Text())
	later.SecretOutputs = first.SecretOutputs
	s.up(first, later)
	s.expectHidden(s.results["later"].Outputs["result"].Text())
}

func TestStateIsUpgradedAndNeverDowngraded(t *testing.T) {
	s := newStack(t, tofutest.OldLab)
	a := s.resource("Thing", "a", everything)
	s.up(a)
	old, current := s.opts, optionsFor(t, tofutest.Lab)
	s.opts = current
	expect(t, "the first run", s.calls(func() { s.must(s.try(a)) }), "configure, upgrade a, read a, plan a")
	expect(t, "the second", s.calls(func() { s.must(s.try(a)) }), "configure, read a, plan a")
	expect(t, "the revision", s.results["a"].Outputs["revision"].String(), "1")
	s.opts = old
	expectError(t, s.try(a), "schema 1", "use version 2.0.0")
	expectError(t, s.try(s.resource("Note", "b", `{"name":"b"}`)), "schema 1")
}

func TestNothingIsAskedWhileASettingIsUnknown(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	other := tofutest.NewWorld(t)
	program := func(size int) []goal.Goal {
		token := goal.ProviderType + goal.PackageOf("tofu:purlin/lab:Thing")
		explicit := goal.Goal{URN: urn.New("dev", "test", "", token, "p"), Kind: goal.Provider,
			Inputs: value.Object{"dir": value.String(other.Dir), "delay_ms": value.String("@a.revision")}}
		b := s.resource("Thing", "b", fmt.Sprintf(`{"name":"b","size":%d}`, size))
		b.Provider = explicit.URN
		return []goal.Goal{s.resource("Thing", "a", fmt.Sprintf(`{"name":"a","size":%d}`, size)), explicit, b}
	}
	s.preview(program(1)...)
	expect(t, "the calls of the first preview", len(other.Calls()), 0)
	s.up(program(1)...)
	before := len(other.Calls())
	p := s.preview(program(2)...)
	expect(t, "the calls of the second", len(other.Calls()), before)
	expect(t, "the warning", strings.Contains(strings.Join(p.Warnings, ""), "were not read"), true)
	s.up(program(2)...)
	expect(t, "the updates", slices.Contains(other.Calls(), "update b"), true)
}

func TestTheImportOptionAdoptsWithNoWrite(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.world.Put("found", map[string]any{"name": "a", "size": 3, "token": "t0ken", "network": []any{map[string]any{"cidr": "x"}}})
	a := s.resource("Thing", "a", `{"name":"a","size":3,"network":{"cidr":"x"}}`)
	a.ID = value.String("nonesuch")
	expectError(t, s.try(a), "nothing exists")
	a.ID = value.String("found")
	expect(t, "the writes", s.writes(func() { s.up(a) }), "")
	s.expectHidden("t0ken")
}

func open(t *testing.T, opts tofu.Options, settings value.Object) (provider.Provider, error) {
	p, err := tofu.New(opts)(t.Context(), provider.Config{Settings: settings, ReadOnly: true})
	if err == nil {
		t.Cleanup(func() { _ = p.Close() })
	}
	return p, err
}

func TestALookupGivesARequiredZero(t *testing.T) {
	s := newStack(t, tofutest.Random)
	p, err := open(t, s.opts, nil)
	s.must(err)
	found, err := p.Lookup(t.Context(), provider.LookupRequest{URN: s.resource("Integer", "a", "{}").URN, ID: "0,0,9"})
	s.must(err)
	expect(t, "the inputs", found.Inputs.Value().String(), `{"max":9,"min":0}`)
}

func TestADataSourceMarksWhatIsSensitive(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	s.world.Put("found", map[string]any{"name": "a", "token": "t0ken"})
	p, err := open(t, s.opts, value.Object{"dir": value.String(s.world.Dir), "retry": value.String(`{"attempts":"3"}`)})
	s.must(err)
	request := provider.InvokeRequest{Token: "tofu:purlin/lab:LookupThing", Arguments: tree(t, `{"name":"a"}`)}
	outputs, err := p.(provider.Invoker).Invoke(t.Context(), request)
	s.must(err)
	expect(t, "the outputs", outputs.Value().String(), `{"id":"found","name":"a","token":"[secret]"}`)
}

func TestAMistypedSettingIsRefused(t *testing.T) {
	t.Parallel()
	_, err := open(t, optionsFor(t, tofutest.Lab), tree(t, `{"dri":"x","delay_ms":"soon"}`))
	expectError(t, err, "dri: in the settings of the provider purlin/lab", "did you mean dir?", "delay_ms: ")
}

func TestTheEnginesTimeoutOutlastsThePlugins(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	p, err := open(t, s.opts, value.Object{"dir": value.String(s.world.Dir)})
	s.must(err)
	a := s.resource("Thing", "a", `{"name":"a","timeouts":{"create":"9h"}}`)
	_, err = p.Check(t.Context(), provider.CheckRequest{URN: a.URN, Inputs: a.Inputs})
	s.must(err)
	expect(t, "with a block", p.(provider.Timer).Timeout(a.URN.Type()), 9*time.Hour+10*time.Minute)
	expect(t, "without", p.(provider.Timer).Timeout("tofu:purlin/lab:Note"), 0)
}

func TestADamagedSchemaFileIsMadeAgain(t *testing.T) {
	s := newStack(t, tofutest.Lab)
	a := s.resource("Note", "a", `{"name":"a"}`)
	s.up(a)
	whole, err := os.ReadFile(s.opts.SchemaFile)
	s.must(err)
	s.must(os.WriteFile(s.opts.SchemaFile, whole[:len(whole)/2], 0o600))
	s.expectPlan("", a)
	again, err := os.ReadFile(s.opts.SchemaFile)
	s.must(err)
	expect(t, "the size", len(again), len(whole))
}
