package cloud

import (
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// deleter serves the standard delete.
type deleter struct {
	tx        *tx
	req       *request
	validator *validator
	finder    *finder
	committer *committer
}

func (d *deleter) delete() (tree.Object, error) {
	name, err := d.req.writeTarget()
	if err != nil {
		return nil, err
	}
	if d.req.flag("allowMissing") && d.tx.lookup(d.req.API, d.req.Kind, name) == nil {
		return d.committer.commit(deleting, newObject(d.req.API, d.req.Kind, name, tree.Object{}), nil)
	}
	o, err := d.finder.findIdle(name)
	if err != nil {
		return nil, err
	}
	if err := d.validator.checkLock(o, "etag", d.req.Query.Get("etag"), false); err != nil {
		return nil, err
	}
	if err := d.checkDeletable(o); err != nil {
		return nil, err
	}
	return d.committer.commit(deleting, o, o)
}

func (d *deleter) checkDeletable(o *object) error {
	refuse := func(why string) error {
		return wire.Errorf(http.StatusBadRequest, "The resource '%s' cannot be deleted: %s.", o.Name, why).
			With("FAILED_PRECONDITION", "failedPrecondition")
	}
	if d.tx.store.Get(o.key()) == nil {
		return refuse("it is built in")
	}
	if owner := d.tx.store.Get(o.Owner); owner != nil && !o.Free {
		return refuse("it is managed by '" + nameOf(owner.Key) + "'")
	}
	for _, path := range d.req.Kind.Rules.Protection {
		if tree.Get(o.Body, path) == true {
			return refuse(path + " is on")
		}
	}
	forced := d.req.flag("force") || d.req.flag("deleteContents")
	if (d.req.Kind.Rules.MustBeEmpty || d.req.Method.Query.Find("force") != nil) && !forced {
		for key := range d.tx.store.Keys(o.key() + "/") {
			if isObjectKey(key) && read[object](d.tx, key).Owner == "" {
				return refuse("it still holds '" + nameOf(key) + "'")
			}
		}
	}
	return d.tx.checkUnused(o)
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
