package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// errNotOurs ends a delete whose object is gone, while another has taken its name.
var errNotOurs = errors.New("the name belongs to a newer object")

// missedDeletes is how often a delete may be told that an object does not exist, while reads show it.
const missedDeletes = 3

// Delete implements provider.Provider.
func (c *cloud) Delete(ctx context.Context, m provider.Mutation) error {
	ctx = c.logging(ctx, m.URN, m.Old, m.New)
	w, end, err := c.begin(ctx, m)
	if err != nil {
		return provider.Failed(err, nil)
	}
	defer end()
	return w.conclude(w.remove(ctx), nil)
}

// deleter returns the method that deletes, or nil if the object can only be forgotten.
func (k *kind) deleter() *schema.Method {
	if k.rules.Forget {
		return nil
	}
	return k.api.Methods[k.rest.Delete]
}

func (k *kind) forgetting() string {
	return fmt.Sprintf("Google has no way to delete a %s: Purlin only forgets it, and it stays in the cloud under its name", cmp.Or(k.name, "resource of this type"))
}

// nameStaysTaken refuses a replacement that needs the name of an object that cannot be deleted.
func (k *kind) nameStaysTaken(req provider.DiffRequest, changes []provider.Change) error {
	i := slices.IndexFunc(changes, func(c provider.Change) bool { return c.Replace && !c.New.HasUnknown() })
	if i < 0 || req.New.AutoNamed || req.New.Identity != req.Old.Identity {
		return nil
	}
	return &diag.Error{
		Field: changes[i].Path.String(),
		Cause: fmt.Errorf("changing it needs a new %s, and the old one cannot be deleted to free the name", k.name),
		Next:  "give the resource another name as well, or set the field back",
	}
}

// remove drives a delete to its end from wherever its progress stands.
func (w *write) remove(ctx context.Context) error {
	m := w.deleter()
	if m == nil {
		w.status(w.forgetting())
		return nil
	}
	for retry, missed := w.cloud.retrying(w.status), 0; ; {
		err := w.tryDelete(ctx, m)
		redo := aborted(err) || busy(err)
		switch {
		case errors.Is(err, errNotOurs):
			return nil
		case errors.Is(err, errUnwatchable) && w.recovering():
			return w.unlessGone(ctx, err)
		case isUnsettled(err):
			return err
		case err == nil:
			return w.awaitGone(ctx)
		case w.saysMissing(err):
			// If the object is there after all, the answer was false and the call is worth another try.
			missed++
			if err = w.unlessGone(ctx, err); !w.saysMissing(err) || isUnsettled(err) || missed == missedDeletes {
				return err
			}
			redo = true
		case !redo && !again(err):
			if w.unsure {
				return w.unlessGone(ctx, err)
			}
			return err
		}
		if stop := retry.After(ctx, err); stop != nil {
			if stop = w.gaveUp(ctx, stop); w.unsure && (!isUnsettled(stop) || w.onlyReadsTell(stop)) {
				return w.unlessGone(ctx, stop)
			}
			return stop
		}
		if redo {
			if err := w.renew(ctx); err != nil {
				return err
			}
		}
	}
}

func (w *write) tryDelete(ctx context.Context, m *schema.Method) error {
	if w.progress.Operation != "" {
		_, err := w.resume(ctx, m)
		return err
	}
	// A repeat must not hit a successor, and an object that shows its operations takes one at a time.
	if w.unsure || w.rules.LastOperation != "" {
		live, err := w.settled(ctx)
		switch {
		case err != nil && w.unsure:
			return &unsettled{err}
		case live == nil:
			return err
		case w.unsure && w.isSuccessor(live):
			return errNotOurs
		}
	}
	req, err := w.request(m, w.at, w.mutation.Old.Inputs)
	if err != nil {
		return err
	}
	if m.Request != "" {
		req.Body = value.Object{}.Value()
	}
	if w.progress.Sent.IsZero() {
		if err := w.save(ctx); err != nil {
			return err
		}
	}
	_, err = w.send(ctx, m, req)
	return err
}

// isSuccessor reports whether a read is of a later object with the same name.
func (w *write) isSuccessor(live value.Object) bool {
	for _, field := range []string{"id", "uid", "uniqueId", "createTime", "creationTimestamp", "timeCreated"} {
		if was, now := w.mutation.Old.Outputs[field], live[field]; !was.IsZero() && !now.IsZero() && !value.Equal(was, now) {
			return true
		}
	}
	return false
}

// unlessGone drops a failure if the object is not there, whoever deleted it.
func (w *write) unlessGone(ctx context.Context, failure error) error {
	live, err := w.getConfirmed(ctx)
	switch {
	case err != nil && w.unsure:
		return &unsettled{errors.Join(failure, err)}
	case err != nil:
		return errors.Join(err, failure)
	case live == nil || w.isSuccessor(live):
		return nil
	case w.unsure && transport.Code(failure) == http.StatusNotFound: // the lost call may be at work
		if err := w.awaitGone(ctx); err == nil || isUnsettled(err) {
			return err
		}
	}
	return failure
}

// awaitGone waits until the name is free, so that a replacement can take it.
func (w *write) awaitGone(ctx context.Context) error {
	for pace := w.cloud.polling(nameLag); ; {
		live, err := w.getTwice(ctx)
		switch {
		case transport.Code(err) == http.StatusForbidden: // the right to read went with the object
			return nil
		case transport.Refused(err):
			return fmt.Errorf("the service accepted the delete, but refuses to say whether it is gone: %w", err)
		case err != nil:
			return &unsettled{fmt.Errorf("it was deleted, but that cannot be confirmed: %w", err)}
		case live == nil || w.isSuccessor(live):
			return nil
		case pace.Spent():
			return &diag.Error{Cause: errors.New("the service accepted the delete, but the resource still exists"), Next: "try again later"}
		}
		w.status("waiting for it to disappear")
		if err := pace.Pause(ctx); err != nil {
			return &unsettled{err}
		}
	}
}
