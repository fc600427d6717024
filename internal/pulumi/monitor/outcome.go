package monitor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/urn"
)

// toldElsewhere ends the errors whose cause the user hears of from Purlin, so that the
// program's echo of one can be told from an error of its own.
const toldElsewhere = "(Purlin reports why)"

// outcome gathers what went wrong in a run.
type outcome struct {
	mu       sync.Mutex
	refusals []error
	logged   []error
	// stopped is set once the engine has failed or deferred a step, and sentError once the
	// program has been sent an error that Purlin reports.
	stopped, sentError bool
	// cutShort is set when the program did not wait for an answer.
	cutShort bool
}

func (o *outcome) note(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

func (o *outcome) refuse(err error) {
	o.note(func() { o.refusals = append(o.refusals, diag.Split(err)...) })
}

func (o *outcome) stop()     { o.note(func() { o.stopped = true }) }
func (o *outcome) leftOpen() { o.note(func() { o.cutShort = true }) }

func (o *outcome) logError(err error) {
	o.note(func() {
		if !o.sentError || !strings.Contains(err.Error(), toldElsewhere) {
			o.logged = append(o.logged, err)
		}
	})
}

// anyStopped reports whether some resource has been left undone.
func (o *outcome) anyStopped() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.stopped || len(o.refusals) > 0
}

// rpcError returns the error that stops whatever in the program waits for subject.
func (o *outcome) rpcError(subject string) error {
	o.note(func() { o.sentError = true })
	return status.Errorf(codes.Aborted, "%s was not done %s", subject, toldElsewhere)
}

// refuseCall refuses a request that declares no resource.
func (o *outcome) refuseCall(subject string, err error) error {
	o.refuse(err)
	return o.rpcError(subject)
}

// verdict returns what the program did wrong. Complete says that it got as far as
// its outputs: one that quits early, even with status 0, must not cause deletions.
func (o *outcome) verdict(programErr error, complete bool) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	problems := slices.Concat(condense(o.refusals), o.logged)
	leftUndone := o.stopped || len(o.refusals) > 0
	exitIsExplained := len(o.logged) > 0 || (o.sentError && leftUndone)
	endedEarly := !complete || o.cutShort
	switch {
	case errors.Is(programErr, context.Canceled), errors.Is(programErr, context.DeadlineExceeded):
		return errors.Join(append(problems, programErr)...)
	case exitIsExplained:
		return errors.Join(problems...)
	case programErr == nil && len(problems) == 0 && endedEarly:
		return &diag.Error{
			Cause: errors.New("the program exited before it had registered all its resources and outputs"),
			Next:  "let it run to its end, with no call of os.Exit or process.exit",
		}
	}
	return errors.Join(append(problems, programErr)...)
}

// condense sorts refusals, and tells once each that strikes several resources alike.
func condense(refusals []error) []error {
	slices.SortFunc(refusals, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	problems := make([]*diag.Error, len(refusals))
	for i, refusal := range refusals {
		problems[i] = new(diag.Parts(refusal))
	}
	return diag.Group(problems, func(others []urn.URN) string { return fmt.Sprintf("%d more", len(others)) })
}
