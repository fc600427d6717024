package engine

import (
	"cmp"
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
	advise func(*diag.Error) string // may be nil
}

func (f *failures) add(u urn.URN, source string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.any = true
	for _, problem := range diag.Split(diag.About(u, source, err)) {
		var tied *diag.Error
		if errors.As(problem, &tied) && !errors.Is(problem, errNotRun) {
			tied = withImportHint(tied)
			if f.advise != nil {
				tied.Next = f.advise(tied)
			}
			f.errors = append(f.errors, tied)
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
	return errors.Join(diag.Group(f.errors, listLabels)...)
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
