package plan

import (
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Departures finds the resources that have gone to other stacks.
type Departures struct {
	byURN      map[urn.URN]state.Departure
	byIdentity map[string]state.Departure
}

// DeparturesOf indexes those of a stack.
func DeparturesOf(snapshot *state.Snapshot) Departures {
	d := Departures{map[urn.URN]state.Departure{}, map[string]state.Departure{}}
	for _, departure := range snapshot.Departed {
		d.byURN[departure.URN], d.byIdentity[departure.Identity] = departure, departure
	}
	delete(d.byIdentity, "")
	return d
}

// Check refuses a step without a record, if it would make or adopt a resource that has gone.
func (d Departures) Check(step *Step) error {
	if step.Key != 0 || len(d.byURN) == 0 {
		return nil
	}
	gone := d.byIdentity[step.Object.Identity]
	for _, u := range append([]urn.URN{step.URN}, step.Aliases...) {
		if departure, found := d.byURN[u]; found {
			gone = departure
		}
	}
	if gone.To == "" {
		return nil
	}
	return &diag.Error{
		Cause: Refuse(Transferred, "it was moved to stack %s, and this stack's program still declares it", gone.To),
		Next: fmt.Sprintf("move its declaration to that stack's program; to make a second one here, run `purlin state rm %s` first",
			diag.ShellWord(string(gone.URN))),
	}
}

// CheckArrivals refuses to give up an object that came from another stack, until a program has
// declared it as it is. Before that, such a step is a sign that the code or the settings have not followed.
func CheckArrivals(p *Plan, snapshot *state.Snapshot) error {
	if p.Mode == Destroy {
		return nil
	}
	var problems []error
	for _, step := range p.All() {
		r := snapshot.Records[step.Key]
		if r == nil || r.ArrivedFrom == "" || step.Skipped {
			continue
		}
		var what, next string
		switch {
		case step.Action == Delete && p.Mode == Up:
			what = "this stack's program does not declare it yet, so the plan would delete it"
			next = "declare it with the same name and parent, or give those in Aliases; to delete it, run `purlin destroy --target` on it"
		case step.Vanished:
			what = "this stack does not find it"
			next = "give this stack's provider the settings that it had there; if it was deleted, forget it with `purlin state rm`"
		case step.Action == Replace:
			what = "the plan would replace it"
			next = "declare it as it was, and where it is, for one `up`: this stack may have another default project, region or namespace"
		default:
			continue
		}
		problems = append(problems, &diag.Error{
			Resource: r.URN, Source: step.Source, Next: next,
			Cause: Refuse(Transferred, "it was moved here from stack %s, and %s", r.ArrivedFrom, what),
		})
	}
	return errors.Join(problems...)
}
