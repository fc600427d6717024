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
	return t.fixture(api, kind, name)
}

// find returns the resource that the call is about, or the API's 404.
func (c *call) find(name string) (*object, error) {
	if c.target = c.lookup(c.API, c.Kind, c.qualify(name)); c.target == nil {
		return nil, notFound(c.Kind, name)
	}
	return c.target, nil
}

// findIdle is find for a write, which cannot overlap another.
func (c *call) findIdle(name string) (*object, error) {
	o, err := c.find(name)
	if err != nil {
		return nil, err
	}
	if o.Busy != "" {
		return nil, notReady(c.API, name)
	}
	return o, c.checkPreconditions(o.Body)
}

// checkPreconditions takes a field that is absent, as all are before a create, for zero.
func (c *call) checkPreconditions(body tree.Object) error {
	for parameter, field := range c.API.Rules.Preconditions {
		if c.Query.Has(parameter) && c.Query.Get(parameter) != cmp.Or(tree.Text(body[field]), "0") {
			return c.stale(field)
		}
	}
	return nil
}

// checkFamilyIdle serves the APIs that run one operation at a time for a resource and its children.
func (c *call) checkFamilyIdle(name string) error {
	word := c.API.Rules.OneAtATime
	before, _, found := strings.Cut(name, "/"+word+"/")
	if !found {
		return nil
	}
	head := keyOf(c.API.Name, before+"/"+word+"/"+after(name, word))
	for _, key := range slices.AppendSeq([]string{head}, c.store.Keys(head+"/")) {
		if isObjectKey(key) && c.store.Get(key) != nil && read[object](c.tx, key).Busy != "" {
			return notReady(c.API, nameOf(head))
		}
	}
	return nil
}

// checkParents wants every ancestor of a name to exist, if it is of a kind that
// clients create. Projects, folders and the like are taken on trust.
func (c *call) checkParents(name string) error {
	for parent := parentOf(name); parent != ""; parent = parentOf(parent) {
		kind := c.API.KindOf(parent)
		if kind == nil || kind.Resource == nil || kind.Rules.Assumed || isAmbient(kind) || strings.Contains(parent+"/", "/-/") {
			continue
		}
		o := c.lookup(c.API, kind, parent)
		if o == nil {
			return notFound(kind, parent)
		}
		if c.Verb != http.MethodGet && (o.Phase == creating || o.Phase == deleting) {
			return notReady(c.API, parent)
		}
		return nil // it could not exist without its own parents
	}
	return nil
}

func isAmbient(kind *route.Kind) bool {
	return len(kind.Get.Template) == 2 && slices.Contains([]string{"projects", "folders", "organizations", "billingAccounts", "customers"}, kind.Word)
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
