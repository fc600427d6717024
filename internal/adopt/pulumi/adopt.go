// Package pulumi moves a stack between Pulumi's state and Purlin's. Adoption reads the
// clouds and never writes to them, and stores nothing until a preview of the result
// has been accepted. What a package's resources look like is its dialect's business.
package pulumi

import (
	"context"
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/dialect"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
)

const command = "adopt pulumi"

// Adoption is the taking over of one exported stack.
type Adoption struct {
	Stack    *engine.Stack
	Dialects dialect.Set
	// Resources are as checkpoint.Read returns them.
	Resources []checkpoint.Resource
	// Preview is the run that compares the adopted state with the program.
	Preview engine.Request
	// Accept sees a plan that has changes, and may refuse it.
	Accept func(*plan.Plan) error
}

// Run adopts the stack in one write, or changes nothing. It returns the plan if it got that far.
func (a Adoption) Run(ctx context.Context) (p *plan.Plan, err error) {
	if project := a.Resources[0].URN.Project(); project != a.Stack.Project {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export is of the project %q, and this is %q", project, a.Stack.Project),
			Next:  fmt.Sprintf("run this in that project's folder, or give this project the name %q", project),
		}
	}
	g, err := link(a.Resources, a.Stack.Name, a.Dialects)
	if err != nil {
		return nil, err
	}
	writer, err := a.Stack.Lock(ctx, command, a.Preview.Stop)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, writer.Unlock()) }()
	if err := a.checkVacant(ctx); err != nil {
		return nil, err
	}
	adopted, err := a.translate(ctx, g)
	if err != nil {
		return nil, err
	}
	trial := *a.Stack
	trial.Store, trial.Admit = draft{a.Stack.Store, a.Stack.Name, adopted}, nil
	if p, err = trial.Preview(ctx, a.Preview); err == nil && p.HasChanges() {
		err = a.Accept(p)
	}
	if err != nil {
		return p, err
	}
	return p, a.keep(ctx, writer, adopted)
}

func (a Adoption) checkVacant(ctx context.Context) error {
	stored, err := a.Stack.Load(ctx)
	switch _, refused := errors.AsType[*engine.RefusedError](err); {
	case errors.Is(err, state.ErrNoStack) && !refused:
		return nil
	case err == nil && len(stored.Records)+len(stored.Intents) > 0:
		return &diag.Error{
			Cause: fmt.Errorf("stack %q already has resources, and adoption would forget them", a.Stack.Name),
			Next:  "adopt under another name with --stack; or forget them first with `purlin state rm`, which touches no cloud",
		}
	}
	return err
}

// keep seals the state's secrets, and stores it whole.
func (a Adoption) keep(ctx context.Context, writer state.Writer, adopted *state.Snapshot) error {
	vault := secrets.NewVault(a.Stack.NewBox)
	entry, err := adopted.AsEntry().Convert(vault.Seal)
	if err != nil {
		return err
	}
	if adopted.HasSecret() {
		box, err := vault.Box()
		if err != nil {
			return err
		}
		entry.Meta.Envelope = box.Envelope()
	}
	holder := state.NewHolder(command)
	entry.Notes = []state.Note{{Time: holder.Since, Start: &holder}}
	for _, r := range adopted.Sorted() {
		if r.Exists() {
			entry.Notes = append(entry.Notes, state.Note{Time: holder.Since, URN: r.URN, Action: "import"})
		}
	}
	entry.Notes = append(entry.Notes, state.Note{Time: holder.Since, Result: "succeeded"})
	return writer.Append(ctx, entry)
}

func warn(stack *engine.Stack, format string, args ...any) {
	if stack.Events != nil {
		stack.Events(engine.Event{Type: engine.Notice, Text: "warning: " + fmt.Sprintf(format, args...)})
	}
}

// draft is a store in which one stack is in memory only, and cannot be written.
type draft struct {
	state.Store
	stack    string
	snapshot *state.Snapshot
}

func (d draft) Load(ctx context.Context, stack string) (*state.Snapshot, error) {
	if stack == d.stack {
		return d.snapshot.Clone(), nil
	}
	return d.Store.Load(ctx, stack)
}

func (draft) TryLock(context.Context, string, state.Holder) (state.Writer, error) {
	return nil, errors.New("the preview of an adoption may not write state")
}
