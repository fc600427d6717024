package services_test

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/sqlite"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// world is an emulator, and a stack that runs a program against it in the project
// demo, the region us-central1 and the zone us-central1-a.
type world struct {
	t       *testing.T
	at      string // where in its story it is
	cloud   *emulator.Server
	options google.Options
	stack   *engine.Stack
	program program
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, cloud: googletest.Emulator(t, emulator.Options{LogSize: 10000}), program: program{}}
	w.options = googletest.Options(t, w.cloud,
		map[string]string{"GOOGLE_PROJECT": "demo", "GOOGLE_REGION": "us-central1", "GOOGLE_ZONE": "us-central1-a"})
	w.options.Sandbox = true
	w.stack = w.newStack()
	return w
}

func (w *world) newStack() *engine.Stack {
	store := must(sqlite.Open(w.t.Context(), filepath.Join(w.t.TempDir(), "state.db")))(w.t)
	w.t.Cleanup(func() { w.check(store.Close()) })
	keyring := &secrets.Keyring{Identities: must(age.GenerateX25519Identity())(w.t).String()}
	return &engine.Stack{
		Project: "stories", Name: "dev", Store: store, Keyring: keyring,
		NewBox:   func() (*secrets.Box, error) { return keyring.NewBox(nil) },
		Packages: engine.PackagesOf(map[string]engine.Package{"google-native": {New: google.New(w.options)}}),
	}
}

// records returns a stack's records by logical name.
func (w *world) records(stack *engine.Stack) map[string]*state.Record {
	records := map[string]*state.Record{}
	for _, r := range must(stack.Load(w.t.Context()))(w.t).Records {
		records[r.URN.Name()] = r
	}
	return records
}

func (w *world) fail(format string, args ...any) {
	w.t.Fatalf("%s: %s", w.at, fmt.Sprintf(format, args...))
}

func (w *world) check(err error) {
	if err != nil {
		w.fail("%v", err)
	}
}

func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

type declaration struct {
	token  string
	inputs value.Object
	adopts string
}

// program declares resources by logical name, and speaks to the engine as the SDK does.
type program map[string]declaration

var outputPattern = regexp.MustCompile(`\$\{([\w-]+)\.([^}]+)\}`)

func (p program) accept(r *state.Record) {
	p[r.URN.Name()] = declaration{token: r.URN.Type(), inputs: r.Object.Inputs}
}

func (p program) urn(name string) urn.URN { return urn.New("dev", "stories", "", p[name].token, name) }

func (p program) Run(_ context.Context, _ goal.Info, monitor goal.Monitor) error {
	var urns []urn.URN
	results := map[string]func() goal.Result{}
	for name := range p {
		urns = append(urns, p.urn(name))
		results[name] = sync.OnceValue(func() goal.Result { return p.register(name, monitor, results) })
	}
	slices.Sort(urns)
	if err := monitor.Declare(urns); err != nil {
		return err
	}
	var all sync.WaitGroup
	for _, result := range results {
		all.Go(func() { result() })
	}
	all.Wait()
	return nil
}

func (p program) register(name string, monitor goal.Monitor, results map[string]func() goal.Result) goal.Result {
	g, failed := goal.Goal{URN: p.urn(name), Kind: goal.Managed}, false
	if id := p[name].adopts; id != "" {
		g.ID = value.String(id)
	}
	g.Inputs = p[name].inputs.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if v.Kind() != value.KindString {
			return v, false
		}
		return interpolate(v, func(other string) goal.Result {
			if !slices.Contains(g.Dependencies, p.urn(other)) {
				g.Dependencies = append(g.Dependencies, p.urn(other))
			}
			failed = failed || results[other]().Failed
			return results[other]()
		}), true
	}).Fields()
	if failed {
		monitor.Abandon(g.URN)
		return goal.Result{Failed: true}
	}
	answer := make(chan goal.Result, 1)
	monitor.Register(g, func(r goal.Result) { answer <- r })
	return <-answer
}

// interpolate fills in the outputs that a string names.
func interpolate(v value.Value, resultOf func(name string) goal.Result) value.Value {
	text, secret := strings.CutPrefix(v.Text(), "secret:")
	unknown := false
	text = outputPattern.ReplaceAllStringFunc(text, func(mark string) string {
		parts := outputPattern.FindStringSubmatch(mark)
		result := resultOf(parts[1])
		output := result.ID
		if at, _ := value.ParsePath(parts[2]); parts[2] != "$id" {
			output = result.Outputs.At(at)
			unknown = unknown || result.Partial && result.Outputs[at.Top()].IsNull()
		}
		unknown, secret = unknown || output.IsUnknown(), secret || output.IsSecret()
		return output.Text()
	})
	if unknown {
		return value.Unknown()
	}
	return value.String(text).SecretIf(secret || v.IsSecret())
}
