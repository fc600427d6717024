package auto_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

func TestCancelSavesRunningSteps(t *testing.T) {
	t.Parallel()
	for store, choose := range map[string]func(*fixture){
		"sqlite":   func(*fixture) {},
		"postgres": func(f *fixture) { f.Project.State = postgrestest.Start(f.t).URL() },
		"gcs": func(f *fixture) {
			env := map[string]string{
				"PURLIN_GOOGLE_ENDPOINT": f.server.URL, "GOOGLE_PROJECT": "shop-dev",
				"STORAGE_EMULATOR_HOST": gcstest.Start(f.t, gcstest.Options{}).URL(),
			}
			f.Project.State, f.Project.Sandbox, f.Project.Getenv = "gs://"+gcstest.Bucket+"/auto", nil, func(name string) string { return env[name] }
		},
	} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			choose(f)
			cancelInFirstStep(t, f)
		})
	}
}

func cancelInFirstStep(t *testing.T, f *fixture) {
	ctx, cancel := context.WithCancel(t.Context())
	f.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			cancel()
		}
		f.google.ServeHTTP(w, r)
	})
	result, err := f.Up(ctx, auto.Options{Grace: time.Hour})
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	equal(t, "done", result.Summary, auto.Summary{Create: 1})
	f.hasObjects(1)
	resources, err := f.Resources(t.Context())
	must(t, err)
	equal(t, "saved", len(resources), 1)
	f.up(auto.Summary{Create: 1, Same: 1})
}

func TestStepsPastGraceAreRecovered(t *testing.T) {
	t.Parallel()
	f, why := newFixture(t), errors.New("shutting down")
	ctx, cancel := context.WithCancelCause(t.Context())
	f.serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost || ctx.Err() != nil {
			f.google.ServeHTTP(w, r)
			return
		}
		f.google.ServeHTTP(httptest.NewRecorder(), r) // it takes effect, and is never answered
		cancel(why)
		<-r.Context().Done()
	})
	_, err := f.Up(ctx, auto.Options{Grace: time.Millisecond})
	equal(t, fmt.Sprint(err, " has both reasons"), errors.Is(err, context.Canceled) && errors.Is(err, why), true)
	failsWith(t, f.Remove(t.Context()), "still has resources")

	recovered := ""
	_, err = f.Up(t.Context(), auto.Options{Events: func(e auto.Event) {
		if e.Type == auto.EventRecovered {
			recovered += e.URN.Name()
		}
	}})
	must(t, err)
	equal(t, "recovered", recovered, "logs")
	f.hasObjects(2)
}

func TestCancelDoesNotWaitForTheProgram(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	f.Program = func(*purlin.Context) error {
		cancel()
		<-t.Context().Done()
		return nil
	}
	_, err := f.Up(ctx, auto.Options{Grace: time.Hour})
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
}

func TestRunsTakeTurns(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	_, err := f.Up(t.Context(), auto.Options{Approve: func(*auto.Plan) error {
		_, err := f.Up(t.Context(), auto.Options{LockTimeout: -1})
		equal(t, "locked", errors.Is(err, auto.ErrLocked), true)
		ctx, cancel := context.WithCancel(t.Context())
		_, err = f.Up(ctx, auto.Options{Events: func(auto.Event) { cancel() }})
		equal(t, "wait cancelled", errors.Is(err, context.Canceled), true)
		return nil
	}})
	must(t, err)

	f.Name = "raced"
	var runs sync.WaitGroup
	for range 5 {
		runs.Go(func() {
			_, err := f.Up(t.Context(), auto.Options{})
			equal(t, "error", err, nil)
		})
	}
	runs.Wait()
	f.hasObjects(4)
}

func TestPanicsFailOneRun(t *testing.T) {
	t.Parallel()
	inCallback := func(ctx *purlin.Context) error {
		ctx.Export("x", purlin.Apply(purlin.String("x"), func(string) (string, error) { panic("boom") }))
		return nil
	}
	for want, tc := range map[string]struct {
		program func(*purlin.Context) error
		options auto.Options
	}{
		"panic: bang":                    {program: func(*purlin.Context) error { panic("bang") }},
		"panic: boom":                    {program: inCallback},
		"ended before it had finished":   {program: func(*purlin.Context) error { runtime.Goexit(); return nil }},
		"panic in Options.Approve: boom": {twoBuckets, auto.Options{Approve: func(*auto.Plan) error { panic("boom") }}},
		"panic in Options.Events: boom":  {twoBuckets, auto.Options{Events: func(auto.Event) { panic("boom") }}},
	} {
		f := newFixture(t)
		f.Program = tc.program
		_, err := f.Up(t.Context(), tc.options)
		failsWith(t, err, want)
		f.Program = twoBuckets
		_, err = f.Up(t.Context(), auto.Options{LockTimeout: -1})
		must(t, err)
		f.hasObjects(2)
	}
}

func configMap(ctx *purlin.Context) error {
	_, err := binding.New[struct{ purlin.ResourceBase }](ctx, "kubernetes:core/v1:ConfigMap", "settings", &struct {
		Data purlin.Input[map[string]string] `purlin:"data"`
	}{purlin.StringMap{"stack": purlin.String(ctx.Stack())}}, nil)
	return err
}

// Not parallel: it counts all that the process holds. A connection has goroutines.
func TestRunsLeaveNothingBehind(t *testing.T) {
	// The timer for client-go's pings holds a closed connection's buffers for 30 seconds.
	t.Setenv("HTTP2_READ_IDLE_TIMEOUT_SECONDS", "0")
	f := newFixture(t)
	f.Project.Sandbox.Kubeconfig = string(cluster.Get(t).Kubeconfig())
	f.Program = func(ctx *purlin.Context) error { return errors.Join(twoBuckets(ctx), configMap(ctx)) }
	cycle := func() {
		_, err := f.Preview(t.Context(), auto.Options{})
		must(t, err)
		f.up(auto.Summary{Create: 3})
		_, err = f.Destroy(t.Context(), auto.Options{})
		must(t, errors.Join(err, f.Remove(t.Context())))
	}
	usage := func() (goroutines, files int, heap int64) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		open, _ := os.ReadDir("/dev/fd") // Windows has none
		return runtime.NumGoroutine(), len(open), int64(memory.HeapAlloc)
	}
	cycle() // loads the catalog's APIs, which stay
	goroutines, files, heap := usage()
	for range 6 {
		cycle()
	}
	// Less than the time after which idle connections close by themselves.
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		g, n, h := usage()
		if g <= goroutines && n <= files && h <= heap+256<<10 {
			return
		}
		if time.Now().After(deadline) {
			_ = pprof.Lookup("goroutine").WriteTo(t.Output(), 1)
			t.Fatalf("goroutines went from %d to %d, files from %d to %d, the heap from %d to %d", goroutines, g, files, n, heap, h)
		}
	}
}
