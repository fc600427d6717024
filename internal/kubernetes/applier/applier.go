// Package applier makes the requests about one object: reads that can be trusted to show its absence,
// server-side applies and their conflicts, and edits of who owns which field. It says of each
// failed write whether it may have happened. What to write is decided by its callers.
package applier

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/value"
)

// Connection is the way to a cluster, with the choices of one run.
type Connection struct {
	Client *kubeapi.Client
	Force  bool         // every resource takes the fields that it conflicts over
	Logged bool         // the client keeps a debug log
	Status func(string) // in a mutation, shows what it is waiting for
}

// Applier reads and writes one object as one field manager. It is a snapshot, so
// make another when the resource's uid or address changes.
type Applier struct {
	Client *kubeapi.Client
	Addr   address.Address
	UID    string // if set, an object with the same name and another uid counts as missing

	manager  string
	patch    bool
	loggable bool // the debug log may show its applies
	status   func(string)
}

// For returns the applier for a resource.
func (c Connection) For(r *resource.Resource) Applier {
	return Applier{
		Client: c.Client, Addr: r.Addr, UID: r.UID,
		manager: r.Manager, patch: r.Patch, loggable: c.Logged && r.FreeOfSecrets(), status: c.Status,
	}
}

// Get returns the object that has the name, or null if two reads say that there is none.
func (a Applier) Get(ctx context.Context) (value.Value, error) {
	live, err := Fetch(ctx, a.Client, a.Addr)
	if err == nil && live.IsNull() {
		return Fetch(ctx, a.Client, a.Addr)
	}
	return live, err
}

// GetOurs is Get, but null too if the name has passed to another object.
func (a Applier) GetOurs(ctx context.Context) (value.Value, error) {
	live, err := a.Get(ctx)
	if err != nil || !meta.Is(live, a.UID) {
		return value.Value{}, err
	}
	return live, nil
}

// ImpossibleVersion is the resourceVersion of no object: it is the revision of an
// empty store. An apply that asks for it can create, but fails on anything that
// exists. Unlike a POST it leaves the fields owned as later applies need them.
const ImpossibleVersion = "1"

// Options are those of an apply.
type Options struct{ Force, DryRun bool }

// Apply makes a server-side apply.
func (a Applier) Apply(ctx context.Context, body value.Value, opts Options) (kubeapi.Reply, error) {
	// An apply refuses unknown fields whatever it is asked. Validation would only have the
	// server parse the body again for repeated keys, which a tree cannot hold.
	query := url.Values{"fieldManager": {a.manager}, "fieldValidation": {"Ignore"}}
	if opts.Force {
		query.Set("force", "true")
	}
	if opts.DryRun {
		query.Set("dryRun", "All")
	}
	ctx = a.logging(ctx, body)
	request := kubeapi.Request{Method: http.MethodPatch, Path: a.Addr.Path(), Query: query, ContentType: kubeapi.Apply, Body: body}
	return a.Write(ctx, request)
}

// logging lets the debug log show an apply that is free of secrets. Anyone may have
// put a secret into an object that exists, so a reply is shown only for a create.
func (a Applier) logging(ctx context.Context, body value.Value) context.Context {
	if !a.loggable || body.HasSecret() {
		return ctx
	}
	if body.Get("metadata", "resourceVersion").Text() == ImpossibleVersion {
		return httplog.Show(ctx, httplog.Request|httplog.Reply)
	}
	return httplog.Show(ctx, httplog.Request)
}

// Write sends any request that changes something. See Unsettled for its error.
func (a Applier) Write(ctx context.Context, request kubeapi.Request) (kubeapi.Reply, error) {
	if request.Body.Contains(func(v value.Value) bool { return v.IsUnknown() || v.Kind() == value.KindSealed }) {
		return kubeapi.Reply{}, errors.New("an input is still unknown or encrypted")
	}
	if err := ctx.Err(); err != nil {
		return kubeapi.Reply{}, err
	}
	request.Status = a.status
	reply, err := a.Client.Do(ctx, request)
	if err != nil && !request.Query.Has("dryRun") && !kubeapi.Unwritten(err) {
		err = unsettled{fmt.Errorf("the outcome of writing %s is unknown: %w", a.Addr, err)}
	}
	return reply, err
}

// WithUID makes an apply fail, rather than create, if that very object is not there.
func WithUID(body value.Value, uid string) value.Value {
	if uid == "" {
		return body
	}
	return body.With(meta.Path("uid"), value.String(uid))
}

// UnchangedSince makes an apply fail if the object is no longer exactly live.
func UnchangedSince(body, live value.Value) value.Value {
	return WithUID(body, meta.UID(live)).With(meta.Path("resourceVersion"), live.Get("metadata", "resourceVersion"))
}

// IfAbsent makes an apply fail if the object exists.
func IfAbsent(body value.Value) value.Value {
	return body.With(meta.Path("resourceVersion"), value.String(ImpossibleVersion))
}

// Overwrite sets whole fields of an object that has not changed since live was read.
// A null removes the field.
func (a Applier) Overwrite(ctx context.Context, live value.Value, byPointer value.Object, dryRun bool) (value.Value, error) {
	byPointer["/metadata/resourceVersion"] = live.Get("metadata", "resourceVersion")
	var operations []value.Value
	for _, at := range byPointer.Keys() {
		operation := value.Object{"op": value.String("add"), "path": value.String(at), "value": byPointer[at]}
		if byPointer[at].IsNull() {
			operation = value.Object{"op": value.String("remove"), "path": value.String(at)}
		}
		operations = append(operations, operation.Value())
	}
	query := url.Values{"fieldManager": {a.manager}}
	if dryRun {
		query.Set("dryRun", "All")
	}
	reply, err := a.Write(ctx, kubeapi.Request{
		Method: http.MethodPatch, Path: a.Addr.Path(), Query: query,
		ContentType: kubeapi.JSONPatch, Body: value.List(operations...),
	})
	return reply.Object, err
}

// Pointer returns the JSON pointer to a top-level field.
func Pointer(field string) string {
	return "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(field)
}

// Reassign lets edit change who owns what, and writes the result if it differs.
func (a Applier) Reassign(ctx context.Context, live value.Value, edit func(*managed.Ledger)) (value.Value, error) {
	ledger, err := managed.Read(live)
	if err != nil {
		return live, err
	}
	edit(ledger)
	if !ledger.Edited() {
		return live, nil
	}
	entries, err := ledger.Value()
	if err != nil {
		return live, err
	}
	return a.Overwrite(ctx, live, value.Object{"/metadata/managedFields": entries}, false)
}

// WithLive runs step on a fresh read, and again whenever someone else's write
// fails its precondition.
func (a Applier) WithLive(ctx context.Context, step func(live value.Value) error) error {
	const attempts = 20
	for attempt := 0; ; attempt++ {
		live, err := a.GetOurs(ctx)
		if err != nil {
			return err
		}
		if live.IsNull() {
			return a.gone()
		}
		err = step(live)
		status := kubeapi.Status(err)
		raced := status.Stale() || status.NotFound() && !status.NotServed()
		if !raced || attempt == attempts || kubeapi.Pause(ctx, time.Duration(attempt)*10*time.Millisecond) != nil {
			return err
		}
	}
}

// DryCreate returns what the server would make of a new object. Unlike an apply, it is validated before its name is found taken.
func (a Applier) DryCreate(ctx context.Context, body value.Value, strict bool) (kubeapi.Reply, error) {
	query := url.Values{"dryRun": {"All"}, "fieldManager": {a.manager}}
	if strict {
		query.Set("fieldValidation", "Strict")
	}
	return a.Write(ctx, kubeapi.Request{
		Method: http.MethodPost, Path: a.Addr.Collection(), Query: query, ContentType: kubeapi.JSON, Body: body,
	})
}
