package diag

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestPartsFindsTheNextStepThroughWrappers(t *testing.T) {
	typed := &Error{Cause: io.EOF, Next: "retry"}
	wrapped := fmt.Errorf("opening: %w", typed)
	for name, tc := range map[string]struct {
		problem     error
		cause, next string
	}{
		"plain":              {io.EOF, "EOF", ""},
		"typed":              {typed, "EOF", "retry"},
		"wrapped":            {wrapped, "opening: EOF", "retry"},
		"tied to a resource": {Split(About(logs, "m.go:1", wrapped))[0], "opening: EOF", "retry"},
		"two in one wrapper": {
			fmt.Errorf("a: %w", errors.Join(typed, &Error{Cause: io.EOF, Next: "wait"})), "a: EOF\nnext: retry\nEOF", "wait",
		},
		"wrapped twice": {fmt.Errorf("a: %w", &Error{Field: "b", Cause: wrapped}), "a: b: opening: EOF", "retry"},
	} {
		parts := Parts(tc.problem)
		if parts.Cause.Error() != tc.cause || parts.Next != tc.next {
			t.Errorf("%s: got %q and %q, want %q and %q", name, parts.Cause, parts.Next, tc.cause, tc.next)
		}
		if parts.Error() != tc.problem.Error() || !errors.Is(&parts, io.EOF) {
			t.Errorf("%s: the parts make %q, want %q around its cause", name, &parts, tc.problem)
		}
	}
}
