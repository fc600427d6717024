package display

import "github.com/purlin-iac/purlin/internal/plan"

// Color is how text looks on a terminal.
type Color string

// The colors.
const (
	Plain   Color = ""
	Bold    Color = "1"
	Faint   Color = "2"
	Red     Color = "31"
	Green   Color = "32"
	Yellow  Color = "33"
	Magenta Color = "1;35"
	alarm   Color = "1;31"
)

// Paint returns text in the color.
func (c Color) Paint(text string) string {
	if c == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Verbs are how an action is shown.
type Verbs struct {
	Sign, Doing, Done string
	Color             Color
}

// VerbsOf returns an action's verbs.
func VerbsOf(action plan.Action) Verbs {
	switch action {
	case plan.Create:
		return Verbs{"+", "creating", "created", Green}
	case plan.Update:
		return Verbs{"~", "updating", "updated", Yellow}
	case plan.Replace:
		return Verbs{"±", "replacing", "replaced", Magenta}
	case plan.Delete:
		return Verbs{"-", "deleting", "deleted", Red}
	}
	return Verbs{Sign: "="}
}
