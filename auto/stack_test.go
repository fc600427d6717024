package auto_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/google/emulator"
)

func TestLifeOfAStack(t *testing.T) {
	t.Parallel()
	f, ctx := newFixture(t), t.Context()
	plan, err := f.Preview(ctx, auto.Options{})
	must(t, err)
	equal(t, "planned", plan.Summary, auto.Summary{Create: 2})
	equal(t, "shown", strings.Contains(plan.String(), `storage/v1:Bucket "logs"`), true)
	equal(t, "source", strings.HasPrefix(stepOf(t, plan, "logs").Source, "harness_test.go:"), true)
	f.hasObjects(0)

	var events []string
	result, err := f.Up(ctx, auto.Options{
		Events: func(e auto.Event) { events = append(events, fmt.Sprint(e.Type, " ", e.Action, " ", e.URN.Name())) },
	})
	must(t, err)
	equal(t, "events", strings.Join(events, ", "), "start create logs, done create logs, start create data, done create data")
	logs := result.Outputs["logs"].String()
	equal(t, "name", logs, stepOf(t, plan, "logs").Inputs.Get("name").String())
	equal(t, "changes", f.up(auto.Summary{Same: 2}).Plan.HasChanges(), false)

	f.Config = map[string]string{"team": "blue"}
	change := stepOf(t, f.up(auto.Summary{Update: 1, Same: 1}).Plan, "logs").Changes[0]
	equal(t, "change", fmt.Sprint(change), "{labels.team red blue false false}")

	must(t, f.google.Edit("b/"+logs, map[string]any{"labels.team": "green"}))
	result, err = f.Refresh(ctx, auto.Options{})
	must(t, err)
	equal(t, "refreshed", result.Summary, auto.Summary{Update: 1, Same: 1})
	resources, err := f.Resources(ctx)
	must(t, err)
	var bucket struct {
		Generation int64             `purlin:"metageneration"` // a string on the wire
		Labels     map[string]string `json:"labels"`
	}
	must(t, resources[0].Outputs.Decode(&bucket))
	equal(t, "stored label", bucket.Labels["team"], "green")
	equal(t, "decoded a generation", bucket.Generation > 0, true)

	failsWith(t, f.Remove(ctx), "still has resources")
	f.Program = nil
	result, err = f.Destroy(ctx, auto.Options{})
	must(t, err)
	equal(t, "destroyed", result.Summary, auto.Summary{Delete: 2})
	f.hasObjects(0)
	names, err := f.Project.Stacks(ctx)
	equal(t, "stacks", fmt.Sprint(names, err), "[dev] <nil>")
	must(t, f.Remove(ctx))

	_, destroy := f.Destroy(ctx, auto.Options{})
	_, refresh := f.Refresh(ctx, auto.Options{})
	_, outputs := f.Outputs(ctx)
	for _, err := range []error{destroy, refresh, outputs, f.Remove(ctx)} {
		equal(t, fmt.Sprint(err, " is ErrNoStack"), errors.Is(err, auto.ErrNoStack), true)
	}
	names, err = f.Project.Stacks(ctx)
	equal(t, "stacks", fmt.Sprint(names, err), "[] <nil>")
}

func TestApprovalAndTargets(t *testing.T) {
	t.Parallel()
	f, no := newFixture(t), errors.New("no")
	result, err := f.Up(t.Context(), auto.Options{Approve: func(*auto.Plan) error { return no }})
	equal(t, "refused", errors.Is(err, no), true)
	equal(t, "planned", result.Plan.Summary.Create, 2)
	f.hasObjects(0)

	result, err = f.Up(t.Context(), auto.Options{Targets: []string{"logs"}})
	must(t, err)
	equal(t, "steps", len(result.Plan.Steps), 1)
	plan, err := f.Preview(t.Context(), auto.Options{})
	must(t, err)
	equal(t, "what the target left out", stepOf(t, plan, "storage/v1:Bucket::data").Action, auto.Create)
	f.hasObjects(1)
	_, err = f.Destroy(t.Context(), auto.Options{Excludes: []string{"lgos"}})
	failsWith(t, err, "lgos")
	f.hasObjects(1)
}

func TestFailedStepIsTyped(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.google.Inject(emulator.Fault{Method: "storage.buckets.insert", Skip: 1, Status: http.StatusBadRequest, Message: "not today"})
	result, err := f.Up(t.Context(), auto.Options{})
	problem, ok := errors.AsType[*auto.Error](err)
	if !ok || problem.Resource.Name() != "data" || len(auto.Errors(err)) != 1 {
		t.Fatalf("got %v, want one problem, with data", err)
	}
	failsWith(t, problem.Cause, "not today")
	equal(t, "done", result.Summary, auto.Summary{Create: 1})
	f.up(auto.Summary{Create: 1, Same: 1})
}

func TestSecretsStaySecret(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-hunter2"
	f := newFixture(t)
	f.Secrets = map[string]string{"token": secret}
	result := f.up(auto.Summary{Create: 2})
	outputs, err := f.Outputs(t.Context())
	must(t, err)
	resources, err := f.Resources(t.Context())
	must(t, err)
	equal(t, "revealed", outputs["token"].Reveal().String(), secret)
	failsWith(t, outputs["token"].Decode(new(string)), "Reveal")

	all := []any{result, *result.Plan, outputs, resources}
	written, err := json.Marshal(all)
	must(t, err)
	written = fmt.Appendf(written, "%v %+v %#v", all, all, all)
	files, _ := filepath.Glob(f.Project.State + "*")
	for _, file := range files {
		data, _ := os.ReadFile(file) // the folder of locks has no bytes
		written = append(written, data...)
	}
	equal(t, "in clear", strings.Contains(string(written), secret), false)

	f.Project.Key = newFixture(t).Project.Key
	_, err = f.Outputs(t.Context())
	failsWith(t, err, "cannot decrypt")
	failsWith(t, err, "not in Project.Key;") // the environment's key does not count here
}

func TestNoKeyIsMade(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, home)
	}
	f := newFixture(t)
	key := f.Project.Key
	f.Project.Key, f.Secrets = "", map[string]string{"token": "hunter2-hunter2"}
	_, err := f.Up(t.Context(), auto.Options{})
	failsWith(t, err, "set Project.Key")
	f.hasObjects(0)

	f.Program = password // its secret is a result, so the step is under way by then
	_, err = f.Up(t.Context(), auto.Options{})
	failsWith(t, err, "set Project.Key")

	f.Project.Getenv = func(name string) string { return map[string]string{"PURLIN_KEY": key}[name] }
	equal(t, "has a secret", f.up(auto.Summary{Create: 1}).Outputs["password"].HasSecret(), true)
	entries, err := os.ReadDir(home)
	equal(t, "home folder", fmt.Sprint(entries, err), "[] <nil>")
}

func TestBadInput(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*auto.Stack){
		"cannot name a project":  func(s *auto.Stack) { s.Project.Name = "a::b" },
		"is not a stack name":    func(s *auto.Stack) { s.Name = "../dev" },
		"no place for the state": func(s *auto.Stack) { s.Project.State = "" },
		"Project.State":          func(s *auto.Stack) { s.Project.State = "mysql://db" },
		"state in Cloud Storage": func(s *auto.Stack) {
			s.Project.State, s.Project.Getenv = "gs://state", func(name string) string {
				return map[string]string{"STORAGE_EMULATOR_HOST": s.Project.Sandbox.GoogleEndpoint}[name]
			}
		},
		"has no program":             func(s *auto.Stack) { s.Program = nil },
		"in both Config and Secrets": func(s *auto.Stack) { s.Config = map[string]string{"a": "b"}; s.Secrets = s.Config },
		"no schema under gen":        func(s *auto.Stack) { s.Project.Files = fstest.MapFS{"infra/gen/x": {}} },
		"file is damaged":            func(s *auto.Stack) { s.Project.Files = fstest.MapFS{"gen/google/storage/v1/purlin-schema.json": {}} },
		"set Sandbox.GoogleEndpoint": func(s *auto.Stack) { s.Project.Sandbox = &auto.Sandbox{} },
		"set Sandbox.Kubeconfig":     func(s *auto.Stack) { s.Program = configMap },
	} {
		f := newFixture(t)
		spoil(&f.Stack)
		_, err := f.Up(t.Context(), auto.Options{})
		failsWith(t, err, want)
		f.hasObjects(0)
	}
}

func TestFilesOutrankTheCatalog(t *testing.T) {
	t.Parallel()
	const path = "gen/google/storage/v1/purlin-schema.json"
	schema, err := os.ReadFile("../examples/tenants/" + path)
	must(t, err)
	f := newFixture(t)
	f.up(auto.Summary{Create: 2})
	f.Config = map[string]string{"team": "blue"}

	f.Project.Files = fstest.MapFS{"quirks/storage.yaml": {Data: []byte("types:\n  Bucket:\n    replace: [labels]\n")}}
	plan, err := f.Preview(t.Context(), auto.Options{})
	must(t, err)
	equal(t, "with the project's quirks", stepOf(t, plan, "logs").Action, auto.Replace)

	f.Project.Files = fstest.MapFS{path: {Data: []byte(strings.ReplaceAll(string(schema), `"labels"`, `"stickers"`))}}
	_, err = f.Preview(t.Context(), auto.Options{})
	failsWith(t, err, "labels")
}

func TestCredentialsAndEndpoints(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		sandbox     bool
		token, want string
	}{
		"a sandbox sends nothing":          {true, "explicit-token", ""},
		"an endpoint gets what is given":   {false, "explicit-token", "Bearer explicit-token"},
		"an endpoint gets nothing unasked": {false, "", ""},
	} {
		f := newFixture(t)
		f.serve(func(w http.ResponseWriter, r *http.Request) {
			equal(t, name, r.Header.Get("Authorization"), tc.want)
			f.google.ServeHTTP(w, r)
		})
		env := map[string]string{
			"PURLIN_GOOGLE_ENDPOINT": f.server.URL, "GOOGLE_PROJECT": "shop-dev", "GOOGLE_OAUTH_ACCESS_TOKEN": tc.token, "PURLIN_STATE": "bad://",
		}
		f.Project.Getenv = func(name string) string { return env[name] }
		if !tc.sandbox {
			f.Project.Sandbox = nil
		}
		f.up(auto.Summary{Create: 2})
	}
}

func TestValue(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.Program = func(ctx *purlin.Context) error {
		id, err := purlin.NewRandomID(ctx, "id", nil)
		ctx.Export("plain", map[string]any{"list": []any{1, "a\"<b"}, "id": id.ID})
		ctx.Export("hidden", purlin.Secret(purlin.StringMap{"key": purlin.String("text")}))
		ctx.Export("list", purlin.Secret(purlin.StringList{purlin.String("text")}))
		return err
	}
	plan, err := f.Preview(t.Context(), auto.Options{})
	must(t, err)
	v := map[string]auto.Value{}
	for _, change := range plan.OutputChanges {
		v[change.Path] = change.New
	}
	for _, tc := range []struct {
		got  any
		want string
	}{
		{auto.Value{}, "null"},
		{v["plain"].Keys(), "[id list]"},
		{v["plain"].Get("list").Items(), `[1 a"<b]`},
		{v["plain"].Get("no", "such").IsNull(), "true"},
		{v["plain"].Get("id"), "[unknown]"},
		{v["plain"].Decode(new(any)) != nil, "true"},
		{v["hidden"].Keys(), "[]"},
		{v["hidden"].Get("key"), "[secret]"},
		{v["hidden"].Reveal(), `{"key":"text"}`},
		{v["list"].Items(), "[[secret]]"},
	} {
		equal(t, "printed", fmt.Sprint(tc.got), tc.want)
	}
}
