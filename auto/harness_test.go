package auto_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/cli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
)

var cluster controlplanetest.Shared

// asPurlin, in the environment, makes the test binary the purlin command.
const asPurlin = "AUTO_TEST_AS_PURLIN"

func TestMain(m *testing.M) {
	if os.Getenv(asPurlin) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(cluster.Run(m))
}

// What `purlin add storage/v1:Bucket` generates, cut short.
type (
	Bucket struct {
		purlin.ResourceBase
		Name purlin.Output[string] `purlin:"name"`
	}
	BucketArgs struct {
		Name     purlin.Input[string]            `purlin:"name"`
		Location purlin.Input[string]            `purlin:"location"`
		Labels   purlin.Input[map[string]string] `purlin:"labels"`
	}
)

func NewBucket(ctx *purlin.Context, name string, args *BucketArgs, opts ...purlin.Option) (*Bucket, error) {
	return binding.New[Bucket](ctx, "google-native:storage/v1:Bucket", name, args, opts)
}

// twoBuckets makes logs, and then data, which is labelled with its name.
func twoBuckets(ctx *purlin.Context) error {
	logs, err := NewBucket(ctx, "logs", &BucketArgs{
		Location: purlin.Config(ctx, "location", purlin.String("US")),
		Labels:   purlin.StringMap{"team": purlin.Config(ctx, "team", purlin.String("red")), "token": purlin.SecretConfig[string](ctx, "token")},
	})
	if err != nil {
		return err
	}
	ctx.Export("logs", logs.Name)
	ctx.Export("token", purlin.SecretConfig[string](ctx, "token"))
	_, err = NewBucket(ctx, "data", &BucketArgs{Labels: purlin.StringMap{"logs": logs.Name}})
	return err
}

// fixture is a stack of twoBuckets on an emulator of its own.
type fixture struct {
	auto.Stack
	t      *testing.T
	google *emulator.Server
	server *httptest.Server
	// intercept, if set, stands between the server and the emulator.
	intercept atomic.Pointer[http.HandlerFunc]
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	google, err := emulator.New(emulator.Options{})
	must(t, err)
	key, err := age.GenerateX25519Identity()
	must(t, err)
	f := &fixture{t: t, google: google}
	f.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept := f.intercept.Load(); intercept != nil {
			(*intercept)(w, r)
		} else {
			google.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(f.server.Close)
	f.Stack = auto.Stack{Name: "dev", Program: twoBuckets, Project: auto.Project{
		Name: "shop", State: filepath.Join(t.TempDir(), "state.db"), Key: key.String(),
		Getenv: func(string) string { return "" }, Sandbox: &auto.Sandbox{GoogleEndpoint: f.server.URL},
	}}
	return f
}

func (f *fixture) serve(intercept http.HandlerFunc) { f.intercept.Store(&intercept) }

func (f *fixture) up(want auto.Summary) auto.Result {
	f.t.Helper()
	result, err := f.Up(f.t.Context(), auto.Options{})
	must(f.t, err)
	equal(f.t, "summary", result.Summary, want)
	return result
}

func (f *fixture) hasObjects(want int) {
	f.t.Helper()
	objects, err := f.google.Objects()
	must(f.t, err)
	equal(f.t, "objects in the emulator", len(objects), want)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func failsWith(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

func stepOf(t *testing.T, plan *auto.Plan, name string) auto.Step {
	t.Helper()
	for _, step := range plan.Steps {
		if step.URN.Matches(name) {
			return step
		}
	}
	t.Fatalf("no step for %s in\n%s", name, plan)
	return auto.Step{}
}
