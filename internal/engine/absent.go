package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
)

// withAbsences adds to a step's problems the absent Outputs that may have caused them.
func withAbsences(err error, absent []goal.Absence) error {
	if len(absent) == 0 || errors.Is(err, errNotRun) {
		return err
	}
	problems := diag.Split(err)
	for i, problem := range problems {
		explained := diag.Error{Cause: problem}
		if direct, ok := problem.(*diag.Error); ok { //nolint:errorlint // a wrapped one must keep its wrapper's words
			explained = *direct
		}
		for _, a := range absent {
			switch {
			case a.Field == explained.Field:
				explained.Cause = fmt.Errorf("%w; it is unset because %s is absent", explained.Cause, a.Output)
				explained.Next = "use an output that has a value, or give it a fallback with purlin.OrElse"
			case mayExplain(a.Field, explained):
				explained.Cause = fmt.Errorf("%w; %s is unset because %s is absent", explained.Cause, a.Field, a.Output)
			}
		}
		problems[i] = &explained
	}
	return errors.Join(problems...)
}

// mayExplain reports whether an unset field bears on a problem: it is around or inside the
// problem's field, or the problem names it, as a service does in words of its own.
func mayExplain(field string, problem diag.Error) bool {
	if isInside(field, problem.Field) || isInside(problem.Field, field) {
		return true
	}
	names := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(`.[]"0123456789`, r) })
	if len(names) == 0 {
		return false
	}
	bare := func(word string) string { return strings.ToLower(strings.ReplaceAll(word, "_", "")) }
	said := strings.FieldsFunc(bare(problem.Cause.Error()), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.Contains(said, bare(names[len(names)-1]))
}

func isInside(inner, outer string) bool {
	return outer != "" && (strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"["))
}
