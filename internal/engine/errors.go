package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
)

// errNotRun ends a step that never started, for a reason that is reported elsewhere.
var errNotRun = errors.New("the step was not run")

// failures collects the errors of steps that run at once.
type failures struct {
	mu     sync.Mutex
	any    bool
	errors []*diag.Error
}

func (f *failures) add(u urn.URN, source string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.any = true
	for _, problem := range diag.Split(diag.About(u, source, err)) {
		var tied *diag.Error
		if errors.As(problem, &tied) && !errors.Is(problem, errNotRun) {
			f.errors = append(f.errors, withImportHint(tied))
		}
	}
}

func withImportHint(e *diag.Error) *diag.Error {
	var exists *provider.ExistsError
	if errors.As(e.Cause, &exists) {
		e.Next = fmt.Sprintf("give it another name; or to take it over, add the option purlin.Import(%q), or run `purlin import %s %s %s`",
			exists.ID, e.Resource.Type(), diag.ShellWord(e.Resource.Name()), diag.ShellWord(exists.ID))
	}
	return e
}

func (f *failures) happened() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.any
}

// caused reports whether a step failed by itself, rather than for want of another.
func (f *failures) caused() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.errors) > 0
}

// join returns the errors by resource. One that strikes several resources alike,
// such as missing credentials, is told once.
func (f *failures) join() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	slices.SortStableFunc(f.errors, func(a, b *diag.Error) int { return cmp.Compare(a.Resource, b.Resource) })
	var firsts []*diag.Error
	others := map[[3]string][]urn.URN{}
	gist := func(e *diag.Error) [3]string { return [3]string{e.Field, e.Cause.Error(), e.Next} }
	for _, e := range f.errors {
		if others[gist(e)] == nil {
			firsts = append(firsts, e)
		}
		if seen := others[gist(e)]; len(seen) == 0 || seen[len(seen)-1] != e.Resource {
			others[gist(e)] = append(seen, e.Resource)
		}
	}
	joined := make([]error, len(firsts))
	for i, e := range firsts {
		told := *e
		if rest := others[gist(e)][1:]; len(rest) > 0 {
			told.Cause = fmt.Errorf("%w\nthe same for %s", e.Cause, listLabels(rest))
		}
		joined[i] = &told
	}
	return errors.Join(joined...)
}

func listLabels(resources []urn.URN) string {
	const most = 5
	var labels []string
	for _, u := range resources[:min(len(resources), most)] {
		labels = append(labels, u.Label())
	}
	if len(resources) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(labels, ", "), len(resources)-most)
	}
	return strings.Join(labels, ", ")
}

// report makes a run's error fit to show: without secrets, and without the noise of
// calls that were cut short on purpose.
func (s *session) report(err error) error {
	var problems []error
	for _, problem := range diag.Split(err) {
		if errors.Is(problem, errNotRun) || s.stopped() && (errors.Is(problem, context.Canceled) || errors.Is(problem, ErrInterrupted)) {
			continue
		}
		problems = append(problems, s.scrub(problem))
	}
	if err != nil && s.stopped() {
		problems = append(problems, cmp.Or(s.ctx.Err(), ErrInterrupted))
	}
	if err != nil && len(problems) == 0 {
		return err
	}
	return errors.Join(problems...)
}
