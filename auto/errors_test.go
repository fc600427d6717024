package auto

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

func TestErrorsGiveEachNextStep(t *testing.T) {
	wrapped := fmt.Errorf("opening: %w", &diag.Error{Cause: io.EOF, Next: "retry"})
	inner := errors.Join(
		wrapped,
		diag.About("urn:pulumi:s::p::g:storage/v1:Bucket::logs", "m.go:1", wrapped),
		&diag.Error{Cause: state.ErrNoStack, Next: "retry"},
	)
	err := publicError(inner)
	if err.Error() != inner.Error() || !errors.Is(err, io.EOF) || !errors.Is(err, ErrNoStack) {
		t.Errorf("got %q, want %q around its causes", err, inner)
	}
	problems := Errors(err)
	if len(problems) != 3 {
		t.Fatalf("got %q, want three problems", problems)
	}
	for _, problem := range problems {
		if problem.Next != "retry" {
			t.Errorf("%q has the next step %q", problem, problem.Next)
		}
	}
}
