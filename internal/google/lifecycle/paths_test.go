package lifecycle_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestEveryPolicyAndLookupCallsItsDocumentedPath(t *testing.T) {
	w := newWorld(t)
	var got string
	w.options.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		got = r.Method + " https:/" + r.URL.EscapedPath()
		reply := httptest.NewRecorder()
		_, err := reply.WriteString("{}")
		return reply.Result(), err
	})
	w.options.Schemas = catalog.Source() // adding each type would take a while
	w.restart()
	placeholder, checked := regexp.MustCompile(`\{.*?\}`), 0
	for _, entry := range catalog.Entries() {
		api, err := catalog.Load(entry.Package, entry.Module())
		w.must(err)
		for name, r := range api.Resources {
			if r.Lifecycle != schema.ReadOnly && r.Lifecycle != schema.IAMPolicy {
				continue
			}
			checked++
			m, id := api.Methods[r.REST.Get], placeholder.ReplaceAllString(r.REST.SelfPath, "x")
			want := m.Verb + " " + api.RootURL + api.ServicePath + placeholder.ReplaceAllString(cmp.Or(m.FlatPath, m.Path), "x")
			if strings.HasPrefix(placeholder.FindString(r.REST.SelfPath), "{+") {
				id = "x"
			}
			object, err := w.Lookup(t.Context(), provider.LookupRequest{URN: address(entry.Module()+":"+name, "x"), ID: id})
			if err != nil || object == nil || got != want {
				t.Errorf("%s: called %s, want %s: %v", api.Token(name), got, want, err)
			}
		}
	}
	if checked < 1500 {
		t.Errorf("only %d types were checked", checked)
	}
}
