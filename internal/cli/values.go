package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/value"
)

// choose returns the value that args names, or all if it names none.
func choose(kind string, values value.Object, args []string) (value.Object, error) {
	if len(args) == 0 {
		return values, nil
	}
	if chosen, ok := values[args[0]]; ok {
		return value.Object{args[0]: chosen}, nil
	}
	next := "it has none at all"
	if near := diag.Nearest(args[0], values.Keys()); near != "" {
		next = fmt.Sprintf("did you mean %q?", near)
	} else if len(values) > 0 {
		next = "choose from " + strings.Join(values.Keys(), ", ")
	}
	return nil, &diag.Error{Cause: fmt.Errorf("the stack has no %s %q", kind, args[0]), Next: next}
}

// printValues prints the value that args names bare, or else all with their names.
// Secrets that were opened are printed in clear, and sealed ones are masked.
func (a *app) printValues(values value.Object, args []string) error {
	shown := values.Value().Reveal()
	if len(args) > 0 {
		shown = shown.Get(args[0])
	}
	switch {
	case a.json:
		return printJSON(display.Masked(shown))
	case len(args) == 0:
		for _, name := range values.Keys() {
			a.say("%s: %s", name, bare(shown.Get(name), true))
		}
	case isTerminal(os.Stdout):
		a.say("%s", bare(shown, false))
	default:
		fmt.Fprintln(stdout, bare(shown, false)) // a script gets every byte
	}
	if len(args) > 0 && shown.HasSecret() {
		remark("note: --show-secrets prints secrets in clear")
	}
	return nil
}

func bare(v value.Value, oneLine bool) string {
	switch {
	case v.IsSecret():
		return secrets.Mask
	case v.Kind() == value.KindString && (!oneLine || !strings.Contains(v.Text(), "\n")):
		return v.Text()
	}
	return v.String()
}
