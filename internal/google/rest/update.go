package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// staleTries is few because a policy that forbids a change can answer as a stale lock does.
const staleTries = 8

// updating makes the calls of an update.
type updating struct {
	kind  *model.Kind
	write *write
	plan  *model.Update
}

func (w *write) beginUpdate(old provider.Object, edits []model.Edit) *updating {
	plan := model.NewUpdate(w.compare, old, *w.Mutation.New, edits, w.scrubber.Scrub)
	plan.Creating = w.Mutation.Old == nil
	return &updating{kind: w.kind, write: w, plan: plan}
}

// Update is as in provider.Provider.
func (c *Plain) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	defer end()
	u := w.beginUpdate(*m.Old, w.compare.Differ().Edits(*m.Old, m.New.Inputs))
	if err := u.plan.Refusal(); err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	if len(u.plan.Steps) == 0 {
		return u.plan.UncalledResult(), nil
	}
	object, err := u.run(ctx, len(u.plan.Steps))
	if err != nil {
		return provider.Object{}, w.Conclude(err, object)
	}
	return *object, nil
}

// run takes the steps up to end. With an error it returns the object as it then is, or nil if nothing was stored.
func (u *updating) run(ctx context.Context, end int) (*provider.Object, error) {
	var failure error
	for ; u.plan.Done < end; u.plan.Done++ {
		u.write.answer = nil
		failure = u.take(ctx, u.plan.Steps[u.plan.Done])
		u.plan.Traces[u.plan.Done].Answer = u.write.answer
		if failure != nil {
			break
		}
		u.write.Unsure = false
	}
	var doubted []value.Path
	if failure != nil && (u.write.Unsure || model.IsOperationFailure(failure)) {
		doubted = u.plan.Steps[u.plan.Done].Paths()
	}
	if IsUnsettled(failure) || failure != nil && u.plan.Done == 0 && doubted == nil {
		return nil, failure
	}
	live, ignored, err := u.readBack(ctx, failure == nil)
	switch {
	case transport.Refused(err):
		failure = errors.Join(failure, fmt.Errorf("it cannot be read back: %w", err))
		return u.plan.UnreadResult(failure, doubted), failure
	case err != nil:
		return nil, &unsettled{errors.Join(failure, fmt.Errorf("it cannot be read back: %w", err))}
	case live == nil:
		return nil, errors.Join(failure, errGone())
	}
	u.plan.Reads = u.write.reads
	return u.plan.Outcome(live, ignored, failure, doubted)
}

func errGone() error {
	return &diag.Error{Cause: errors.New("it no longer exists"), Next: "run the command again, which creates it anew"}
}

// take makes one step. Each try starts from a fresh read, so a stale fingerprint
// costs a repeat and nobody's change is overwritten.
func (u *updating) take(ctx context.Context, s model.Step) error {
	m, missed := u.plan.MethodOf(s), false
	return u.write.Run(ctx, Call{
		Try: func() error {
			if u.write.progress.Step != s.Name || u.write.progress.Operation == "" {
				return u.try(ctx, s, m)
			}
			_, err := u.write.resume(ctx, m)
			return err
		},
		Judge: func(failure error) Verdict {
			stale := transport.Stale(failure) && u.write.progress.Attempt < staleTries
			if transport.Code(failure) == http.StatusNotFound && !model.IsOperationFailure(failure) && !missed {
				missed = true
				return Verdict{Retry: true} // the next try's read tells whether the object is gone
			}
			if stale || busy(failure) {
				return Verdict{Retry: true, Renew: true}
			}
			return Verdict{Retry: repeatable(failure)}
		},
		Renew:  func() error { return u.write.renew(ctx) },
		Settle: func(failure error) error { return u.unlessDone(ctx, s, failure) },
	})
}

// unlessDone drops the failure of a repeat when the lost call before it did the work.
func (u *updating) unlessDone(ctx context.Context, s model.Step, failure error) error {
	if len(s.Edits) == 0 || model.IsOperationFailure(failure) {
		return failure
	}
	if u.plan.Old.Problem != "" && !IsUnsettled(failure) { // the values were there before the repair
		return failure
	}
	live, err := u.write.settled(ctx)
	if err != nil {
		return &unsettled{errors.Join(failure, err)}
	}
	if slices.ContainsFunc(s.Edits, func(e model.Edit) bool { return !u.plan.Shows(e, live) }) {
		return failure
	}
	return nil
}

func (u *updating) try(ctx context.Context, s model.Step, m *schema.Method) error {
	d, err := u.draft(ctx, s)
	if err != nil {
		return err
	}
	u.plan.Traces[u.plan.Done].Before, u.plan.Traces[u.plan.Done].NextRead = d.Read, len(u.write.reads)
	if u.write.progress.Step != s.Name {
		u.write.progress.Step, u.write.progress.Attempt = s.Name, 0
		if err := u.write.save(ctx); err != nil {
			return err
		}
	}
	var req transport.Request
	if s.Setter != nil {
		req, err = d.Set(s.Setter)
	} else if s.Part != nil {
		req, err = s.Part.Request(d)
	} else if s.Element != nil {
		m, req, err = d.ElementRequest(*s.Element)
	} else if d, err = u.unstage(ctx, d); err == nil {
		// What was only staged is not in the live object.
		req, err = d.General(u.kind.Routes.Staged(u.plan.Old.Inputs) || u.kind.Routes.Staged(u.plan.New.Inputs))
	}
	if model.NeedsNoCall(err) {
		return nil
	}
	if err == nil && m != nil {
		_, err = u.write.send(ctx, m, u.asRepair(req, m))
	}
	return err
}

func (u *updating) draft(ctx context.Context, s model.Step) (model.Draft, error) {
	read := u.write.settled
	if u.write.Mutation.Old == nil { // reads of a new object may still miss it
		read = u.write.appeared
	}
	live, err := read(ctx)
	if err != nil {
		return model.Draft{}, u.write.InDoubt(err)
	}
	if live == nil {
		return model.Draft{}, errGone()
	}
	d := u.plan.NewDraft(s, live)
	if s.Setter != nil && model.LocksElsewhere(s.Setter) {
		d.Locks, err = u.readTwin(ctx, s.Setter.Method)
	}
	return d, u.write.InDoubt(err)
}

// readTwin reads the object of the same name in a method's collection, which has locks of its own.
func (u *updating) readTwin(ctx context.Context, method string) (value.Object, error) {
	get := u.kind.Routes.Sibling(method[:strings.LastIndexByte(method, '.')] + ".get")
	if get == nil {
		return nil, nil
	}
	req, err := u.kind.Requests.Request(get, u.write.compare.At, nil)
	if err != nil {
		return nil, err
	}
	twin, err := u.write.cloud.client.Retry(ctx, req, u.write.cloud.retrying(u.write.Status))
	return twin.Fields(), err
}

// unstage drops our staged changes, since the service takes no new ones on top of
// them. Its operation is not saved: a read shows whether it is still to do.
func (u *updating) unstage(ctx context.Context, d model.Draft) (model.Draft, error) {
	staging := u.kind.Rules.Staging
	ours := u.kind.Routes.Staged(u.plan.Old.Inputs) || u.kind.Routes.Staged(u.plan.New.Inputs) && u.write.Unsure
	failed := !d.Read.Get(u.kind.Rules.LastOperation, "error").IsZero()
	if !ours || failed || staging.Cancel == "" || d.Read[staging.Field].IsNull() {
		return d, nil
	}
	req, err := d.Custom(staging.Cancel, nil)
	if err != nil {
		return d, err
	}
	if _, err := u.write.cloud.client.Do(ctx, req); err != nil {
		return d, err
	}
	return u.draft(ctx, d.Step)
}

// readBack reads the object, and lists the edits of finished steps that it does not show. After a success it waits for the object's state.
func (u *updating) readBack(ctx context.Context, succeeded bool) (live value.Object, ignored []model.Edit, err error) {
	for pace := u.write.cloud.polling(readLag); ; {
		if succeeded {
			live, err = awaitState(ctx, u.write, u.write.settled)
		} else {
			live, err = u.write.settled(ctx)
		}
		if live == nil || u.kind.Routes.Staged(u.plan.New.Inputs) || u.kind.ProblemIn(live) != nil {
			return live, nil, err
		}
		ignored = nil
		for _, s := range u.plan.Steps[:u.plan.Done] {
			for _, e := range s.Edits {
				if u.plan.Unmoved(e, live) {
					ignored = append(ignored, e)
				}
			}
		}
		if len(ignored) == 0 || pace.Spent() {
			return live, ignored, nil
		}
		pace.First = readLag / 20
		if err := pace.Pause(ctx); err != nil {
			return nil, nil, err
		}
	}
}
