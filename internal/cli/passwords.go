package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/state"
)

// withoutPasswords is for a state URL in the wrong place on a command line, which the
// error about that would quote.
func withoutPasswords(err error, args []string) error {
	var pairs []string
	for _, arg := range args {
		if flag, given, joined := strings.Cut(arg, "="); joined && strings.HasPrefix(flag, "-") {
			arg = given
		}
		if strings.Contains(arg, "://") && len(state.Passwords(arg)) > 0 {
			pairs = append(pairs, strconv.Quote(arg), strconv.Quote(state.Redact(arg)), arg, state.Redact(arg))
		}
	}
	if len(pairs) == 0 {
		return err
	}
	var problems []error
	for _, problem := range diag.Split(err) {
		problems = append(problems, errors.New(strings.NewReplacer(pairs...).Replace(problem.Error())))
	}
	return errors.Join(problems...)
}
