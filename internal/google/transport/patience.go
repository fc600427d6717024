package transport

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
)

// Judge says whether a refusal passes with time, and how long it may last. Zero is until the context's deadline.
type Judge func(*Error) (passing bool, lasts time.Duration)

type judgeKey struct{}

// WithJudge returns a context in which the refusals of every call, polls and reads too, are put to a judge.
func WithJudge(ctx context.Context, judge Judge) context.Context {
	return context.WithValue(ctx, judgeKey{}, judge)
}

// Classify marks a failure as passing if the context's judge says so. Each failure is judged once.
func Classify(ctx context.Context, err error) error {
	judge, _ := ctx.Value(judgeKey{}).(Judge)
	e, ok := errors.AsType[*Error](err)
	if judge == nil || !ok || e.judged {
		return err
	}
	e.judged = true
	if passing, lasts := judge(e); passing {
		e.Passing, e.lasts = true, lasts
	}
	return err
}

// Lagging reports whether a failure is put down to a recent write that has yet to take effect.
func Lagging(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Passing && e.lasts > 0
}

// IsRead reports whether the call that failed was a GET.
func (e *Error) IsRead() bool { return isGet(e.Call) }

func isGet(call string) bool { return strings.HasPrefix(call, http.MethodGet+" ") }

// worthTheDeadline reports whether a failure is safe to wait out for as long as the step may
// take: its object is busy, or a server that has answered before is away.
func worthTheDeadline(failure error) bool {
	if lost, ok := errors.AsType[*LostError](failure); ok {
		return lost.reached && (lost.Unsent || isGet(lost.Call))
	}
	e, ok := errors.AsType[*Error](failure)
	return ok && (e.Passing || e.has("operationinprogress", "resourcenotready"))
}

// allows reports whether there is time for a pause after a failure. Waiting for what is known
// to take long has its own account, and leaves the usual budget whole.
func (b *Backoff) allows(ctx context.Context, failure error, pause time.Duration) bool {
	if e, ok := errors.AsType[*Error](failure); ok && Lagging(e) {
		b.excused += pause
		e.Passing = b.excused <= e.lasts // after that it is a refusal like any other
		return e.Passing
	}
	if deadline, ok := ctx.Deadline(); ok && worthTheDeadline(failure) {
		if b.horizon == 0 {
			b.horizon = b.spent + time.Until(deadline)
		}
		b.excused += pause
		return b.spent+pause <= b.horizon
	}
	spent := b.spent - b.excused
	if lost, ok := errors.AsType[*LostError](failure); ok && lost.Unsent && !lost.reached && spent > unreachableFor {
		return false
	}
	return b.Budget == 0 || spent+pause <= b.Budget
}

// assess adds to the failure of a call what the client and the context know of it.
func (c *Client) assess(ctx context.Context, err error) error {
	if lost, ok := errors.AsType[*LostError](err); ok {
		lost.reached = c.reached.Load()
	} else if err == nil || Code(err) != 0 {
		c.reached.Store(true)
	}
	return Classify(ctx, err)
}
