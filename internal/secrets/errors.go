package secrets

import (
	"errors"

	"github.com/purlin-iac/purlin/internal/diag"
)

// ScrubError returns err with every known secret masked, or err itself if it quotes none.
// Joined errors stay apart, and a *diag.Error keeps its fields. errors.Is still sees the
// original, but errors.As does not, since the original's text holds the secret.
func (s *Scrubber) ScrubError(err error) error {
	// A file and line are not secret, and a secret such as "12" would garble main.go:12.
	keepSource := func(source string) string { return source }
	return rewriteError(err, s.Scrub, keepSource)
}

// RewriteError is ScrubError for callers that hide a secret in their own way, such as by
// taking the password out of a URL. It rewrites the Source of a *diag.Error too.
func RewriteError(err error, rewrite func(text string) string) error {
	return rewriteError(err, rewrite, rewrite)
}

func rewriteError(err error, rewrite, rewriteSource func(string) string) error {
	if err == nil || rewrite(err.Error()) == err.Error() {
		return err
	}
	if problems := diag.Split(err); len(problems) > 1 {
		for i, problem := range problems {
			problems[i] = rewriteError(problem, rewrite, rewriteSource)
		}
		return errors.Join(problems...)
	}
	typed, isTyped := errors.AsType[*diag.Error](err)
	if !isTyped || typed.Error() != err.Error() { // a wrapper's own words must not be lost
		return rewrittenError{rewrite(err.Error()), err}
	}
	clean := *typed
	clean.Source = rewriteSource(typed.Source)
	clean.Field = rewrite(typed.Field)
	clean.Cause = rewrittenError{rewrite(typed.Cause.Error()), typed.Cause}
	clean.Next = rewrite(typed.Next)
	return &clean
}

// rewrittenError has no Unwrap, so that nobody can reach the text of the original.
type rewrittenError struct {
	text     string
	original error
}

func (e rewrittenError) Error() string        { return e.text }
func (e rewrittenError) Is(target error) bool { return errors.Is(e.original, target) }
