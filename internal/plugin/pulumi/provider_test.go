package pulumi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const box = "shelf:index:Box"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func texts(pairs ...string) value.Object {
	object := value.Object{}
	for i := 0; i < len(pairs); i += 2 {
		object[pairs[i]] = value.String(pairs[i+1])
	}
	return object
}

// install puts the shelf on the PATH, and returns its factory.
func install(t *testing.T) provider.Factory {
	self, err := os.Executable()
	must(t, err)
	folder := t.TempDir()
	must(t, os.Symlink(self, filepath.Join(folder, "pulumi-resource-shelf")))
	t.Setenv("PATH", folder)
	t.Setenv("XDG_CACHE_HOME", folder)
	env := registry.Env{CheckHarmless: func(string) error { return nil }}
	factory, err := Plugins(env).Entry("shelf").New(env)
	must(t, err)
	return factory
}

func TestTheContract(t *testing.T) {
	dir := t.TempDir()
	providertest.Run(t, providertest.Subject{
		Open: install(t), Settings: texts("dir", dir), Token: box, HoldsData: true, Field: value.Keys("label"),
		Inputs: texts("label", "old"), Updated: texts("label", "new"), Replaced: texts("label", "old", "shape", "round"), Invalid: texts(),
		Invocation: provider.InvokeRequest{Token: "shelf:index:echo", Arguments: texts("a", "b")}, Answer: texts("a", "b"),
		Drift: func(o provider.Object) error {
			return os.WriteFile(filepath.Join(dir, o.ID), texts("name", o.ID, "label", "other").Value().JSON(), 0o600)
		},
	})
}

// driver makes the engine's calls.
type driver struct {
	*testing.T
	*hosted
	printed []string
}

func open(t *testing.T, settings value.Object) *driver {
	d, run := &driver{T: t}, provider.NewRun(2)
	run.Host = &provider.Host{
		Conceal: func(value.Value) {}, Print: func(line string) { d.printed = append(d.printed, line) }, ShowPrinted: func(provider.Caution) {},
	}
	opened, err := install(t)(t.Context(), provider.Config{Settings: settings, Run: run})
	must(t, err)
	t.Cleanup(func() { must(t, opened.Close()) })
	d.hosted = opened.(*hosted)
	return d
}

func address(token string) urn.URN { return urn.New("dev", "test", "", token, "it") }

func (d *driver) mutation(token string, old *provider.Object, inputs, plugin value.Object) provider.Mutation {
	m := provider.Mutation{URN: address(token), Old: old, RequestID: uuid.NewString()}
	if inputs != nil {
		checked, err := d.Check(d.Context(), provider.CheckRequest{URN: m.URN, Inputs: inputs, Old: old, Plugin: plugin, Suffix: m.RequestID[:7]})
		must(d.T, err)
		m.New = &checked.Object
	}
	m.Progress = d.Prepare(m)
	return m
}

func (d *driver) make(token string, inputs value.Object) provider.Object {
	made, err := d.Create(d.Context(), d.mutation(token, nil, inputs, nil))
	must(d.T, err)
	return made
}

func TestWhatCannotBeReadHasNotVanished(t *testing.T) {
	d := open(t, texts("dir", t.TempDir()))
	for _, name := range []string{"Echo", "Bare", "Unimplemented", "Silent"} {
		made := d.make("shelf:index:"+name, texts("label", "a"))
		live, err := d.Read(t.Context(), provider.Stored{URN: address("shelf:index:" + name), Object: made})
		if err != nil || live == nil || !value.Equal(live.Inputs.Value(), made.Inputs.Value()) || live.Outputs["label"].Text() != "a" {
			t.Errorf("%s: got %v, %v", name, live, err)
		}
	}
}

func TestAFailedCreateIsTheSameAfterAKill(t *testing.T) {
	const secret = "hush-hush"
	d := open(t, texts("dir", t.TempDir()))
	for fault, leaves := range map[string]bool{"refuse": false, "partial": true} {
		m := d.mutation(box, nil, value.Object{"label": value.String(secret).Secret(), "fault": value.String(fault)}, nil)
		_, fresh := d.Create(t.Context(), m)
		_, stored := d.Recover(t.Context(), m)
		for _, err := range []error{fresh, stored} {
			failure, known := errors.AsType[*provider.Failure](err)
			if !known || (failure.Left != nil) != leaves || !strings.Contains(err.Error(), "no room") || strings.Contains(err.Error(), secret) {
				t.Fatalf("%s: got %v", fault, err)
			}
			if left := failure.Left; leaves && (left.Problem == "" || strings.Contains(left.Problem, secret) || !left.Outputs["label"].IsSecret()) {
				t.Errorf("it leaves %+v", left)
			}
		}
	}
}

func TestACrashOrNonsenseLeavesTheOutcomeOpen(t *testing.T) {
	for fault, want := range map[string]string{"crash": "the provider shelf crashed (exit status 3)", "nonsense": "not in its protocol"} {
		d := open(t, texts("dir", t.TempDir()))
		m := d.mutation(box, nil, texts("label", "a", "fault", fault), nil)
		_, err := d.Create(t.Context(), m)
		if _, known := errors.AsType[*provider.Failure](err); known || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", fault, err)
		}
		if _, err := d.Recover(t.Context(), m); !errors.As(err, new(*provider.AmbiguousError)) {
			t.Errorf("%s: Recover gives %v", fault, err)
		}
	}
}

func TestOnlyWarningsAreShown(t *testing.T) {
	d := open(t, texts("dir", t.TempDir()))
	d.make(box, texts("label", "a", "fault", "log"))
	if got := strings.Join(d.printed, "\n"); got != "the provider shelf: careful" {
		t.Errorf("got %q", got)
	}
}

func TestSettingsThatReplace(t *testing.T) {
	before := t.TempDir()
	made := open(t, texts("dir", before, "accessToken", "hush-hush")).make(box, texts("label", "a"))
	if stored := string(made.Private.Value().JSON()); strings.Contains(stored, "hush") {
		t.Errorf("the record holds %s", stored)
	}
	d := open(t, texts("dir", t.TempDir()))
	live, err := d.Read(t.Context(), provider.Stored{URN: address(box), Object: made})
	if err != nil || live == nil {
		t.Fatalf("Read gives %v, %v", live, err)
	}
	next := d.mutation(box, live, texts("label", "a"), nil).New
	plan, err := d.Plan(t.Context(), provider.PlanRequest{URN: address(box), Old: live, New: next})
	if err != nil || len(plan.Changes) != 1 || !plan.Changes[0].Replace {
		t.Errorf("the plan is %+v, %v", plan, err)
	}
	must(t, d.Delete(t.Context(), d.mutation(box, live, nil, nil)))
	if left, _ := os.ReadDir(before); len(left) > 0 {
		t.Errorf("the old folder still has %v", left)
	}
}

func TestUnknownSettingsReachNoPlugin(t *testing.T) {
	made := open(t, texts("dir", t.TempDir())).make(box, texts("label", "a"))
	d := open(t, value.Object{"dir": value.Unknown()})
	live, err := d.Read(t.Context(), provider.Stored{URN: address(box), Object: made})
	must(t, err)
	for label, want := range map[string]int{"a": 0, "b": 1} {
		next := d.mutation(box, live, texts("label", label), nil).New
		plan, err := d.Plan(t.Context(), provider.PlanRequest{URN: address(box), Old: live, New: next})
		if err != nil || len(plan.Changes) != want {
			t.Errorf("%s: the plan is %+v, %v", label, plan, err)
		}
	}
}

func TestARecordKeepsItsParameter(t *testing.T) {
	const token = "wrapped:index:Box"
	settings := texts("dir", t.TempDir())
	plugin := Options{Package: Package{Name: "shelf", Parameter: &Parameter{Name: "wrapped", Value: []byte("recipe")}}}.Encode()
	first, second := open(t, settings), open(t, settings)
	made, err := first.Create(t.Context(), first.mutation(token, nil, texts("label", "a"), plugin))
	must(t, err)
	must(t, second.Delete(t.Context(), second.mutation(token, &made, nil, nil)))
}

func TestASandboxStartsNoPluginThatIsNotHarmless(t *testing.T) {
	refusal := errors.New("not harmless")
	env := registry.Env{CheckHarmless: func(string) error { return refusal }}
	_, opening := Plugins(env).Entry("shelf").New(env)
	_, describing := NewHost(env).Schema(t.Context(), Package{Name: "shelf"})
	if !errors.Is(opening, refusal) || !errors.Is(describing, refusal) {
		t.Errorf("got %v and %v", opening, describing)
	}
}

func TestWhichTypesHoldData(t *testing.T) {
	project := fstest.MapFS{"quirks/pulumi/shelf.yaml": {Data: []byte("holdings: {none: [shelf_label]}")}}
	for token, want := range map[string]bool{
		"gcp:storage/bucket:Bucket": true, "gcp:sql/databaseInstance:DatabaseInstance": true, "gcp:compute/disk:Disk": true,
		"gcp:storage/bucketIAMMember:BucketIAMMember": false, "gcp:projects/iAMMember:IAMMember": false,
		"gcp:compute/firewall:Firewall": false, "gcp:cloudrunv2/service:Service": false, "gcp:serviceaccount/key:Key": false,
		"google:index/computeFirewall:ComputeFirewall": false, "google:index/storageBucket:StorageBucket": true,
		"random:index/randomId:RandomId": false, "tls:index/privateKey:PrivateKey": false, "command:local:Command": false,
		"docker:index/image:Image": false, "docker:index/volume:Volume": true, "docker-build:index:Image": false,
		box: true, "shelf:index:Label": false,
	} {
		loaded, err := tofurules.ForPulumi(project, urn.PackageOf(token))
		must(t, err)
		if got := (rules{loaded}).holdsData(token); got != want {
			t.Errorf("%s: got %t", token, got)
		}
	}
}

func TestDrift(t *testing.T) {
	parse := func(text string) value.Object {
		parsed, err := value.ParseJSON([]byte(text))
		must(t, err)
		return parsed.Fields()
	}
	stored := &provider.Object{
		Inputs: parse(`{"a":"x","tags":{"k":"v"},"zone":"z"}`), Outputs: parse(`{"a":"x","tags":{"k":"v"},"zone":"url/z"}`),
	}
	for _, c := range [][3]string{
		{`{"a":"x","tags":{"k":"v"},"zone":"url/z","etag":"2"}`, `{"zone":"url/z","b":1}`, `{"a":"x","tags":{"k":"v"},"zone":"z"}`},
		{`{"a":"y","tags":{"k":"v"},"zone":"url/z"}`, `{}`, `{"a":"y","tags":{"k":"v"},"zone":"z"}`},
		{`{"a":"x","tags":{"k":"v","n":"m"},"zone":"url/y"}`, `{"tags":{"n":"m"},"zone":"y"}`, `{"a":"x","tags":{"k":"v","n":"m"},"zone":"y"}`},
	} {
		if got := string(drifted(stored, parse(c[0]), parse(c[1])).Value().JSON()); got != c[2] {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func TestDoctorLooksForEachStoredVersion(t *testing.T) {
	install(t)
	t.Setenv("PULUMI_HOME", t.TempDir())
	examine := Plugins(registry.Env{CheckHarmless: func(string) error { return nil }}).Examine
	for name, want := range map[string]string{"shelf": "pulumi-resource-shelf", "absent": "plugin absent is not installed"} {
		health, err := examine(t.Context(), name, []provider.Stored{{URN: address(name + ":index:Box")}})
		if err != nil || !strings.Contains(health.Message, want) {
			t.Errorf("%s: got %+v, %v", name, health, err)
		}
	}
}

func TestAProjectThatIsNamedLikeItsPackage(t *testing.T) {
	env := registry.Env{Project: registry.Project{Dir: t.TempDir()}}
	must(t, os.WriteFile(filepath.Join(env.Project.Dir, "Pulumi.yaml"), []byte("name: docker\nruntime: go\n"), 0o600))
	config := texts("host", "there", "gcp:project", "p", goal.AllowDataLoss, "a")
	given := asTexts(goal.Settings(config, Plugins(env).Entry("docker").Settings.Prefixes))
	if got := string(given.Value().JSON()); got != `{"host":"there"}` {
		t.Errorf("the plugin gets %s", got)
	}
}
