package purlintest_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/purlintest"
)

func TestAStacksLife(t *testing.T) {
	t.Parallel()
	stack := purlintest.New(t, purlintest.Options{})
	stack.Preview(buckets).Want(purlintest.Actions{"*": auto.Create})
	if made := stack.Resources("*"); len(made) > 0 {
		t.Fatalf("a preview made %v", made)
	}
	stack.Up(buckets)
	stack.Preview(buckets).Want(nil)

	stack.Config["team"], stack.Config["keyed"], stack.Secrets["key"] = "data", "true", "hunter2"
	plan := stack.Up(buckets)
	plan.Want(purlintest.Actions{"logs": auto.Update})
	plan.Forbid(auto.Replace, auto.Delete)
	if changes := plan.Step("logs").Changes; len(changes) != 2 {
		t.Errorf("the changes are %v", changes)
	}
	if got := purlintest.Fields[bucketValue](stack, "storage/v1:Bucket::logs"); got.Labels["key"] != "hunter2" || got.Metageneration < 1 {
		t.Errorf("the bucket is %+v", got)
	}
	if purlintest.Output[int](stack, "count") != 2 || purlintest.Output[string](stack, "key") != "hunter2" ||
		!purlintest.Output[auto.Value](stack, "key").HasSecret() {
		t.Error("an output is wrong")
	}
	seen := 0
	purlintest.Each(stack, "storage/v1:Bucket", func(bucketValue) error { seen++; return nil })
	if seen != 2 {
		t.Errorf("Each saw %d buckets", seen)
	}

	stack.Config["location"] = "EU"
	stack.Preview(buckets).Want(purlintest.Actions{"logs": auto.Replace})
	stack.Destroy().Want(purlintest.Actions{"logs": auto.Delete, "assets": auto.Delete})
	if left := stack.Resources("*"); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestDrift(t *testing.T) {
	t.Parallel()
	for token, a := range map[string]args{
		bucketType:                           {Location: purlin.String("US")},
		"google-native:pubsub/v1:Topic":      {},
		"google-native:compute/beta:Address": {Region: purlin.String("us-central1")},
		"google-native:bigquery/v2:Dataset":  {},
	} {
		t.Run(token, func(t *testing.T) {
			t.Parallel()
			a.Labels = purlin.StringMap{"team": purlin.String("web")}
			program := func(ctx *purlin.Context) error { return declare(ctx, token, "it", a) }
			stack := purlintest.New(t, purlintest.Options{})
			stack.Up(program)
			stack.EditInCloud("it", "labels.team", "intruder")
			plan := stack.Up(program)
			plan.Want(purlintest.Actions{"it": auto.Update})
			if c := plan.Step("it").Changes; len(c) != 1 || !c[0].Drift || c[0].Old.String() != "intruder" {
				t.Errorf("the changes are %v", c)
			}
			stack.EditInCloud("it", "labels", nil)
			stack.Refresh().Want(purlintest.Actions{"it": auto.Update})
			stack.DeleteInCloud("it")
			stack.Preview(program).Want(purlintest.Actions{"it": auto.Create})
		})
	}
}

func TestDriftFindsANameThatIsEscaped(t *testing.T) {
	t.Parallel()
	program := func(ctx *purlin.Context) error {
		return declare(ctx, "google-native:storage/v1:BucketObject", "page",
			args{Bucket: purlin.String("assets"), Name: purlin.String("docs/100% new.txt"), Content: purlin.String("x")})
	}
	stack := purlintest.New(t, purlintest.Options{})
	stack.Sibling("base").Up(buckets)
	stack.Up(program)
	stack.DeleteInCloud("page")
	stack.Preview(program).Want(purlintest.Actions{"page": auto.Create})
}

func TestSiblingsShareTheCloudAndTheState(t *testing.T) {
	t.Parallel()
	reader := func(ctx *purlin.Context) error {
		found, err := binding.Lookup[bucketValue](ctx, bucketType, "assets", nil)
		if err == nil {
			ctx.Export("found", purlin.Sprintf("%s %d in %s", found.Name, purlin.StackOutput[int64](ctx, "base", "count"), ctx.Stack()))
		}
		return err
	}
	stack := purlintest.New(t, purlintest.Options{Stack: "prod"})
	_ = stack.UpFails(reader, "assets")
	stack.Sibling("base").Up(buckets)
	stack.Up(reader)
	if got := purlintest.Output[string](stack, "found"); got != "assets 2 in prod" {
		t.Errorf("got %q", got)
	}
	if problems := auto.Errors(stack.UpFails(buckets, "exists")); len(problems) != 1 || problems[0].Resource.Name() != "assets" {
		t.Errorf("got %v", problems)
	}
}

// The test's own server plays the real clouds.
func TestNothingRealIsReached(t *testing.T) {
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s %s left the sandbox", r.Method, r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer outside.Close()
	dir := t.TempDir()
	kubeconfig := fmt.Sprintf(`{"current-context":"c","contexts":[{"name":"c","context":{"cluster":"c"}}],`+
		`"clusters":[{"name":"c","cluster":{"server":%q}}]}`, outside.URL)
	if err := os.WriteFile(filepath.Join(dir, "kubeconfig"), []byte(kubeconfig), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"PURLIN_GOOGLE_ENDPOINT": outside.URL, "GOOGLE_PROJECT": "real-project", "KUBECONFIG": filepath.Join(dir, "kubeconfig"),
		"PURLIN_STATE": filepath.Join(dir, "state.db"), "PURLIN_KEY_FILE": filepath.Join(dir, "key"),
	} {
		t.Setenv(name, text)
	}
	program := func(ctx *purlin.Context) error {
		credentials := fmt.Sprintf(`{"type":"authorized_user","refresh_token":"r","token_uri":%q}`, outside.URL)
		google, googleErr := purlin.NewGoogleProvider(ctx, "google", &purlin.GoogleProviderArgs{Credentials: purlin.String(credentials)})
		cluster, clusterErr := purlin.NewKubernetesProvider(ctx, "cluster",
			&purlin.KubernetesProviderArgs{Kubeconfig: purlin.String(kubeconfig), Context: purlin.String("c")})
		return errors.Join(googleErr, clusterErr, buckets(ctx), configMap(ctx, purlin.Provider(cluster)),
			declare(ctx, "google-native:pubsub/v1:Topic", "events", args{}, purlin.Provider(google)))
	}
	_ = purlintest.New(t, purlintest.Options{}).UpFails(program, "no Kubernetes cluster")

	stack := purlintest.New(t, purlintest.Options{Kubernetes: true})
	stack.Up(program).Want(purlintest.Actions{"*": auto.Create})
	if name := stack.Resource("events").Outputs.Get("name").String(); !strings.HasPrefix(name, "projects/sandbox/topics/events-") {
		t.Errorf("the topic is %s", name)
	}
	stack.EditInCloud("settings", `data["app.ini"]`, "b")
	stack.Refresh()
	if got := stack.Resource("settings").Outputs.Get("data", "app.ini").String(); got != "b" {
		t.Errorf("after an edit the cluster has %q", got)
	}
	stack.DeleteInCloud("settings")
	stack.Up(program).Want(purlintest.Actions{"settings": auto.Create})
	wantAddresses(t, stack.Sibling("edge")) // here, to share the cluster
	stack.Destroy().Want(purlintest.Actions{"*": auto.Delete})
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the environment's folder now holds %v", entries)
	}
}
