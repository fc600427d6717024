package emulator_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// TestCatalog sends every type a create made up from its schema alone. Many are
// rightly refused, as the made-up values break rules. What is accepted must then be
// readable, listed and deletable, and nothing may fail inside the emulator.
func TestCatalog(t *testing.T) {
	total, made := 0, 0
	for _, entry := range catalog.Entries() {
		if entry.Package != schema.Google {
			continue
		}
		api, err := catalog.Load(entry.Package, entry.Module())
		if err != nil {
			t.Fatal(err)
		}
		s := sweep{client: start(t, emulator.Options{}), api: api, made: map[string]string{}}
		for _, name := range entry.Types {
			if r := api.Resources[name]; r.REST.Create == "" || r.REST.IsSingleton() || api.Methods[r.REST.Get].Virtual {
				continue
			}
			if total++; s.create(api.Resources[name]) != "" {
				made++
			}
		}
		s.deleteAll()
	}
	t.Logf("%d of %d types were created", made, total)
	if made*100 < total*85 {
		t.Errorf("only %d of %d types could be created", made, total)
	}
}

type sweep struct {
	*client
	api   *schema.API
	made  map[string]string // by collection: the URL of its one resource, or empty if it was refused
	order []*schema.Resource
}

func (s *sweep) base() string {
	return strings.TrimPrefix(s.api.RootURL, "https:/") + s.api.ServicePath
}

// cutVersion splits a URL before the resource name.
func cutVersion(path string) (prefix, name string) {
	segments := strings.SplitAfter(path, "/")
	at := 2 + slices.IndexFunc(segments[2:], func(s string) bool {
		return s == "alpha/" || s == "beta/" || s[0] == 'v' && s[1] >= '0' && s[1] <= '9'
	})
	return strings.Join(segments[:at+1], ""), strings.Join(segments[at+1:], "")
}

// fill makes a path of the type's own into a URL, under its parent if that is a type too.
func (s *sweep) fill(r *schema.Resource, path string) string {
	path, verb := route.CutVerb(path)
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if !route.IsVariable(segment) {
			continue
		}
		segments[i] = map[string]string{"zones": "us-central1-a", "regions": "us-central1", "locations": "us-central1"}[segments[max(0, i-1)]]
		if parent := s.typeAt(r, segments[:i]); parent != nil && s.create(parent) != "" {
			copy(segments, strings.Split(strings.TrimPrefix(s.create(parent), s.base()), "/")[:i+1])
		} else if segments[i] == "" {
			segments[i] = "sample1"
		}
	}
	return s.base() + strings.Join(segments, "/") + verb
}

func (s *sweep) typeAt(child *schema.Resource, collection []string) *schema.Resource {
	for _, name := range tree.Keys(s.api.Resources) {
		r := s.api.Resources[name]
		self := strings.Split(r.REST.SelfPath, "/")
		same := r != child && r.REST.IDStyle != schema.IDOfParent && r.REST.Create != "" && !s.api.Methods[r.REST.Get].Virtual &&
			len(self) == len(collection)+1 && len(self) > 3
		for i := 0; same && i < len(collection); i++ {
			same = route.IsVariable(self[i]) || self[i] == collection[i]
		}
		if same {
			return r
		}
	}
	return nil
}

func (s *sweep) create(r *schema.Resource) string {
	if self, tried := s.made[r.REST.Collection]; tried {
		return self
	}
	s.made[r.REST.Collection] = ""
	method, path := s.api.Methods[r.REST.Create], s.fill(r, r.REST.CreatePath)
	query, body := s.request(r, method, path)
	if r.Name == "TransferJob" { // its list goes by a field that the document does not require
		body = strings.Replace(body, "{", `{"projectId":"sample1",`, 1)
	}
	before := s.stored()
	s.pinned = method.APIVersion
	reply := s.send(method.Verb+" "+path+"?"+query, body)
	if reply.status == 500 {
		s.t.Errorf("%s: %s", reply.call, reply.raw)
	}
	if reply.status >= 400 {
		s.t.Logf("refused: %s %s", s.api.Token(r.Name), reply.text("error.message"))
		return ""
	}
	prefix, _ := cutVersion(s.base() + r.REST.SelfPath)
	for name := range s.stored() {
		if !before[name] {
			s.made[r.REST.Collection] = prefix + name
			s.order = append(s.order, r)
			s.readBack(r, method, reply)
		}
	}
	return s.made[r.REST.Collection]
}

func (s *sweep) readBack(r *schema.Resource, create *schema.Method, first reply) {
	self := s.made[r.REST.Collection]
	_, verb := route.CutVerb(r.REST.SelfPath)
	s.send(s.api.Methods[r.REST.Get].Verb+" "+self+verb, "").refused(200, "")
	if create.Operation == schema.LongRunning && first.body["done"] == nil {
		prefix, _ := cutVersion(self)
		if getter := s.api.Methods["operations.get"]; getter != nil {
			prefix, _ = cutVersion(s.base() + getter.Path)
		}
		s.send("GET "+prefix+first.text("name"), "").refused(200, `"done":true`)
	}
	if list := s.api.Methods[r.REST.List]; list != nil && list.Verb == "GET" && sameShape(list, create) {
		s.send("GET "+s.fill(r, r.REST.CreatePath)+s.project(list), "").refused(200, "[{")
	}
}

func sameShape(a, b *schema.Method) bool {
	return a.FlatPath == b.FlatPath && (a.FlatPath != "" || a.Path == b.Path)
}

func (s *sweep) project(m *schema.Method) string {
	if m.Query.Find("project") != nil {
		return "?project=sample1"
	}
	if m.Path == "v1/transferJobs" {
		return "?filter=%7B%22projectId%22:%22sample1%22%7D"
	}
	return ""
}

func (s *sweep) deleteAll() {
	for i := len(s.order) - 1; i >= 0; i-- {
		r := s.order[i]
		if del, self := s.api.Methods[r.REST.Delete], s.made[r.REST.Collection]; del != nil &&
			sameShape(del, s.api.Methods[r.REST.Get]) && del.Verb == "DELETE" {
			if r.REST.BeforeDelete != nil {
				s.send("DELETE "+self, "").refused(400, "")
				body, _ := json.Marshal(r.REST.BeforeDelete)
				s.send("PUT "+self, string(body)).refused(200, "")
			}
			reply := s.send("DELETE "+self, "")
			isMarked := reply.body["deleted"] == true || strings.Contains(s.send("GET "+self, "").raw, "DELETE_REQUESTED")
			if _, name := cutVersion(self); s.stored()[name] && !strings.Contains(reply.raw, "still holds") && !isMarked {
				s.t.Errorf("%s outlived its deletion: %s", self, reply.raw)
			}
		}
	}
}

func (s *sweep) stored() map[string]bool {
	objects, err := s.Objects()
	if err != nil {
		s.t.Fatal(err)
	}
	names := map[string]bool{}
	for _, o := range objects {
		names[o.Name] = true
	}
	return names
}

func (s *sweep) request(r *schema.Resource, m *schema.Method, path string) (query, body string) {
	values, request := url.Values{}, s.sample(schema.Type{Kind: schema.Struct, Ref: m.Request}, 0).(tree.Object)
	for _, f := range m.Query {
		if f.Flags.Has(schema.Required) && f.Name != "requestId" {
			values.Set(f.Name, tree.Text(s.sample(f.Type, 0)))
		}
	}
	delete(request, "requestId")
	id, resource := fmt.Sprint("sample", len(s.made)), request
	if r.REST.Wrapper != "" {
		resource = s.sample(schema.Type{Kind: schema.Struct, Ref: r.Object}, 0).(tree.Object)
		request[r.REST.Wrapper] = resource
	}
	switch r.REST.IDStyle {
	case schema.IDInQuery:
		values.Set(r.REST.IDArg, id)
	case schema.IDInWrapper:
		tree.Set(request, r.REST.IDArg, id)
	case schema.IDInBody:
		tree.Set(resource, r.REST.IDArg, id)
	case schema.IDInFullName:
		_, collection := cutVersion(path)
		collection, _ = route.CutVerb(collection)
		resource[r.REST.IDArg] = collection + "/" + id
	}
	data, _ := json.Marshal(request)
	return values.Encode(), string(data)
}

func (s *sweep) sample(t schema.Type, depth int) any {
	switch t.Kind {
	case schema.Struct:
		out := tree.Object{}
		if o := s.api.Objects[t.Ref]; o != nil && depth < 9 {
			for _, f := range o.Fields {
				if f.Flags.Has(schema.Required) {
					out[f.Name] = s.sample(f.Type, depth+1)
				}
			}
		}
		return out
	case schema.List:
		return []any{s.sample(*t.Elem, depth)}
	case schema.Map:
		return tree.Object{"key": s.sample(*t.Elem, depth)}
	case schema.Int, schema.Float:
		return 1
	case schema.Bool:
		return true
	}
	if len(t.Enum) > 0 {
		return t.Enum[len(t.Enum)-1]
	}
	if formatted := map[string]string{"google-duration": "60s", "google-datetime": "2030-01-01T00:00:00Z"}[t.Format]; formatted != "" {
		return formatted
	}
	return "sample1"
}

// TestEveryMethodAnswers calls all that some APIs have, on resources that exist where
// it can, with an empty request. None may fail inside the emulator.
func TestEveryMethodAnswers(t *testing.T) {
	for _, name := range rules.Names() {
		at := slices.IndexFunc(catalog.Entries(), func(e catalog.Entry) bool { return e.Name == name })
		api, err := catalog.Load(schema.Google, catalog.Entries()[at].Module())
		if err != nil {
			t.Fatal(err)
		}
		s := sweep{client: start(t, emulator.Options{}), api: api, made: map[string]string{}}
		keys := tree.Keys(api.Methods)
		slices.Reverse(keys) // delete comes late
		for _, key := range keys {
			m := api.Methods[key]
			if m.Virtual {
				continue
			}
			if reply := s.send(m.Verb+" "+s.fill(nil, cmp.Or(m.FlatPath, m.Path)), "{}"); reply.status == 500 ||
				strings.Contains(reply.raw, "URL was not found") {
				t.Errorf("%s: %s", key, reply.raw)
			}
		}
	}
}
