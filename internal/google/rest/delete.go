package rest

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// errNotOurs ends a delete whose object is gone, while another has taken its name.
var errNotOurs = errors.New("the name belongs to a newer object")

// missedDeletes is how often a delete may be told that an object does not exist, while reads show it.
const missedDeletes = 3

// deletion is the write that deletes an object, and never a later one of its name.
type deletion struct {
	kind  *model.Kind
	write *write
}

func (w *write) deletion() *deletion { return &deletion{kind: w.kind, write: w} }

// Delete is as in provider.Provider.
func (c *Plain) Delete(ctx context.Context, m provider.Mutation) error {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Failed(err, nil)
	}
	defer end()
	return w.Conclude(w.deletion().remove(ctx), nil)
}

// remove drives a delete to its end from wherever its progress stands.
func (d *deletion) remove(ctx context.Context) error {
	m := d.kind.Routes.Deleter()
	if m == nil {
		d.write.Status(d.kind.Forgetting())
		return nil
	}
	accepted, missed := false, 0
	err := d.write.Run(ctx, Call{
		Try: func() error {
			err := d.tryDelete(ctx, m)
			accepted = err == nil
			return err
		},
		Judge: func(failure error) Verdict {
			if errors.Is(failure, errNotOurs) {
				return Verdict{Known: true}
			}
			if !d.kind.SaysMissing(failure) {
				return d.judgeRefusal(ctx, failure)
			}
			missed++
			err := d.unlessGone(ctx, failure)
			if !d.kind.SaysMissing(err) || IsUnsettled(err) || missed == missedDeletes {
				return Verdict{Known: true, Err: err}
			}
			return Verdict{Retry: true, Renew: true} // the object is there after all, so the answer was false
		},
		Renew:  func() error { return d.write.renew(ctx) },
		Settle: func(failure error) error { return d.unlessGone(ctx, failure) },
	})
	if accepted {
		return d.awaitGone(ctx)
	}
	return err
}

func (d *deletion) tryDelete(ctx context.Context, m *schema.Method) error {
	if d.write.progress.Operation != "" {
		_, err := d.write.resume(ctx, m)
		return err
	}
	// A repeat must not hit a successor, and an object that shows its operations takes one at a time.
	if d.write.Unsure || d.kind.Rules.LastOperation != "" {
		live, err := d.write.settled(ctx)
		switch {
		case err != nil && d.write.Unsure:
			return &unsettled{err}
		case live == nil:
			return err
		case d.write.Unsure && d.isSuccessor(live):
			return errNotOurs
		}
	}
	req, err := d.kind.Requests.Request(m, d.write.compare.At, d.write.Mutation.Old.Inputs)
	if err != nil {
		return err
	}
	if m.Request != "" {
		req.Body = value.Object{}.Value()
	}
	if d.write.progress.Sent.IsZero() {
		if err := d.write.save(ctx); err != nil {
			return err
		}
	}
	_, err = d.write.send(ctx, m, req)
	return err
}

// isSuccessor reports whether a read is of a later object with the same name.
func (d *deletion) isSuccessor(live value.Object) bool {
	for _, field := range d.kind.Rules.Conventions.IncarnationFields {
		if was, now := d.write.Mutation.Old.Outputs[field], live[field]; !was.IsZero() && !now.IsZero() && !value.Equal(was, now) {
			return true
		}
	}
	return false
}

// unlessGone drops a failure if the object is not there, whoever deleted it.
func (d *deletion) unlessGone(ctx context.Context, failure error) error {
	live, err := d.write.getConfirmed(ctx)
	switch {
	case err != nil && d.write.Unsure:
		return &unsettled{errors.Join(failure, err)}
	case err != nil:
		return errors.Join(err, failure)
	case live == nil || d.isSuccessor(live):
		return nil
	case d.write.Unsure && transport.Code(failure) == http.StatusNotFound: // the lost call may be at work
		if err := d.awaitGone(ctx); err == nil || IsUnsettled(err) {
			return err
		}
	}
	return failure
}

// awaitGone waits until the name is free, so that a replacement can take it.
func (d *deletion) awaitGone(ctx context.Context) error {
	for pace := d.write.cloud.polling(nameLag); ; {
		live, err := d.write.getTwice(ctx)
		switch {
		case transport.Code(err) == http.StatusForbidden: // the right to read went with the object
			return nil
		case transport.Refused(err):
			return fmt.Errorf("the service accepted the delete, but refuses to say whether it is gone: %w", err)
		case err != nil:
			return &unsettled{fmt.Errorf("it was deleted, but that cannot be confirmed: %w", err)}
		case live == nil || d.isSuccessor(live):
			return nil
		case pace.Spent():
			return &diag.Error{Cause: errors.New("the service accepted the delete, but the resource still exists"), Next: "try again later"}
		}
		d.write.Status("waiting for it to disappear")
		if err := pace.Pause(ctx); err != nil {
			return &unsettled{err}
		}
	}
}
