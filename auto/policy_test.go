package auto_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

func ruleFile(path, types, require string, more ...string) fs.FS {
	text := "rules:\n- name: house-rule\n  types: ['" + types + "']\n  message: keep to it\n  require: |\n    " + require + "\n"
	return fstest.MapFS{path: {Data: []byte(text + strings.Join(more, "\n"))}}
}

func (f *fixture) require(expression string, more ...string) {
	f.Project.Files = ruleFile("policies/rules.yaml", "storage/v1:Bucket", expression, more...)
}

func wantViolations(t *testing.T, err error, names string) {
	t.Helper()
	var got []string
	for _, problem := range auto.Errors(err) {
		if !errors.Is(problem, auto.ErrPolicy) {
			t.Fatalf("%v is no violation", problem)
		}
		got = append(got, problem.Resource.Name())
	}
	equal(t, "violators", strings.Join(got, " "), names)
}

func TestPoliciesHoldForTheWholeStack(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	f.require(`name != "logs" || inputs.location == "EU"`)
	_, err := f.Up(ctx, auto.Options{})
	wantViolations(t, err, "logs")
	f.hasObjects(0)

	f.require(`name != "logs" || inputs.location == "EU"`, "  advisory: true")
	equal(t, "warned", strings.Contains(f.up(auto.Summary{Create: 2}).Plan.String(), "advisory policy house-rule is violated"), true)

	f.require(`name != "logs" || inputs.location == "EU"`)
	_, err = f.Preview(ctx, auto.Options{})
	wantViolations(t, err, "logs") // though it is unchanged
	_, err = f.Refresh(ctx, auto.Options{})
	must(t, err)

	f.require(`name != "logs" || inputs.labels.team == old.labels.team`)
	f.up(auto.Summary{Same: 2})
	f.Config = map[string]string{"team": "blue"}
	_, err = f.Up(ctx, auto.Options{Targets: []string{"data"}})
	wantViolations(t, err, "logs") // by what is declared, and not what is stored

	f.require(`action != "delete" || !dataLoss || inputs.labels.?team.orValue("") != "red"`)
	_, err = f.Destroy(ctx, auto.Options{})
	wantViolations(t, err, "logs")
	f.hasObjects(2)

	f.require("false")
	_, err = f.Destroy(ctx, auto.Options{})
	must(t, err)
	f.hasObjects(0)
}

func TestAnUnknownValueIsCheckedBeforeItsStep(t *testing.T) {
	t.Parallel()
	type timed struct {
		purlin.ResourceBase
		Created purlin.Output[string] `purlin:"timeCreated"`
	}
	f := newFixture(t)
	f.Program = func(ctx *purlin.Context) error {
		first, err := binding.New[timed](ctx, "google-native:storage/v1:Bucket", "first", &BucketArgs{}, nil)
		if err != nil {
			return err
		}
		year := purlin.Apply(first.Created, func(text string) (string, error) { return text[:2], nil })
		_, err = NewBucket(ctx, "second", &BucketArgs{Labels: purlin.StringMap{"century": year}})
		return err
	}
	f.require(`inputs.labels.?century.orValue("") != "20"`)
	plan, err := f.Preview(t.Context(), auto.Options{})
	must(t, err)
	equal(t, "shown", strings.Contains(plan.String(), `"second": policy house-rule is not yet checked`), true)
	_, err = f.Up(t.Context(), auto.Options{})
	wantViolations(t, err, "second")
	f.hasObjects(1)
}

func TestImposedPolicies(t *testing.T) {
	t.Parallel()
	f, dir := newFixture(t), filepath.Join(t.TempDir(), "org")
	f.Project.Getenv = func(name string) string { return map[string]string{"PURLIN_POLICIES": dir}[name] }
	_, err := f.Up(t.Context(), auto.Options{})
	failsWith(t, err, "cannot be read")
	must(t, os.Mkdir(dir, 0o700))
	_, err = f.Up(t.Context(), auto.Options{})
	failsWith(t, err, "holds no rule")
	must(t, os.CopyFS(dir, ruleFile("a.yml", "*", `name != "data"`)))
	_, err = f.Up(t.Context(), auto.Options{})
	wantViolations(t, err, "data")
	f.hasObjects(0)
}

type policed struct {
	Name string `json:"name" resource:"id"`
	TTL  int    `json:"ttl"`
}

func (*policed) Create(*purlin.Call) error { return nil }
func (*policed) Read(*purlin.Call) error   { return purlin.ErrNotFound }
func (*policed) Delete(*purlin.Call) error { return nil }

var policedType = purlin.Define[policed]("test:Policed")

func TestPoliciesKnowGoAndHostedTypes(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Project.Sandbox.Harmless = []string{"go:test:Policed"}
	f.Program = func(ctx *purlin.Context) error {
		_, err := policedType.New(ctx, "a", &policed{Name: "a", TTL: 5})
		return err
	}
	hosted, _ := labStack(t, tofutest.NewWorld(t), "version: 1\n")
	for _, tc := range []struct {
		stack                auto.Stack
		types, require, want string
	}{
		{f.Stack, "go:test:Policed", "inputs.ttl >= 60", "is violated"},
		{f.Stack, "go:test:Policed", "!has(inputs.tll)", "undefined field 'tll'"},
		{f.Stack, "go:test:Polised", "true", "matches no type"},
		{hosted, lab + ":Note", `inputs.text != "text"`, "is violated"},
	} {
		tc.stack.Project.Policies = []fs.FS{ruleFile("a.yaml", tc.types, tc.require)}
		_, err := tc.stack.Preview(t.Context(), auto.Options{})
		failsWith(t, err, tc.want)
	}
}
