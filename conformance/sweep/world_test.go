package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// world is one API on its own emulator.
type world struct {
	t        *testing.T
	api      *schema.API
	recipes  cookbook
	cloud    *emulator.Server
	rig      *rig.Rig
	supports map[string]func() (*made, error) // by type: one that others hang under or refer to
	serial   int

	mu    sync.Mutex
	calls map[string]call // by method: the latest that succeeded
}

type call struct {
	*http.Request
	body []byte
}

// made is a resource that exists.
type made struct {
	*rig.Resource
	inputs value.Object
	read   call

	resource *schema.Resource
	id       string
}

func newWorld(t *testing.T, module string, recipes cookbook) *world {
	w := &world{t: t, recipes: recipes, supports: map[string]func() (*made, error){}, calls: map[string]call{}}
	var apiErr, cloudErr, rigErr error
	w.api, apiErr = catalog.Load(schema.Google, module)
	w.cloud, cloudErr = emulator.New(emulator.Options{LogSize: 1})
	w.rig, rigErr = rig.New(t.Context(), t.TempDir(), w)
	if err := errors.Join(apiErr, cloudErr, rigErr); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(w.rig.Close(), w.cloud.Close()); err != nil {
			t.Error(err)
		}
	})
	return w
}

// ServeHTTP passes a call to the emulator, and notes which method it took that for.
func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := call{Request: r}
	if r.Body != nil {
		c.body, _ = io.ReadAll(r.Body) // it is in memory
	}
	w.send(out, c)
	if last := w.cloud.Requests()[0]; last.Status == http.StatusOK {
		w.calls[last.Method] = c
	}
}

func (w *world) send(out http.ResponseWriter, c call) {
	r := c.Clone(w.t.Context())
	r.Body = io.NopCloser(bytes.NewReader(c.body))
	w.cloud.ServeHTTP(out, r)
}

// ask reads a resource from the emulator itself. It is null if that has none.
func (w *world) ask(m *made) (value.Value, error) {
	reply := httptest.NewRecorder()
	w.send(reply, m.read)
	switch reply.Code {
	case http.StatusOK:
		live, err := value.ParseJSON(reply.Body.Bytes())
		return pickOut(m, live), err
	case http.StatusNotFound, http.StatusForbidden:
		return value.Value{}, nil
	}
	return value.Value{}, fmt.Errorf("the emulator answered %s", reply.Body)
}

func (w *world) declare(r *schema.Resource) *rig.Resource {
	return w.rig.Declare(w.api.Module() + ":" + r.Name)
}

func (w *world) create(r *schema.Resource) (*made, error) {
	inputs, err := w.inputs(r)
	if err != nil {
		return nil, err
	}
	clear(w.calls)
	m := &made{Resource: w.declare(r), inputs: inputs, resource: r}
	if err := m.Up(w.t.Context(), plan.Create, inputs); err != nil {
		return nil, err
	}
	m.id, m.read = m.Object.ID, w.calls[w.api.Name+"."+readMethod(r)]
	if m.read.Request == nil && r.Lifecycle != schema.Generated {
		return nil, errors.New("it was never read by " + readMethod(r))
	}
	return m, nil
}

func (w *world) support(r *schema.Resource) (*made, error) {
	if w.supports[r.Name] == nil {
		w.supports[r.Name] = sync.OnceValues(func() (*made, error) { return w.create(r) })
	}
	m, err := w.supports[r.Name]()
	if err != nil {
		return nil, fmt.Errorf("its %s: %w", r.Name, err)
	}
	return m, nil
}

// segments returns the URL of a resource in the shape of a SelfPath.
func (w *world) segments(m *made) []string {
	path := strings.TrimPrefix(m.read.URL.EscapedPath(), strings.TrimPrefix(w.api.RootURL, "https:/")+w.api.ServicePath)
	segments := strings.Split(path, "/")
	for i, s := range segments {
		segments[i], _ = url.PathUnescape(s) // it was escaped just now
	}
	return segments
}
