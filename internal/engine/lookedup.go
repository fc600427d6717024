package engine

import (
	"errors"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// lookedUp keeps secret what a program's lookups have read. The program gets that as
// plain values, so the marks are put back on whatever it sends that repeats it.
type lookedUp struct {
	secrets.Trail

	mu sync.Mutex
	// open holds the outputs that resemble a secret and are in clear anyway, such as a
	// resource's name. An export that repeats one gives nothing away.
	open map[string]bool
}

// checkName refuses a name of the program's own choosing that holds a secret.
func (l *lookedUp) checkName(of, name string) error {
	if !l.Holds(name) {
		return nil
	}
	return &diag.Error{
		Cause: errors.New("the name of " + of + " holds a secret that a lookup read, and names are stored and shown in clear"),
		Next:  "make the name from something else",
	}
}

// markGoal returns g with its marks. Check is that of its provider.
func (l *lookedUp) markGoal(g goal.Goal, check func(value.Object) (provider.Checked, error)) goal.Goal {
	g.ID = g.ID.SecretIf(l.Holds(g.ID.Text()))
	certain, possible := l.Find(g.Inputs.Value())
	g.Inputs = secrets.Mark(g.Inputs, certain)
	switch {
	case len(possible) == 0:
	case g.Kind == goal.Provider: // its other settings go into the ids of its resources
		possible = slices.DeleteFunc(possible, func(at value.Path) bool { return !secrets.IsSecretName(at.Top()) })
	case g.Kind == goal.Managed:
		possible = harmlessMarks(g.Inputs, possible, check)
	}
	g.Inputs = secrets.Mark(g.Inputs, possible)
	return g
}

// harmlessMarks returns the paths that can be secret at no cost. The others name an
// object, and a name that merely resembles a secret must go on working.
func harmlessMarks(inputs value.Object, paths []value.Path, check func(value.Object) (provider.Checked, error)) []value.Path {
	plain, plainErr := check(inputs)
	var sift func([]value.Path) []value.Path
	sift = func(paths []value.Path) []value.Path {
		marked, err := check(secrets.Mark(inputs, paths))
		refused := len(diag.Split(err)) > len(diag.Split(plainErr))
		if !refused && marked.Identity == plain.Identity && len(marked.Needs) == len(plain.Needs) {
			return paths
		}
		if len(paths) == 1 {
			return nil
		}
		half := len(paths) / 2
		return slices.Concat(sift(paths[:half]), sift(paths[half:]))
	}
	return sift(paths)
}

// noteOpen takes in a result that the program is about to get.
func (l *lookedUp) noteOpen(result goal.Result) {
	tree := value.List(result.ID, result.Outputs.Value())
	_, possible := l.Find(tree)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[string]bool{}
	}
	for _, at := range possible {
		l.open[tree.At(at).Text()] = true
	}
}

func (l *lookedUp) markExports(exports value.Object) value.Object {
	certain, possible := l.Find(exports.Value())
	l.mu.Lock()
	defer l.mu.Unlock()
	possible = slices.DeleteFunc(possible, func(at value.Path) bool { return l.open[exports.At(at).Text()] })
	return secrets.Mark(exports, slices.Concat(certain, possible))
}

// answer handles a goal, with the secrets of the program's lookups marked in it.
func (p *pass) answer(g goal.Goal) (goal.Result, error) {
	if p.lookedUp.IsEmpty() {
		return p.handler.handle(g)
	}
	g = p.lookedUp.markGoal(g, func(inputs value.Object) (provider.Checked, error) { return p.runner.providers.check(g, inputs, nil) })
	p.runner.scrubber.Learn(g.Inputs.Value())
	result, err := p.handler.handle(g)
	p.lookedUp.noteOpen(result)
	return result, err
}
