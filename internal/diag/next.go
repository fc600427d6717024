package diag

import (
	"errors"
	"strings"
)

const nextLabel = "next: "

// NextLine returns the line that tells a user the next step. It is for text that is no
// error, such as the last remark of a command; an error sets Error.Next.
func NextLine(step string) string { return nextLabel + step }

// Next returns the next step of one problem, however often it was wrapped, or "".
func Next(problem error) string {
	for {
		typed, ok := errors.AsType[*Error](problem)
		if !ok {
			return ""
		}
		if typed.Next != "" {
			return typed.Next
		}
		problem = typed.Cause
	}
}

// Parts takes one problem apart, so that Next holds its next step and Cause does not repeat it.
// For fmt.Errorf("opening: %w", &Error{Cause: io.EOF, Next: "retry"}), the Cause says
// "opening: EOF" and Next is "retry". The Cause still matches all that the problem matched.
func Parts(problem error) Error {
	parts := Error{Cause: problem}
	if direct, ok := problem.(*Error); ok { //nolint:errorlint // a wrapped one must keep its wrapper's words
		parts = *direct
	}
	if parts.Next != "" {
		return parts
	}
	parts.Next = Next(parts.Cause)
	if parts.Next != "" {
		text := strings.Replace(parts.Cause.Error(), "\n"+NextLine(parts.Next), "", 1)
		parts.Cause = &reworded{text: text, original: parts.Cause}
	}
	return parts
}

// reworded is an error under other words.
type reworded struct {
	text     string
	original error
}

func (r *reworded) Error() string { return r.text }

func (r *reworded) Unwrap() error { return r.original }
