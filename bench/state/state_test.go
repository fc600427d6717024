package state

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const latency = 50 * time.Millisecond

// BenchmarkCreates compares 1,000 creates with state in a bucket and in SQLite.
func BenchmarkCreates(b *testing.B) {
	for _, setting := range []struct {
		name  string
		cloud emulator.Options
		limit float64
	}{
		{"calls=50ms,operations=1s", emulator.Options{Latency: latency, OpTime: time.Second}, 2},
		{"calls=50ms,operations=0s", emulator.Options{Latency: latency}, 2},
		{"calls=0s,operations=0s", emulator.Options{}, 0}, // no cloud is this fast, so it has no target
	} {
		b.Run(setting.name, func(b *testing.B) {
			for b.Loop() {
				server := gcstest.Start(b, gcstest.Options{Latency: latency})
				local, shared := up(b, openFile(b), setting.cloud, 1000), up(b, openBucket(b, server), setting.cloud, 1000)
				ratio := shared.Seconds() / local.Seconds()
				report(b, map[string]float64{
					"sqlite-s": local.Seconds(), "gcs-s": shared.Seconds(), "gcs/sqlite": ratio, "uploads": float64(server.Counts().Uploads),
				})
				if setting.limit > 0 && ratio > setting.limit {
					b.Errorf("the bucket took %v, %.2f times SQLite's %v; the limit is %v", shared, ratio, local, setting.limit)
				}
			}
		})
	}
}

// BenchmarkBytes counts what is sent to the bucket, compaction included.
func BenchmarkBytes(b *testing.B) {
	var smallest float64
	for _, resources := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint("resources=", resources), func(b *testing.B) {
			for b.Loop() {
				server := gcstest.Start(b, gcstest.Options{Latency: latency})
				up(b, openBucket(b, server), emulator.Options{}, resources)
				written := server.Counts()
				_, err := openBucket(b, server).Load(b.Context(), "dev")
				must(b, err)
				each := float64(written.BytesWritten) / float64(resources)
				report(b, map[string]float64{"bytes": float64(written.BytesWritten), "bytes/resource": each,
					"uploads": float64(written.Uploads), "requests/load": float64(server.Counts().Requests - written.Requests)})
				if smallest == 0 {
					smallest = each
				}
				if each > 2*smallest {
					b.Errorf("%.0f bytes a resource, against %.0f for the smallest stack, is not linear", each, smallest)
				}
			}
		})
	}
}

func report(b *testing.B, figures map[string]float64) {
	for unit, figure := range figures {
		b.ReportMetric(figure, unit)
	}
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func openFile(b *testing.B) state.Store {
	store, err := sqlite.Open(b.Context(), filepath.Join(b.TempDir(), "state.db"))
	must(b, err)
	return store
}

func openBucket(b *testing.B, server *gcstest.Server) state.Store {
	store, err := gcs.Open(b.Context(), gcs.Options{
		URL: "gs://" + gcstest.Bucket, Project: "bench", Client: &http.Client{}, Endpoint: server.URL(),
	})
	must(b, err)
	return store
}

// up makes the resources in a new cloud, and returns the time from lock to unlock.
func up(b *testing.B, store state.Store, cloud emulator.Options, resources int) time.Duration {
	emulated, err := emulator.New(cloud)
	must(b, err)
	server := httptest.NewServer(emulated)
	defer server.Close()
	factory := google.New(google.Options{Schemas: catalog.Source(), Endpoint: server.URL, Sandbox: true,
		Getenv: func(name string) string { return map[string]string{"GOOGLE_PROJECT": "bench-project"}[name] }})
	stack := &engine.Stack{
		Project: "bench", Name: "dev", Store: store, Keyring: &secrets.Keyring{},
		Packages: engine.PackagesOf(map[string]engine.Package{schema.Google: {New: factory}}),
	}
	// The emulator furnishes a project at its first write, which would pad both times alike.
	warm := *stack
	warm.Store = openFile(b)
	_, err = warm.Apply(b.Context(), engine.Request{Mode: plan.Up, Program: healthChecks(1)})
	must(b, errors.Join(err, warm.Store.Close()))
	start := time.Now()
	_, err = stack.Apply(b.Context(), engine.Request{Mode: plan.Up, Program: healthChecks(resources)})
	elapsed := time.Since(start)
	must(b, err)
	made, err := store.Load(b.Context(), "dev")
	if must(b, err); len(made.Records) != resources || len(made.Intents) > 0 {
		b.Fatalf("the state has %d records and %d open intents", len(made.Records), len(made.Intents))
	}
	must(b, store.Close())
	return elapsed
}

// healthChecks is a program of that many independent resources.
type healthChecks int

func (n healthChecks) Run(_ context.Context, info goal.Info, monitor goal.Monitor) error {
	urns := make([]urn.URN, n)
	for i := range urns {
		urns[i] = urn.New(info.Stack, info.Project, "", schema.Google+":compute/v1:HealthCheck", fmt.Sprint("check-", i))
	}
	if err := monitor.Declare(urns); err != nil {
		return err
	}
	inputs := value.Object{"type": value.String("TCP"), "tcpHealthCheck": value.Object{"port": value.Int(80)}.Value()}
	var answers sync.WaitGroup
	for _, u := range urns {
		answers.Add(1)
		monitor.Register(goal.Goal{URN: u, Kind: goal.Managed, Inputs: inputs}, func(goal.Result) { answers.Done() })
	}
	answers.Wait()
	return nil
}
