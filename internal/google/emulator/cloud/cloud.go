// Package cloud is the behaviour of the emulated services: what each method does to
// the stored resources. It works from the schema and the rules alone. Each call is
// one transaction, so a refused or interrupted call changes nothing. HTTP and
// injected faults are the business of package emulator.
//
// A call is put together from small parts in newCall. One part serves each kind of method
// (creator, reader, updater, deleter, customVerbs, policies, …). A write goes through the same
// steps whichever part serves it: namer or finder, validator, completer, committer.
package cloud

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// Cloud is every emulated service. It is safe for concurrent use.
type Cloud struct {
	apis   *route.Index
	opTime time.Duration
	clock  func() time.Time

	mu    sync.Mutex
	store *store.Store // nil once closed
}

// New returns a cloud that owns the given store.
func New(s *store.Store, apis *route.Index, opTime time.Duration, clock func() time.Time) *Cloud {
	return &Cloud{store: s, apis: apis, opTime: opTime, clock: clock}
}

// Close releases the store. Later calls fail.
func (c *Cloud) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.store
	c.store = nil
	if s == nil {
		return nil
	}
	return s.Close()
}

// Request is one call.
type Request struct {
	*route.Match
	Query  url.Values
	Body   tree.Object
	Media  *Media // what is uploaded, if anything
	Origin string // the emulator's address as the client knows it
	DryRun bool   // check the call, but keep nothing of it

	Failure   *wire.Error // the operation is to end with this error
	KeepWrite bool        // even so, the write takes effect
	Ignore    string      // a field that is to stay as it is
}

// Reply is the answer to a call.
type Reply struct {
	Body  tree.Object // nil for no content
	Media *Media      // what is downloaded, in place of Body
	// Wait is how long the operation in Body has yet to run, if the call asked to wait for it.
	Wait time.Duration
}

// Do performs a call.
func (c *Cloud) Do(req Request) (reply Reply, err error) {
	if req.Body, err = checkRequest(req); err != nil {
		return reply, err
	}
	err = c.transact(func(t *tx) error {
		t.origin = req.Origin
		call := newCall(t, &request{Request: req})
		body, err := call.run()
		reply = Reply{Body: body, Media: call.media.download, Wait: call.operations.wait}
		return err
	})
	return reply, err
}

// tx is the stored resources during one transaction. It knows nothing of the request.
type tx struct {
	store  *store.Store
	apis   *route.Index
	opTime time.Duration
	now    time.Time
	origin string
	err    error // the first record that could not be read or written
}

// transact ends the operations that are due, then runs f, all or nothing.
func (c *Cloud) transact(f func(*tx) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store == nil {
		return wire.Errorf(http.StatusServiceUnavailable, "The emulator has been closed.")
	}
	defer c.store.Rollback(0) // after a commit there is nothing to undo
	t := &tx{store: c.store, apis: c.apis, opTime: c.opTime, now: c.clock().UTC()}
	operationStore{t}.settleDue()
	mark := c.store.Mark()
	err := f(t)
	if t.err != nil {
		return t.err
	}
	if err != nil {
		c.store.Rollback(mark)
	}
	return errors.Join(c.store.Commit(), err)
}

func (t *tx) fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// read returns a private copy of what is stored under a key, or nil.
func read[T any](t *tx, key string) *T {
	r := t.store.Get(key)
	if r == nil {
		return nil
	}
	out := new(T)
	t.fail(tree.Decode(r.Data, out))
	return out
}

func write[T any](t *tx, r store.Record, data T) {
	var err error
	r.Data, err = json.Marshal(data)
	t.fail(err)
	t.store.Put(&r)
}

func (t *tx) timestamp() string { return timestamp(t.now) }

func timestamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
