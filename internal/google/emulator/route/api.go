package route

import (
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// API is one version of one API, ready to serve.
type API struct {
	*schema.API
	Rules *rules.API
	Codec *wire.Codec
	Kinds map[string]*Kind // by collection

	routes     map[string]*Route
	root       node
	open       []*Route // those whose name may have any number of segments
	prefixes   []string // what comes before names in URLs
	operations []*Route // the methods that read an operation
}

// Kind is a collection whose members can be read.
type Kind struct {
	Word     string // what the collection is called in a URL
	Object   string
	Get      *Route
	Resource *schema.Resource // nil if a client cannot create one
	Rules    *rules.Kind
	Facts    rules.Facts // of the type, where Rules are of all collections with its word
	Emulated bool        // it can be created, or its rules say what it holds
}

// Route is one method.
type Route struct {
	*schema.Method
	Key        string // reservations.resize
	Collection string // reservations
	Short      string // resize
	Kind       *Kind  // nil if the collection has no get
	// Template is the flat path from the version on, without any :verb.
	Template []string
	prefix   []string // the segments before Template
}

func newAPI(source *schema.API) (*API, error) {
	r, err := rules.Load(source.Name)
	if err != nil {
		return nil, err
	}
	a := &API{API: source, Rules: r, Kinds: map[string]*Kind{}, routes: map[string]*Route{}}
	for _, key := range tree.Keys(source.Methods) {
		if m := source.Methods[key]; !m.Virtual {
			a.addRoute(key, m)
		}
	}
	for _, name := range tree.Keys(source.Resources) {
		a.addResource(source.Resources[name])
	}
	if err := a.learnFacts(); err != nil {
		return nil, err
	}
	for _, route := range a.routes {
		if route.Kind == nil {
			route.Kind = a.Kinds[route.Collection]
		}
	}
	a.Codec = &wire.Codec{API: source, KeepZeros: r.KeepZeros, LinkBase: strings.ReplaceAll(r.Links, "{version}", versionInPaths(source))}
	if r.Links == "" && len(a.prefixes) > 0 {
		a.Codec.LinkBase = source.RootURL + a.prefixes[0]
	}
	return a, nil
}

func (a *API) addRoute(key string, m *schema.Method) {
	r := &Route{Method: m, Key: key, Short: key}
	if dot := strings.LastIndex(key, "."); dot >= 0 {
		r.Collection, r.Short = key[:dot], key[dot+1:]
	}
	path, custom := CutVerb(a.ServicePath + m.Flat())
	segments := strings.Split(path, "/")
	start := slices.IndexFunc(segments, isVersion) + 1
	r.prefix, r.Template = segments[:start], segments[start:]
	a.routes[key] = r
	a.root.add(segments, m.Verb+custom, r)
	if prefix := strings.Join(r.prefix, "/") + "/"; !slices.Contains(a.prefixes, prefix) {
		a.prefixes = append(a.prefixes, prefix)
	}
	if r.isOpen() {
		a.open = append(a.open, r)
	}
	if r.Short == "get" && r.OnOperations() {
		a.operations = append(a.operations, r)
	} else if r.Short == "get" {
		a.addKind(r)
	}
}

func (a *API) addKind(get *Route) *Kind {
	a.Kinds[get.Collection] = a.newKind(get)
	return a.Kinds[get.Collection]
}

func (a *API) newKind(get *Route) *Kind {
	k := &Kind{Word: get.Word(), Object: get.Response, Get: get}
	k.Rules, k.Emulated = a.Rules.Kinds[k.Word]
	if k.Rules == nil {
		k.Rules = &rules.Kind{}
	}
	return k
}

func isVersion(s string) bool {
	return s == "alpha" || s == "beta" || len(s) > 1 && s[0] == 'v' && s[1] >= '0' && s[1] <= '9'
}

// IsVariable reports whether a segment of a template is a placeholder.
func IsVariable(segment string) bool { return strings.HasPrefix(segment, "{") }

// Variable returns the name in a placeholder.
func Variable(segment string) string { return strings.Trim(segment, "{+}") }

// CutVerb splits a custom verb, colon included, from the end of a path.
func CutVerb(path string) (rest, verb string) {
	if colon := strings.LastIndex(path, ":"); colon > strings.LastIndex(path, "/") {
		return path[:colon], path[colon:]
	}
	return path, ""
}

// Word returns the last fixed segment of the route's path.
func (r *Route) Word() string {
	for _, s := range slices.Backward(r.Template) {
		if !IsVariable(s) {
			return s
		}
	}
	return ""
}

// OnOperations reports whether the route belongs to a collection of operations.
func (r *Route) OnOperations() bool {
	return strings.HasSuffix(strings.ToLower(r.Collection), "operations") && slices.ContainsFunc(r.Template, func(s string) bool {
		return strings.HasSuffix(strings.ToLower(s), "operations")
	})
}

// Route returns a method by its key, or nil.
func (a *API) Route(key string) *Route { return a.routes[key] }

// OperationGetters returns the methods that read an operation.
func (a *API) OperationGetters() []*Route { return a.operations }

// KindOf returns the kind that a resource name belongs to, or nil.
func (a *API) KindOf(name string) *Kind {
	for _, prefix := range a.prefixes {
		r := a.root.find(strings.Split(prefix+name, "/"), http.MethodGet)
		if r != nil && r.Kind != nil && r.Kind.Get == r {
			return r.Kind
		}
	}
	return nil
}

// versionInPaths returns the version as an API's URLs have it. Compute's preview is served at
// compute/v1, and chosen by a header.
func versionInPaths(source *schema.API) string {
	if source.ServicePath == "" {
		return source.Version
	}
	return path.Base(source.ServicePath)
}
