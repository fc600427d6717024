package route

import (
	"net/url"
	"strings"
)

// Match is a request matched to its method.
type Match struct {
	*Route
	API *API
	// Segments is the path from the version on, without any :verb. It is unescaped,
	// apart from slashes.
	Segments []string
}

// ID returns the method's id, such as compute.reservations.insert.
func (m *Match) ID() string { return m.API.Name + "." + m.Key }

// Name returns the path from the version on.
func (m *Match) Name() string { return strings.Join(m.Segments, "/") }

// Match finds the method for an escaped path that follows the host, or returns nil.
func (a *API) Match(verb, path string) *Match {
	if rest, custom := CutVerb(path); custom != "" {
		if m := a.match(verb, rest, custom); m != nil {
			return m
		}
	}
	return a.match(verb, path, "") // the colon may be part of an id
}

func (a *API) match(verb, path, custom string) *Match {
	segments := strings.Split(path, "/")
	for i, s := range segments {
		plain, err := url.PathUnescape(s)
		if err != nil || plain == "" || strings.ContainsRune(plain, 0) {
			return nil
		}
		segments[i] = Segment(plain)
	}
	r := a.root.find(segments, verb+custom)
	for i := 0; r == nil && i < len(a.open); i++ {
		if a.open[i].Verb == verb && a.matchesOpen(a.open[i], path+custom) {
			r = a.open[i]
		}
	}
	if r == nil || r.Virtual || len(segments) < len(r.prefix) {
		return nil
	}
	return &Match{Route: r, API: a, Segments: segments[len(r.prefix):]}
}

// Segment returns an id as it stands in a resource name. Two ids never look the same there.
func Segment(id string) string { return segmentEscapes.Replace(id) }

var segmentEscapes = strings.NewReplacer("/", "%2F", "%2F", "%252F", "%25", "%2525")

// isOpen reports whether the flat path understates what the route's {+x} takes.
func (r *Route) isOpen() bool {
	if len(r.PathParams) != 1 || !strings.Contains(r.Path, "{+") {
		return false
	}
	pattern := r.PathParams[0].Type.Pattern
	return strings.Contains(pattern, ".*") || strings.Contains(pattern, ".+")
}

func (a *API) matchesOpen(r *Route, path string) bool {
	before, rest, _ := strings.Cut(a.ServicePath+r.Path, "{")
	_, after, _ := strings.Cut(rest, "}")
	name, starts := strings.CutPrefix(path, before)
	name, ends := strings.CutSuffix(name, after)
	return starts && ends && a.Codec.Matches(r.PathParams[0].Type.Pattern, name)
}

// node is one level of a tree of paths. A fixed segment outranks a placeholder.
type node struct {
	fixed    map[string]*node
	variable *node
	routes   map[string]*Route // by HTTP verb and custom verb
}

func (n *node) add(segments []string, verb string, r *Route) {
	for _, s := range segments {
		n = n.child(s)
	}
	if n.routes == nil {
		n.routes = map[string]*Route{}
	}
	if old := n.routes[verb]; old == nil || len(r.Short) < len(old.Short) {
		n.routes[verb] = r // of two names for one URL, the plain one: get, not getConfig
	}
}

func (n *node) child(segment string) *node {
	if IsVariable(segment) {
		if n.variable == nil {
			n.variable = &node{}
		}
		return n.variable
	}
	if n.fixed == nil {
		n.fixed = map[string]*node{}
	}
	if n.fixed[segment] == nil {
		n.fixed[segment] = &node{}
	}
	return n.fixed[segment]
}

func (n *node) find(segments []string, verb string) *Route {
	if n == nil {
		return nil
	}
	if len(segments) == 0 {
		return n.routes[verb]
	}
	if r := n.fixed[segments[0]].find(segments[1:], verb); r != nil {
		return r
	}
	return n.variable.find(segments[1:], verb)
}
