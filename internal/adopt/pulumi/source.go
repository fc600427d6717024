// Package pulumi carries a stack between Pulumi's state and Purlin's: Source adopts an
// export, and Export makes one. What a package's resources look like is its dialect's business.
package pulumi

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/state"
)

// Command is what the stack's history calls this adoption.
const Command = "adopt pulumi"

// Source is an exported stack, which becomes the whole state of an empty one.
type Source struct {
	stack    *engine.Stack
	dialects dialect.Set
	graph    *graph

	mu     sync.Mutex
	opened []provider.Provider
}

// NewSource checks an export, as checkpoint.Read returns it. It calls no cloud.
func NewSource(stack *engine.Stack, dialects dialect.Set, resources []checkpoint.Resource) (*Source, error) {
	if project := resources[0].URN.Project(); project != stack.Project {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export is of the project %q, and this is %q", project, stack.Project),
			Next:  fmt.Sprintf("run this in that project's folder, or give this project the name %q", project),
		}
	}
	g, err := link(resources, stack.Name, dialects)
	if err != nil {
		return nil, err
	}
	return &Source{stack: stack, dialects: dialects, graph: g}, nil
}

// Records implements adopt.Source.
func (s *Source) Records(ctx context.Context, draft *adopt.Draft) ([]adopt.Import, error) {
	if stored := draft.State(); len(stored.Records)+len(stored.Intents) > 0 {
		return nil, &diag.Error{
			Cause: fmt.Errorf("stack %q already has resources, and adoption would forget them", s.stack.Name),
			Next:  "adopt under another name with --stack; or forget them first with `purlin state rm`, which touches no cloud",
		}
	}
	if err := errors.Join(s.readObjects(ctx), s.disconnect()); err != nil {
		return nil, err
	}
	meta := state.NewMeta(s.stack.Project)
	meta.Outputs = s.graph.outputs
	if err := draft.Add(ctx, state.Entry{Meta: meta, Put: s.graph.records()}); err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the export does not make a valid state: %w", err),
			Next:  "where two resources are one object, forget one with `pulumi state delete`, and export again",
		}
	}
	return nil, nil
}

// WriteCode writes nothing, since the stack has a program: Pulumi's, or its rewrite.
func (*Source) WriteCode(context.Context) error { return nil }

// Undo has nothing to undo.
func (*Source) Undo(context.Context) error { return nil }

func warn(stack *engine.Stack, format string, args ...any) {
	if stack.Events != nil {
		stack.Events(engine.Event{Type: engine.Notice, Text: "warning: " + fmt.Sprintf(format, args...)})
	}
}
