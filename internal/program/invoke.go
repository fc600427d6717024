package program

import (
	"context"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// invoke starts a call of a data source.
func (s *session) invoke(ctx context.Context, request *wire.Invoke) error {
	call := goal.Call{Token: request.Token, Arguments: request.Arguments}
	for _, position := range request.Dependencies {
		if !s.hasSucceeded(position) {
			return violation("a data source is called before a resource that it waits for")
		}
		call.Dependencies = append(call.Dependencies, s.urns[position])
		if request.Provider != nil && *request.Provider == position {
			call.Provider = s.urns[position]
		}
	}
	if request.Provider != nil && call.Provider == "" {
		return violation("a data source does not wait for its provider")
	}
	s.lookups.Go(func() {
		answer, err := s.monitor.Invoke(ctx, call)
		result := &wire.Result{Call: request.Call, Failed: err != nil, Outputs: answer.Outputs, Unknown: answer.Partial}
		for _, problem := range diag.Split(err) {
			parts := diag.Parts(problem)
			result.Problems = append(result.Problems, &wire.Problem{Field: parts.Field, Cause: parts.Cause.Error(), Next: parts.Next})
		}
		s.out.Send(wire.FromEngine{Result: result})
	})
	return nil
}

func (s *session) hasSucceeded(position int) bool {
	return position >= 0 && position < len(s.urns) && s.stages[position].Load() == succeeded
}
