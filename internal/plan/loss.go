package plan

import (
	"errors"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
)

// Losses holds, for each step that AtStake lists, the provider's plan for deleting its object.
type Losses map[*Step]provider.Plan

// AtStake returns the steps that delete the object that they start from, or that give it
// up because it has vanished.
func AtStake(p *Plan, snapshot *state.Snapshot) []*Step {
	var steps []*Step
	for _, step := range p.All() {
		if step.Skipped || step.Action == Same || step.Action == Update {
			continue
		}
		r := snapshot.Records[step.Key]
		if r == nil || !r.Exists() || step.KeepsOld {
			continue
		}
		steps = append(steps, step)
	}
	return steps
}

// MarkLosses sets DataLoss on each step that loses something for good.
func MarkLosses(losses Losses, snapshot *state.Snapshot) {
	for step, loss := range losses {
		if step.Action == Delete {
			step.Warnings = append(step.Warnings, loss.Warnings...)
		}
		step.OldPlanned = loss.Planned()
		protected := step.Protect || snapshot.Records[step.Key].Protect
		switch {
		case step.Vanished && loss.Destroys != "":
			step.DataLoss = "it has vanished, and with it " + loss.Destroys
		case step.Vanished && protected:
			step.DataLoss = "it is protected, and has vanished"
		case loss.Destroys == "":
		case step.Maybe:
			step.DataLoss = "a replacement would destroy " + loss.Destroys
		case step.Action == Replace:
			step.DataLoss = "the replacement destroys " + loss.Destroys
		default:
			step.DataLoss = "the deletion destroys " + loss.Destroys
		}
	}
}

// CheckContainers refuses to delete an object that holds one which Protect or RetainOnDelete
// keeps. Containers gives the identities of what holds a record's object, and exists reports
// whether that object is still there.
func CheckContainers(p *Plan, snapshot *state.Snapshot, losses Losses,
	containers func(*state.Record) []string, exists func(*state.Record) bool,
) error {
	deleting := map[string]*Step{}
	hosts := map[state.Key]*Step{}
	for step, loss := range losses {
		if step.Vanished {
			continue
		}
		deleting[snapshot.Records[step.Key].Object.Identity] = step
		if loss.Hosts != "" {
			hosts[step.Key] = step
		}
	}
	if len(deleting) == 0 {
		return nil
	}
	var problems []error
	for _, kept := range keptRecords(p, snapshot) {
		var holders []*Step
		for _, identity := range containers(kept.Record) {
			holders = append(holders, deleting[identity])
		}
		if through := snapshot.Records[kept.Provider]; through != nil {
			for _, key := range through.Dependencies {
				if host := hosts[key]; host != nil && losses[host].Hosts == goal.PackageOf(kept.URN.Type()) {
					holders = append(holders, host)
				}
			}
		}
		holders = slices.DeleteFunc(holders, func(holder *Step) bool { return holder == nil || holder.Key == kept.Key })
		if len(holders) == 0 || !exists(kept.Record) {
			continue
		}
		for _, holder := range holders {
			problems = append(problems, &diag.Error{
				Resource: holder.URN, Source: holder.Source,
				Cause: Refuse(HoldsKept, "the plan would %s it, and so destroy %s inside it, which has %s",
					holder.Action, kept.URN.Label(), kept.option),
				Next: "give this resource RetainOnDelete too, or leave it out with --exclude; " +
					"to lose both, first apply the program without that " + kept.option,
			})
		}
	}
	return errors.Join(problems...)
}

// keptRecord is a record whose object must outlast the run, and the option that says so.
type keptRecord struct {
	*state.Record
	option string
}

func keptRecords(p *Plan, snapshot *state.Snapshot) []keptRecord {
	steps := make(map[state.Key]*Step, len(snapshot.Records))
	for _, step := range p.All() {
		if !step.Skipped {
			steps[step.Key] = step
		}
	}
	var kept []keptRecord
	for _, r := range snapshot.Sorted() {
		step := steps[r.Key]
		if step == nil {
			step = &Step{}
		}
		switch {
		case !r.Exists():
		case r.Retain || step.RetainOnDelete:
			kept = append(kept, keptRecord{r, "RetainOnDelete"})
		case step.Action == Delete || step.Action == Replace:
			// If it is protected, its own step is refused already.
		case r.Protect || step.Protect:
			kept = append(kept, keptRecord{r, "Protect"})
		}
	}
	return kept
}
