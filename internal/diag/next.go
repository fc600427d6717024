package diag

import (
	"slices"
	"strings"
)

const nextLabel = "next: "

// NextLine returns the line that tells a user the next step. It is for text that is no
// error, such as the last remark of a command; an error sets Error.Next.
func NextLine(step string) string { return nextLabel + step }

// Next returns the next step of one problem, however often it was wrapped, or "". If a
// wrapper holds several, it is the last, which is the one that ends the problem's text.
func Next(problem error) string {
	if typed, ok := problem.(*Error); ok && typed.Next != "" { //nolint:errorlint // this walks the wrappers itself
		return typed.Next
	}
	switch wrapper := problem.(type) { //nolint:errorlint // likewise
	case interface{ Unwrap() error }:
		return Next(wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range slices.Backward(wrapper.Unwrap()) {
			if next := Next(inner); next != "" {
				return next
			}
		}
	}
	return ""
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
	if parts.Next == "" {
		return parts
	}
	text, line := parts.Cause.Error(), "\n"+NextLine(parts.Next)
	if at := strings.LastIndex(text, line); at >= 0 {
		parts.Cause = &reworded{text: text[:at] + text[at+len(line):], original: parts.Cause}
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
