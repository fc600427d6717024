package cloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// lookup returns a stored resource, one that the rules say always exists, or nil.
func (t *tx) lookup(api *route.API, kind *route.Kind, name string) *object {
	if len(kind.Rules.Fixtures) == 0 { // naming a public image need not set up its project
		t.seed(api, projectOf(name))
	}
	if o := read[object](t, keyOf(api.Name, name)); o != nil {
		return o
	}
	o := t.fixture(api, kind, name)
	if o == nil && kind.AlwaysExists() {
		o = newObject(api, kind, name, tree.Object{"name": name})
		if !strings.Contains(kind.Get.Path, "{+") { // the older APIs have short names
			o.Body["name"] = lastSegment(name)
		}
		o.UID = ProjectNumber(name) // each read before the first write must show the same
		t.fail(t.applyRules(api, kind, o))
		for _, field := range []string{"creationTimestamp", "createTime", "updateTime"} {
			o.Body[field] = "2020-01-01T00:00:00.000Z"
		}
	}
	return o
}

// finder finds the resource that a request is about, and its parents.
type finder struct {
	tx  *tx
	req *request

	target *object // what the request is about, once that is known
}

// find returns the resource that the call is about, or the API's 404.
func (fi *finder) find(name string) (*object, error) {
	if fi.req.Kind.AlwaysExists() {
		if err := fi.checkParents(name); err != nil {
			return nil, err
		}
	}
	fi.target = fi.tx.lookup(fi.req.API, fi.req.Kind, fi.qualify(name))
	if fi.target == nil {
		return nil, notFound(fi.req.Kind, name)
	}
	return fi.target, nil
}

// findIdle is find for a write, which cannot overlap another.
func (fi *finder) findIdle(name string) (*object, error) {
	o, err := fi.find(name)
	if err != nil {
		return nil, err
	}
	if o.Busy != "" {
		return nil, notReady(fi.req.API, name)
	}
	return o, fi.req.checkPreconditions(o.Body)
}

// checkParents wants every ancestor of a name to exist, if it is of a kind that
// clients create. Projects, folders and the like are taken on trust.
func (fi *finder) checkParents(name string) error {
	for parent := parentOf(name); parent != ""; parent = parentOf(parent) {
		kind := fi.req.API.KindOf(parent)
		if kind == nil || kind.Resource == nil || kind.AlwaysExists() {
			continue
		}
		if kind.Rules.Assumed || isRoot(kind) || strings.Contains(parent+"/", "/-/") {
			continue
		}
		o := fi.tx.lookup(fi.req.API, kind, parent)
		if o == nil {
			return notFound(kind, parent)
		}
		if fi.req.Verb != http.MethodGet && (o.Phase == creating || o.Phase == deleting) {
			return notReady(fi.req.API, parent)
		}
		return nil // it could not exist without its own parents
	}
	return nil
}

// isRoot reports whether a kind is one that names start with, such as a project.
func isRoot(kind *route.Kind) bool {
	roots := []string{"projects", "folders", "organizations", "billingAccounts", "customers"}
	return len(kind.Get.Template) == 2 && slices.Contains(roots, kind.Word)
}

func notFound(kind *route.Kind, name string) error {
	return reword(wire.NotFound(name), kind.Rules.NotFound, name)
}

func notReady(api *route.API, name string) error {
	usual := wire.Errorf(http.StatusConflict, "The resource '%s' is not ready: another operation on it is in progress", name)
	return reword(usual.With("ABORTED", "operationInProgress"), api.Rules.Busy, name)
}

// reword lays what an API's rules say of an error over the usual one.
func reword(usual, own *wire.Error, name string) *wire.Error {
	if own == nil {
		return usual
	}
	return &wire.Error{
		HTTP: cmp.Or(own.HTTP, usual.HTTP), Status: cmp.Or(own.Status, usual.Status), Reason: cmp.Or(own.Reason, usual.Reason),
		Message: cmp.Or(strings.ReplaceAll(own.Message, "{name}", name), usual.Message),
	}
}

// qualify adds the call's qualifier to a name. It can be left out where only one has the name.
func (fi *finder) qualify(name string) string {
	parameter, key := fi.req.Kind.Rules.Qualifier, keyOf(fi.req.API.Name, name)
	if parameter == "" {
		return name
	}
	sharing := slices.Collect(fi.tx.store.Keys(key + "@"))
	if fi.req.Query.Get(parameter) == "" && len(sharing) == 1 && fi.tx.store.Get(key) == nil {
		return nameOf(sharing[0])
	}
	return qualified(name, fi.req.Query.Get(parameter))
}
