package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Editor changes a locked stack's state, and never a cloud.
type Editor struct{ s *session }

// Edit runs work under the stack's lock. Create allows a stack that does not exist yet.
func (st *Stack) Edit(ctx context.Context, command string, create bool, work func(*Editor) error) error {
	return st.locked(ctx, Request{}, command, create, func(s *session) error { return work(&Editor{s}) })
}

// State returns the present state. Its secrets are sealed, unless the edit needed them.
func (e *Editor) State() *state.Snapshot { return e.s.journal.freeze() }

// Commit stores an entry, unless it would leave the state invalid.
func (e *Editor) Commit(entry state.Entry) error {
	trial := e.State()
	trial.Apply(entry)
	if err := trial.Check(); err != nil {
		return fmt.Errorf("nothing was changed, because the state would not be valid: %w", err)
	}
	e.s.journal.add(entry)
	return nil
}

// ImportEntry returns the entry that adopts an existing object under a name at the top of
// the stack. Its one record has its secrets in clear. Nothing is stored.
func (e *Editor) ImportEntry(token, name, id string) (state.Entry, error) {
	s := e.s
	r := &state.Record{URN: urn.New(s.stack.Name, s.stack.Project, "", token, name), Kind: goal.Managed}
	if s.base.Current()[r.URN] != nil {
		cause := errors.New("the stack has a resource of that type and name")
		return state.Entry{}, &diag.Error{Resource: r.URN, Cause: cause, Next: "choose another name"}
	}
	object, err := e.find(r, provider.LookupRequest{URN: r.URN, ID: id})
	if err != nil {
		return state.Entry{}, err
	}
	r.Key, r.Object = s.journal.newKey(), *object
	entry := state.Entry{Put: []*state.Record{r}, Notes: []state.Note{{URN: r.URN, Action: "import"}}}
	if pkg := goal.PackageOf(token); s.endpoints.unrecorded(pkg) && len(s.endpoints.witnesses(pkg)) == 0 {
		meta := s.base.Meta
		meta.Endpoints = overlaid(meta.Endpoints, map[string]string{pkg: s.endpoints.of(pkg).Name})
		entry.Meta = &meta
	}
	return entry, nil
}

// Resolve settles an open create by a user's word: it made the object with the
// given id, or if id is empty it made none.
func (e *Editor) Resolve(key state.Key, id string) error {
	if err := e.s.openSecrets(); err != nil {
		return err
	}
	intent := e.s.base.Intents[key]
	m := e.s.mutator.resume(intent, e.s.base.Snapshot)
	if intent.Op != state.Create {
		return &diag.Error{
			Resource: m.subject.URN, Cause: fmt.Errorf("its open %s needs no help", intent.Op), Next: "run `purlin up`, which settles it",
		}
	}
	var object *provider.Object
	if id != "" {
		var err error
		object, err = e.find(m.subject, provider.LookupRequest{URN: m.subject.URN, ID: id, Like: &m.subject.Object})
		if err != nil {
			return err
		}
	}
	m.settle(object, false)
	return nil
}

// Rekey seals every secret anew under box, in one entry. It needs the old key unless only
// outputs are sealed under that.
func (e *Editor) Rekey(box *secrets.Box) error {
	err := e.s.openSecrets()
	entry := e.s.base.AsEntry()
	if rest, ok := withoutLostOutputs(e.s.base.Snapshot); ok && e.s.keys.noteIfMissing(err) {
		entry, err = rest.AsEntry(), nil
	}
	if err != nil {
		return err
	}
	entry.Meta.Envelope = box.Envelope()
	e.s.journal.vault = secrets.NewVault(func() (*secrets.Box, error) { return box, nil })
	return e.s.journal.add(entry).wait()
}

// find looks up an object that the stack does not manage yet.
func (e *Editor) find(r *state.Record, req provider.LookupRequest) (*provider.Object, error) {
	if err := e.s.endpoints.check(); err != nil {
		return nil, err
	}
	through, err := e.s.providers.forRecord(r)
	if err != nil {
		return nil, diag.About(r.URN, "", err)
	}
	object, err := e.s.finder.find(through, req)
	if err != nil {
		return nil, diag.About(r.URN, "", err)
	}
	if rival := e.s.journal.rival(withObject(r, object)); rival != nil {
		return nil, &diag.Error{Resource: r.URN, Cause: fmt.Errorf("the stack manages %s already, as %s", object.ID, rival.URN.Label()),
			Next: "check the id; to rename a resource, use `purlin state mv`"}
	}
	return object, nil
}
