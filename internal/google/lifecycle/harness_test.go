package lifecycle_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// world is a provider and the emulator behind it.
type world struct {
	provider.Provider
	t       *testing.T
	google  *emulator.Server
	options google.Options
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, google: googletest.Emulator(t, emulator.Options{LogSize: 10_000})}
	w.options = googletest.Options(t, w.google, map[string]string{"GOOGLE_PROJECT": "acme"})
	w.restart()
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// restart begins a new run.
func (w *world) restart() {
	var err error
	w.Provider, err = google.New(w.options)(w.t.Context(), provider.Config{})
	w.must(err)
}

// ask calls the emulator behind the provider's back.
func (w *world) ask(verb, path, body string) value.Value {
	w.t.Helper()
	recorder := httptest.NewRecorder()
	w.google.ServeHTTP(recorder, httptest.NewRequest(verb, path, strings.NewReader(body)))
	if recorder.Code != 200 {
		w.t.Fatalf("%s %s: %d %s", verb, path, recorder.Code, recorder.Body)
	}
	return w.tree(recorder.Body.String()).Value()
}

func (w *world) tree(text string) value.Object {
	w.t.Helper()
	v, err := value.ParseJSON([]byte(text))
	w.must(err)
	return v.Fields()
}

func address(token, name string) urn.URN {
	return urn.URN("urn:pulumi:dev::test::google-native:" + token + "::" + name)
}

// tracker keeps progress, and stands for a crash by ending the step at its first retry.
type tracker struct {
	progress value.Object
	crash    context.CancelFunc
}

func (t *tracker) Save(_ context.Context, progress value.Object) error {
	t.progress = progress.Clone()
	return nil
}

func (t *tracker) Note(progress value.Object) { _ = t.Save(context.Background(), progress) }

func (t *tracker) Status(string) {
	if t.crash != nil {
		t.crash()
	}
}

// declare returns the mutation that creates a resource.
func (w *world) declare(token, name, inputs string) provider.Mutation {
	w.t.Helper()
	checked, err := w.Check(w.t.Context(), provider.CheckRequest{URN: address(token, name), Inputs: w.tree(inputs), Suffix: "abc1234"})
	w.must(err)
	return provider.Mutation{URN: address(token, name), New: &checked.Object, Tracker: new(tracker)}
}

func (w *world) create(m provider.Mutation) provider.Stored {
	w.t.Helper()
	object, err := w.Create(w.t.Context(), m)
	w.must(err)
	return provider.Stored{URN: m.URN, Object: object}
}

func (w *world) remove(stored provider.Stored) {
	w.t.Helper()
	w.must(w.Delete(w.t.Context(), provider.Mutation{URN: stored.URN, Old: &stored.Object, Tracker: new(tracker)}))
}

// drift returns the diff from a fresh read back to the stored inputs, and false if the object is gone.
func (w *world) drift(stored provider.Stored) (provider.Plan, bool) {
	w.t.Helper()
	live, err := w.Read(w.t.Context(), stored)
	if w.must(err); live == nil {
		return provider.Plan{}, false
	}
	diff, err := w.Plan(w.t.Context(), provider.PlanRequest{URN: stored.URN, Old: live, New: &stored.Object, Effort: provider.ChangesOnly})
	w.must(err)
	return diff, true
}

// interrupted crashes a create at a fault, and recovers it in a new run.
func (w *world) interrupted(m provider.Mutation, fault emulator.Fault) (*provider.Object, error) {
	w.t.Helper()
	w.google.Inject(fault)
	ctx, cancel := context.WithCancel(w.t.Context())
	defer cancel()
	saved := &tracker{crash: cancel}
	m.Tracker = saved
	_, err := w.Create(ctx, m)
	if _, known := errors.AsType[*provider.Failure](err); known || err == nil {
		w.t.Fatalf("the outcome of the interrupted create is not open: %v", err)
	}
	w.restart()
	m.Progress, m.Tracker = saved.progress, new(tracker)
	return w.Recover(w.t.Context(), m)
}
