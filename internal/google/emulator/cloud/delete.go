package cloud

import (
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

func (c *call) delete() (tree.Object, error) {
	name, err := c.writeTarget()
	if err != nil {
		return nil, err
	}
	if c.flag("allowMissing") && c.lookup(c.API, c.Kind, name) == nil {
		return c.commit(deleting, newObject(c.API, c.Kind, name, tree.Object{}), nil)
	}
	o, err := c.findIdle(name)
	if err != nil {
		return nil, err
	}
	if err := c.checkLock(o, "etag", c.Query.Get("etag"), false); err != nil {
		return nil, err
	}
	if err := c.checkDeletable(o); err != nil {
		return nil, err
	}
	return c.commit(deleting, o, o)
}

func (c *call) checkDeletable(o *object) error {
	refuse := func(why string) error {
		return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot be deleted: %s.", o.Name, why).With("FAILED_PRECONDITION", "failedPrecondition")
	}
	if c.store.Get(o.key()) == nil {
		return refuse("it is built in")
	}
	if owner := c.store.Get(o.Owner); owner != nil && !o.Free {
		return refuse("it is managed by '" + nameOf(owner.Key) + "'")
	}
	for _, path := range c.Kind.Rules.Protection {
		if tree.Get(o.Body, path) == true {
			return refuse(path + " is on")
		}
	}
	forced := c.flag("force") || c.flag("deleteContents")
	if (c.Kind.Rules.MustBeEmpty || c.Method.Query.Find("force") != nil) && !forced {
		for key := range c.store.Keys(o.key() + "/") {
			if isObjectKey(key) && read[object](c.tx, key).Owner == "" {
				return refuse("it still holds '" + nameOf(key) + "'")
			}
		}
	}
	return c.checkUnused(o)
}

// remove deletes a resource with its children, its policy and what was made for it.
func (t *tx) remove(key string) {
	t.store.Delete(key)
	for _, child := range slices.Collect(t.store.Keys(key + "/")) {
		t.store.Delete(child)
	}
	for _, user := range slices.Collect(t.store.Referrers(key)) {
		if o := read[object](t, user); o != nil && o.Owner == key {
			t.remove(user)
		}
	}
}
