package cloud

import (
	"net/http"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// creator serves the standard create.
type creator struct {
	tx        *tx
	req       *request
	finder    *finder
	namer     *namer
	completer *completer
	committer *committer
}

func (c *creator) create() (tree.Object, error) {
	o, err := c.namer.draft()
	if err != nil {
		return nil, err
	}
	return c.insert(o)
}

func (c *creator) insert(o *object) (tree.Object, error) {
	if err := c.admit(o); err != nil {
		return nil, err
	}
	reply, err := c.committer.commit(creating, o, nil)
	if err == nil && c.req.Response == c.req.Kind.Object {
		shown := *o
		shown.Body = reply
		c.tx.requestScope(c.req, &shown).assign(c.req.Kind.Rules.CreateReply, overwrite)
	}
	return reply, err
}

// admit completes a new resource, if its name is free and its parents exist.
func (c *creator) admit(o *object) error {
	c.finder.target = o
	if err := c.finder.checkParents(o.Name); err != nil {
		return err
	}
	if c.tx.store.Get(o.key()) != nil {
		if !c.req.Kind.Facts.Upsert {
			return wire.Errorf(http.StatusConflict, "The resource '%s' already exists", o.Name)
		}
		if err := checkUnchanged(c.req.Kind.Facts.Immutable, o, read[object](c.tx, o.key())); err != nil {
			return err
		}
	}
	for _, path := range c.req.Kind.Rules.Dropped {
		tree.Set(o.Body, path, nil)
	}
	c.tx.requestScope(c.req, o).assign(c.req.Kind.Rules.Initial, fillVacant)
	return c.completer.complete(o, nil)
}
