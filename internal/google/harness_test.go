package google_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/googletest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	project = "fleet-project"
	zonal   = "/compute.googleapis.com/compute/alpha/projects/" + project + "/zones/us-central1-a"
)

// call is a request as the server got it.
type call struct {
	verb, path string
	query      url.Values
	body       value.Value
	header     http.Header
}

// String shows a call without its request id.
func (c call) String() string {
	query, _ := url.ParseQuery(c.query.Encode())
	query.Del("requestId")
	text := strings.TrimSuffix(c.verb+" "+strings.TrimPrefix(c.path, zonal)+"?"+query.Encode(), "?")
	if c.body.IsNull() {
		return text
	}
	return text + " " + c.body.String()
}

// reply is an answer. Status 0 drops the connection.
type reply struct {
	status int
	body   string
	header http.Header
}

func refuse(status int, reason string) reply {
	return reply{status: status,
		body: fmt.Sprintf(`{"error":{"code":%d,"message":"it is %s","errors":[{"reason":%q}]}}`, status, reason, reason)}
}

func ok(body string) reply { return reply{status: http.StatusOK, body: body} }

// tamper stands between the provider and the server, which pass calls.
type tamper func(c call, pass func(call) reply) reply

// world is a provider, the server behind it, and all that went between them.
type world struct {
	provider.Provider
	t       *testing.T
	options google.Options
	backend http.Handler
	serial  sync.Mutex // lets a tamper keep plain variables

	mu       sync.Mutex
	calls    []call
	statuses []string
	pauses   []time.Duration
	tamper   tamper
	elapsed  time.Duration // the sum of the pauses
}

func serve(t *testing.T, backend http.Handler, adjust ...func(*google.Options)) *world {
	w := &world{t: t, backend: backend}
	w.options = googletest.Options(t, w, map[string]string{"GOOGLE_PROJECT": project, "GOOGLE_ZONE": "us-central1-a"})
	w.options.Sleep = func(ctx context.Context, d time.Duration) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.pauses, w.elapsed = append(w.pauses, d), w.elapsed+d
		return ctx.Err()
	}
	for _, f := range adjust {
		f(&w.options)
	}
	w.restart()
	return w
}

// scripted returns a world whose server is the given function.
func scripted(t *testing.T, answer func(call) reply, adjust ...func(*google.Options)) *world {
	w := serve(t, http.NotFoundHandler(), adjust...)
	w.setTamper(func(c call, _ func(call) reply) reply { return answer(c) })
	return w
}

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func (w *world) restart() {
	w.t.Helper()
	w.Provider = must(google.New(w.options)(w.t.Context(), provider.Config{}))(w.t)
}

func (w *world) setTamper(f tamper) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tamper = f
}

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	body, _ := value.ParseJSON(data)
	c := call{r.Method, r.URL.EscapedPath(), r.URL.Query(), body, r.Header}
	w.mu.Lock()
	w.calls = append(w.calls, c)
	tamper := w.tamper
	w.mu.Unlock()
	if tamper == nil {
		tamper = func(c call, pass func(call) reply) reply { return pass(c) }
	}
	w.serial.Lock()
	answer := tamper(c, w.pass)
	w.serial.Unlock()
	if answer.status == 0 {
		panic(http.ErrAbortHandler)
	}
	for name, values := range answer.header {
		out.Header()[name] = values
	}
	out.WriteHeader(answer.status)
	_, _ = io.WriteString(out, answer.body)
}

func (w *world) pass(c call) reply {
	var body []byte
	if !c.body.IsNull() {
		body = c.body.JSON()
	}
	request := httptest.NewRequest(c.verb, c.path+"?"+c.query.Encode(), bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	w.backend.ServeHTTP(recorder, request)
	return reply{status: recorder.Code, body: recorder.Body.String()}
}

// server asks the server itself, behind the provider's back.
func (w *world) server(verb, path, body string) value.Value {
	w.t.Helper()
	path, rawQuery, _ := strings.Cut(path, "?")
	c := call{verb: verb, path: path, query: must(url.ParseQuery(rawQuery))(w.t)}
	if body != "" {
		c.body = tree(body).Value()
	}
	answer := w.pass(c)
	if answer.status == http.StatusNotFound && verb == http.MethodGet {
		return value.Value{}
	} else if answer.status != http.StatusOK {
		w.t.Fatalf("%s: %d %s", c, answer.status, answer.body)
	}
	return must(value.ParseJSON([]byte(answer.body)))(w.t)
}

// writes returns the calls other than reads since it was last asked.
func (w *world) writes() []call {
	w.mu.Lock()
	defer w.mu.Unlock()
	writes := slices.DeleteFunc(w.calls, func(c call) bool { return c.verb == http.MethodGet })
	w.calls = nil
	return writes
}

func (w *world) wantWrites(want ...string) {
	w.t.Helper()
	var got []string
	for _, c := range w.writes() {
		got = append(got, c.String())
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("sent:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// journal is a Tracker.
type journal struct {
	*world
	saved value.Object
	fail  func() error
}

func (j *journal) Save(_ context.Context, progress value.Object) error {
	if j.fail != nil {
		if err := j.fail(); err != nil {
			return err
		}
	}
	j.saved = progress
	return nil
}

func (j *journal) Note(progress value.Object) { _ = j.Save(context.Background(), progress) }

func (j *journal) Status(text string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.statuses = append(j.statuses, text)
}

// resource plays the engine's part for one declared resource.
type resource struct {
	*world
	urn   urn.URN
	state *provider.Object
}

func (w *world) declare(token, name string) *resource {
	return &resource{world: w, urn: urn.New("dev", "fleet", "", "google-native:"+token, name)}
}

// tree reads JSON in the tagged form, which can hold secrets and unknowns.
func tree(text string) value.Object {
	var object value.Object
	if err := object.UnmarshalJSON([]byte(text)); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return object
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

func (r *resource) check(inputs string) (provider.Checked, error) {
	return r.Check(r.t.Context(), provider.CheckRequest{URN: r.urn, Inputs: tree(inputs), Old: r.state, Suffix: "0a1b2c3"})
}

func (r *resource) refresh() {
	r.t.Helper()
	if r.state != nil {
		r.state = must(r.Read(r.t.Context(), provider.Stored{URN: r.urn, Object: *r.state}))(r.t)
	}
}

func (r *resource) diff(inputs string) (provider.Plan, error) {
	r.t.Helper()
	r.refresh()
	return r.Plan(r.t.Context(),
		provider.PlanRequest{URN: r.urn, Old: r.state, New: new(must(r.check(inputs))(r.t).Object), Effort: provider.ChangesOnly})
}

// wantPlan takes the changed paths, each followed by ! if it replaces.
func (r *resource) wantPlan(inputs string, want ...string) provider.Plan {
	r.t.Helper()
	diff := must(r.diff(inputs))(r.t)
	var got []string
	for _, change := range diff.Changes {
		got = append(got, change.Path.String()+map[bool]string{true: "!"}[change.Replace])
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("the plan changes %q, want %q: %v", got, want, diff.Changes)
	}
	return diff
}

// mutation returns the write that leads to inputs, or the delete if they are empty.
func (r *resource) mutation(inputs string) provider.Mutation {
	r.t.Helper()
	r.refresh()
	m := provider.Mutation{URN: r.urn, Old: r.state, RequestID: uuid.NewString(), Tracker: &journal{world: r.world}}
	if inputs != "" {
		m.New = new(must(r.check(inputs))(r.t).Object)
	}
	return m
}

func (r *resource) perform(ctx context.Context, m provider.Mutation) (err error) {
	var object provider.Object
	result := &object
	switch {
	case m.Old == nil:
		object, err = r.Create(ctx, m)
	case m.New == nil:
		result, err = nil, r.Delete(ctx, m)
	default:
		object, err = r.Update(ctx, m)
	}
	if failure, known := errors.AsType[*provider.Failure](err); err == nil {
		r.state = result
	} else if known && failure.Left != nil {
		r.state = failure.Left
	}
	return err
}

func (r *resource) try(inputs string) error {
	r.t.Helper()
	return r.perform(r.t.Context(), r.mutation(inputs))
}

// up applies inputs. It checks that the preview came true and that a second plan is empty.
func (r *resource) up(inputs string) *resource {
	r.t.Helper()
	m := r.mutation(inputs)
	preview := must(r.Plan(r.t.Context(), provider.PlanRequest{URN: r.urn, Old: m.Old, New: m.New, Effort: provider.Quick}))(r.t)
	if err := r.perform(r.t.Context(), m); err != nil {
		r.t.Fatal(err)
	}
	for name, predicted := range preview.Outputs {
		for _, change := range value.Diff(r.state.Outputs[name], predicted) {
			if !change.New.HasUnknown() {
				r.t.Errorf("the preview of %s %s was %s, but it is %s", name, change.Path, change.New, change.Old)
			}
		}
	}
	if m.New.ID != "" && m.New.ID != r.state.ID || m.New.Identity != "" && m.New.Identity != r.state.Identity {
		r.t.Errorf("planned %s as %s, made %s as %s", m.New.ID, m.New.Identity, r.state.ID, r.state.Identity)
	}
	r.wantPlan(inputs)
	return r
}

func (r *resource) destroy() {
	r.t.Helper()
	if err := r.try(""); err != nil {
		r.t.Fatal(err)
	}
}

func (r *resource) recover(m provider.Mutation) (err error) {
	m.Progress, m.Tracker = m.Tracker.(*journal).saved, &journal{world: r.world}
	left, err := r.Recover(r.t.Context(), m)
	if failure, known := errors.AsType[*provider.Failure](err); err == nil {
		r.state = left
	} else if known && failure.Left != nil {
		r.state = failure.Left
	}
	return err
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func wantJSON(t *testing.T, got value.Value, want string) {
	t.Helper()
	if got.String() != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func isFailure(err error) bool {
	_, known := errors.AsType[*provider.Failure](err)
	return known
}

// edit changes the body of a successful reply.
func edit(answer reply, path string, v value.Value) reply {
	if answer.status == http.StatusOK {
		at, _ := value.ParsePath(path)
		answer.body = string(tree(answer.body).With(at, v).Value().JSON())
	}
	return answer
}
