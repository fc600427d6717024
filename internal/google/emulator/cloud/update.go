package cloud

import (
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// updater serves the standard update.
type updater struct {
	tx        *tx
	req       *request
	validator *validator
	finder    *finder
	namer     *namer
	completer *completer
	committer *committer
	patcher   *patcher
	creator   *creator
}

// update serves the general PATCH and PUT.
func (u *updater) update() (tree.Object, error) {
	name, err := u.req.writeTarget()
	if err != nil {
		return nil, err
	}
	sent, ok := u.req.sentResource()
	if !ok {
		return nil, u.req.unimplemented()
	}
	if u.req.flag("allowMissing") && u.tx.lookup(u.req.API, u.req.Kind, name) == nil {
		o := newObject(u.req.API, u.req.Kind, name, u.validator.writable(sent, false))
		u.namer.setName(o, lastSegment(name))
		return u.creator.insert(o)
	}
	before, err := u.finder.findIdle(name)
	if err != nil {
		return nil, err
	}
	if err := u.validator.checkUpdate(before, sent, u.req.Query.Get("etag")); err != nil {
		return nil, err
	}
	o := before.copy()
	if err := u.patcher.applyUpdate(o, sent); err != nil {
		return nil, err
	}
	u.completer.keepServerFields(o, before)
	if err := u.completer.complete(o, before); err != nil {
		return nil, err
	}
	if err := checkUnchanged(u.req.Kind.Facts.Immutable, o, before); err != nil {
		return nil, err
	}
	if err := checkCases(u.tx, u.req, u.req.Kind.Rules.UpdateCases, o, before); err != nil {
		return nil, err
	}
	return u.committer.commit(updating, o, before)
}
