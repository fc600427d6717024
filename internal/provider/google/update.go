package google

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// staleTries is few because a policy that forbids a change can answer as a stale lock does.
const staleTries = 8

// update is a write that takes an object from old to new inputs, in steps.
type update struct {
	*write
	old, new provider.Object
	edits    []edit
	steps    []step
	done     int // how many of the steps have succeeded
}

// Update implements provider.Provider.
func (c *cloud) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	defer end()
	u := update{write: w, old: *m.Old, new: *m.New}
	u.plan(w.edits(u.old, u.new.Inputs))
	for _, e := range u.edits {
		if e.route.way == noWay || e.route.way == byReplacing {
			return provider.Object{}, provider.Failed(w.refuse(hideSecretKeys(e.Change, u.old.Inputs, u.new.Inputs)), nil)
		}
	}
	if len(u.steps) == 0 {
		return u.result(u.new.Inputs, w.withoutArguments(u.old.Outputs)), nil
	}
	object, err := u.run(ctx, len(u.steps))
	if err != nil {
		return provider.Object{}, w.conclude(err, object)
	}
	return *object, nil
}

// withoutArguments returns the read that stored outputs were made from.
func (k *kind) withoutArguments(outputs value.Object) value.Object {
	live := outputs.Clone()
	for name := range outputs {
		if k.args.Find(name) != nil && k.outputs.Find(name) == nil {
			delete(live, name)
		}
	}
	return live
}

func (u *update) plan(edits []edit) {
	if u.old.Problem != "" {
		edits = u.withRepairs(edits, u.new.Inputs)
	}
	u.edits, u.steps = edits, u.comparer.steps(edits, u.old.Inputs, u.new.Inputs)
}

// run takes the steps up to end, and returns the object as it then is, even with an error.
func (u *update) run(ctx context.Context, end int) (*provider.Object, error) {
	var failure error
	for ; u.done < end; u.done++ {
		if failure = u.take(ctx, u.steps[u.done]); failure != nil {
			break
		}
		u.unsure = false
	}
	if isUnsettled(failure) || u.progress.Sent.IsZero() {
		return nil, failure
	}
	live, ignored, err := u.readBack(ctx)
	if err != nil {
		return nil, &unsettled{errors.Join(failure, fmt.Errorf("it cannot be read back: %w", err))}
	} else if live == nil {
		return nil, errors.Join(failure, errGone())
	}
	object := u.result(u.inForce(live, ignored), live)
	problem := u.problemIn(live)
	switch {
	case failure == nil && problem == nil && len(ignored) == 0 && u.done == len(u.steps):
		return new(u.result(u.new.Inputs, live)), nil
	case problem != nil:
		object.Problem = u.scrub(problem.Error())
		if failure == nil {
			failure = problem
		}
	case u.done == 0:
		object.Problem = u.old.Problem
	}
	return &object, errors.Join(failure, u.ignored(ignored, u.new.Inputs, live))
}

func errGone() error {
	return &diag.Error{Cause: errors.New("it no longer exists"), Next: "run the command again, which creates it anew"}
}

func (u *update) result(inputs, live value.Object) provider.Object {
	before := u.old
	before.AutoNamed, before.Private = u.new.AutoNamed, u.old.Private.With(value.Keys(privateExplicit), u.new.Private[privateExplicit])
	return u.objectFrom(u.at, before, inputs, live)
}

// take makes one step. Each try starts from a fresh read, so a stale fingerprint
// costs a repeat and nobody's change is overwritten.
func (u *update) take(ctx context.Context, s step) error {
	m := u.methodOf(s)
	for retry := u.cloud.retrying(u.status); ; {
		var err error
		if u.progress.Step == s.name && u.progress.Operation != "" {
			_, err = u.resume(ctx, m)
		} else {
			err = u.try(ctx, s, m)
		}
		redo := transport.Stale(err) && u.progress.Attempt < staleTries || busy(err)
		if err == nil || isUnsettled(err) {
			return err
		} else if !redo && !again(err) {
			return u.unlessDone(ctx, s, err)
		}
		if stop := retry.After(ctx, err); stop != nil {
			if stop = u.gaveUp(ctx, stop); isUnsettled(stop) {
				return stop
			}
			return u.unlessDone(ctx, s, stop)
		}
		if redo {
			if err := u.renew(ctx); err != nil {
				return err
			}
		}
	}
}

// unlessDone drops the failure of a repeat when the lost call before it did the work.
func (u *update) unlessDone(ctx context.Context, s step, failure error) error {
	if !u.unsure || len(s.edits) == 0 {
		return failure
	}
	live, err := u.settled(ctx)
	if err != nil {
		return &unsettled{errors.Join(failure, err)}
	}
	if slices.ContainsFunc(s.edits, func(e edit) bool { return !u.shows(e, live) }) {
		return failure
	}
	return nil
}

func (u *update) methodOf(s step) *schema.Method {
	switch {
	case s.setter != nil:
		return u.sibling(u.methodFor(s.setter, u.new.Inputs.At(s.setter.Sets[0].Path)))
	case s.element != nil:
		return u.sibling(s.element.list.Add) // a list's methods have one style of operation
	}
	return u.updater().Method
}

func (u *update) try(ctx context.Context, s step, m *schema.Method) error {
	d, err := u.draft(ctx, s)
	if err != nil {
		return err
	}
	if u.progress.Step != s.name {
		u.progress.Step, u.progress.Attempt = s.name, 0
		if err := u.save(ctx); err != nil {
			return err
		}
	}
	var req transport.Request
	if s.setter != nil {
		req, err = d.set(s.setter)
	} else if s.element != nil {
		m, req, err = d.elementRequest(*s.element)
	} else if d, err = u.unstage(ctx, d); err == nil {
		// What was only staged is not in the live object.
		req, err = d.general(u.staged(u.old.Inputs) || u.staged(u.new.Inputs))
	}
	if err == nil && m != nil {
		_, err = u.send(ctx, m, req)
	}
	return err
}

func (u *update) draft(ctx context.Context, s step) (draft, error) {
	read := u.settled
	if u.mutation.Old == nil { // reads of a new object may still miss it
		read = u.appeared
	}
	live, err := read(ctx)
	if err != nil && u.unsure {
		return draft{}, &unsettled{err}
	} else if err != nil {
		return draft{}, err
	} else if live == nil {
		return draft{}, errGone()
	}
	d := draft{comparer: u.comparer, step: s, inputs: u.new.Inputs, live: u.copied(live, u.new.Inputs), read: live, locks: live}
	if s.setter != nil && strings.Contains(s.setter.Method, ".") {
		if d.locks, err = u.readTwin(ctx, s.setter.Method); err != nil && u.unsure {
			err = &unsettled{err}
		}
	}
	return d, err
}

// readTwin reads the object of the same name in a method's collection, which has locks of its own.
func (u *update) readTwin(ctx context.Context, method string) (value.Object, error) {
	get := u.sibling(method[:strings.LastIndexByte(method, '.')] + ".get")
	if get == nil {
		return nil, nil
	}
	req, err := u.request(get, u.at, nil)
	if err != nil {
		return nil, err
	}
	twin, err := u.cloud.client.Retry(ctx, req, u.cloud.retrying(u.status))
	return twin.Fields(), err
}

// unstage drops our staged changes, since the service takes no new ones on top of
// them. Its operation is not saved: a read shows whether it is still to do.
func (u *update) unstage(ctx context.Context, d draft) (draft, error) {
	staging := u.rules.Staging
	ours := u.staged(u.old.Inputs) || u.staged(u.new.Inputs) && u.unsure
	failed := !d.read.Get(u.rules.LastOperation, "error").IsZero()
	if !ours || failed || staging.Cancel == "" || d.read[staging.Field].IsNull() {
		return d, nil
	}
	req, err := d.custom(staging.Cancel, nil)
	if err != nil {
		return d, err
	}
	if _, err := u.cloud.client.Do(ctx, req); err != nil {
		return d, err
	}
	return u.draft(ctx, d.step)
}
