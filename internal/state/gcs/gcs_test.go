package gcs

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

// rig is a server and one place in its bucket.
type rig struct {
	*testing.T
	server *gcstest.Server
	prefix string
}

func newRig(t *testing.T) rig {
	return rig{T: t, server: gcstest.Start(t, gcstest.Options{}), prefix: "p"}
}

// at returns a rig for a subtest, with a place of its own on the same server.
func (r rig) at(t *testing.T) rig {
	return rig{t, r.server, strings.NewReplacer("/", "-", "#", "-").Replace(t.Name())}
}

// exchange stands between a store and the server, and may call send.
type exchange func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error)

// process is a store whose traffic a test controls. Its lease is too long to run out,
// or to be renewed, while a test runs.
type process struct {
	*Store
	between atomic.Pointer[exchange]
}

func (p *process) RoundTrip(request *http.Request) (*http.Response, error) {
	send := func() (*http.Response, error) { return http.DefaultTransport.RoundTrip(request) }
	if between := p.between.Load(); between != nil {
		return (*between)(request, send)
	}
	return send()
}

func (p *process) intercept(between exchange) { p.between.Store(&between) }

// once intercepts the next request with the verb whose URL holds the text.
func (p *process) once(verb, text string, between exchange) {
	var used atomic.Bool
	p.intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if request.Method == verb && strings.Contains(request.URL.String(), text) && !used.Swap(true) {
			return between(request, send)
		}
		return send()
	})
}

// before runs meanwhile while the process sleeps, just before such a request.
func (p *process) before(verb, text string, meanwhile func()) {
	p.once(verb, text, func(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		meanwhile()
		return send()
	})
}

// later makes the server's clock seem two hours ahead, so that any lease has run out.
func later(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
	response, err := send()
	if err == nil {
		response.Header.Set("Date", time.Now().Add(2*time.Hour).UTC().Format(http.TimeFormat))
	}
	return response, err
}

func (r rig) open(options Options) *process {
	r.Helper()
	p := &process{}
	options.URL, options.Project = cmp.Or(options.URL, "gs://state/"+r.prefix+"?lease=1h"), cmp.Or(options.Project, "shop")
	options.Client, options.Endpoint = &http.Client{Transport: p}, r.server.URL()
	var err error
	p.Store, err = Open(r.Context(), options)
	r.must(err)
	p.bucket.retryFor = 10 * time.Millisecond
	r.Cleanup(func() { _ = p.Close() }) // a test may have cut it off
	return p
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) wantError(err error, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			r.Fatalf("got %v, want an error with %q", err, part)
		}
	}
}

func (r rig) lock(p *process, user string) state.Writer {
	r.Helper()
	w, err := p.TryLock(r.Context(), "dev", state.Holder{User: user, Command: "up"})
	r.must(err)
	return w
}

// takeOver locks the stack as user "new", who comes after the lease has run out.
func (r rig) takeOver() state.Writer {
	r.Helper()
	p := r.open(Options{})
	p.once(http.MethodGet, "prefix=", later)
	return r.lock(p, "new")
}

// appendEach appends the entries one at a time, and returns them.
func (r rig) appendEach(w state.Writer, entries ...state.Entry) []state.Entry {
	r.Helper()
	for _, entry := range entries {
		r.must(w.Append(r.Context(), entry))
	}
	return entries
}

// sweep deletes now, behind the back of the server's limit, what w would in a second.
func (r rig) sweep(w state.Writer) {
	r.Helper()
	s := &w.(*writer).sweeper
	s.running.Wait()
	for _, o := range s.waiting {
		r.server.Delete(o.Name)
	}
	s.waiting = nil
}

func (r rig) objects() []gcstest.Object { return r.server.Objects(r.prefix + "/shop/dev/") }

// expect fails unless the stack is exactly what the entries make.
func (r rig) expect(entries ...state.Entry) {
	r.Helper()
	loaded, err := r.open(Options{}).Load(r.Context(), "dev")
	r.must(err)
	if got, want := describe(loaded), describe(storetest.Snapshot(entries...)); got != want {
		r.Fatalf("the stack is\n%s\nwant\n%s", got, want)
	}
}

func describe(s *state.Snapshot) string {
	data, err := s.Export()
	return fmt.Sprint(s.Serial, string(data), err)
}

func put(key int) state.Entry {
	return state.Entry{Put: []*state.Record{storetest.Record(state.Key(key))}}
}

// puts returns an entry for each key from first to last.
func puts(first, last int) (entries []state.Entry) {
	for key := first; key <= last; key++ {
		entries = append(entries, put(key))
	}
	return entries
}

func TestConformance(t *testing.T) {
	t.Parallel()
	shared := newRig(t)
	storetest.RunShared(t, func(t *testing.T) func(string) (state.Store, error) {
		return func(project string) (state.Store, error) {
			return Open(t.Context(), Options{
				URL: "gs://state/" + shared.at(t).prefix, Project: project, Client: &http.Client{}, Endpoint: shared.server.URL(),
			})
		}
	})
}
