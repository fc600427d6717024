package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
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
	done     int      // how many of the steps have succeeded
	traces   []trace  // by step
	base     baseline // as it was before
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
		return u.result(u.new.Inputs, w.withoutArguments(u.old.Outputs), u.base), nil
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
	u.base = u.baselineOf(u.old)
	u.edits = u.repairs(u.old, edits, u.new.Inputs)
	u.steps = u.comparer.steps(u.edits, u.old.Inputs, u.new.Inputs)
	u.traces = make([]trace, len(u.steps))
}

// run takes the steps up to end. With an error it returns the object as it then is, or nil if nothing was stored.
func (u *update) run(ctx context.Context, end int) (*provider.Object, error) {
	var failure error
	for ; u.done < end; u.done++ {
		u.answer = nil
		failure = u.take(ctx, u.steps[u.done])
		u.traces[u.done].answer = u.answer
		if failure != nil {
			break
		}
		u.unsure = false
	}
	var doubted []value.Path
	if failure != nil && (u.unsure || isOperationFailure(failure)) {
		doubted = u.steps[u.done].paths()
	}
	if isUnsettled(failure) || failure != nil && u.done == 0 && doubted == nil {
		return nil, failure
	}
	live, ignored, err := u.readBack(ctx)
	switch {
	case transport.Refused(err):
		failure = errors.Join(failure, fmt.Errorf("it cannot be read back: %w", err))
		return u.unreadResult(failure, doubted), failure
	case err != nil:
		return nil, &unsettled{errors.Join(failure, fmt.Errorf("it cannot be read back: %w", err))}
	case live == nil:
		return nil, errors.Join(failure, errGone())
	}
	if problem := u.problemIn(live); problem != nil {
		failure, doubted = cmp.Or(failure, problem), append(doubted, step{edits: u.edits}.paths()...)
	}
	failure = errors.Join(failure, u.ignored(ignored, u.new.Inputs, live))
	inputs := u.new.Inputs
	if failure != nil || u.done < len(u.steps) {
		inputs = u.inForce(live, ignored)
	}
	object := u.result(inputs, live, u.learned(live, ignored))
	switch {
	case failure != nil:
		u.noteKept(&object, ignored)
		if u.mutation.Old != nil || isOperationFailure(failure) {
			u.markFailed(&object, failure, doubted)
		}
	case u.done < len(u.steps) && u.old.Problem != "": // the repair is not through
		u.markFailed(&object, errors.New(u.old.Problem), nil)
	}
	return &object, failure
}

// unreadResult returns what state keeps of an object that was written to, and that the service refuses to show.
func (u *update) unreadResult(failure error, doubted []value.Path) *provider.Object {
	object := u.result(u.old.Inputs, u.withoutArguments(u.old.Outputs), u.base)
	for _, s := range u.steps[:u.done] {
		for _, path := range s.paths() {
			object.Inputs, doubted = u.withEntry(object.Inputs, path), append(doubted, path)
		}
	}
	u.markFailed(&object, failure, doubted)
	return &object
}

func errGone() error {
	return &diag.Error{Cause: errors.New("it no longer exists"), Next: "run the command again, which creates it anew"}
}

// result returns the object without a problem.
func (u *update) result(inputs, live value.Object, base baseline) provider.Object {
	before := u.old
	before.AutoNamed, before.Private = u.new.AutoNamed, u.old.Private.With(value.Keys(privateExplicit), u.new.Private[privateExplicit])
	object := u.objectFrom(u.at, before, inputs, live)
	delete(object.Private, privateUnfinished)
	delete(object.Private, privateKept)
	u.noteWritten(&object)
	base.storeIn(&object)
	return object
}

// take makes one step. Each try starts from a fresh read, so a stale fingerprint
// costs a repeat and nobody's change is overwritten.
func (u *update) take(ctx context.Context, s step) error {
	m := u.methodOf(s)
	for retry, missed := u.cloud.retrying(u.status), false; ; {
		var err error
		if u.progress.Step == s.name && u.progress.Operation != "" {
			_, err = u.resume(ctx, m)
		} else {
			err = u.try(ctx, s, m)
		}
		redo := transport.Stale(err) && u.progress.Attempt < staleTries || busy(err)
		switch {
		case errors.Is(err, errUnwatchable) && u.recovering():
			return u.unlessDone(ctx, s, err)
		case err == nil || isUnsettled(err):
			return err
		case transport.Code(err) == http.StatusNotFound && !isOperationFailure(err) && !missed:
			missed = true // the next try's read tells whether the object is gone
		case !redo && !again(err):
			return u.unlessDone(ctx, s, err)
		}
		if stop := retry.After(ctx, err); stop != nil {
			if stop = u.gaveUp(ctx, stop); isUnsettled(stop) && !u.onlyReadsTell(stop) {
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
	if !u.unsure || len(s.edits) == 0 || isOperationFailure(failure) {
		return failure
	}
	if u.old.Problem != "" && !isUnsettled(failure) { // the values were there before the repair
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
	u.traces[u.done].before, u.traces[u.done].nextRead = d.read, len(u.reads)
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
	d.resends = updateFailed(u.old) && storedPaths(u.old.Private[privateUnfinished]).Overlap(s.paths()[0])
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
