package state

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Stage is how far one stack has got with a Transfer.
type Stage string

// The stages. The source is Leaving and then Left, and the target is Arriving.
const (
	Leaving  Stage = "leaving"
	Left     Stage = "left"
	Arriving Stage = "arriving"
)

// Transfer marks a stack that is handing resources to another, or taking them from it.
// Nothing else may change a marked stack.
type Transfer struct {
	// ID is the same on both sides.
	ID    string `json:"id"`
	Stage Stage  `json:"stage"`
	// Project, Stack and Seed are those of the other side.
	Project string `json:"project"`
	Stack   string `json:"stack"`
	Seed    string `json:"seed"`
	// Keys are the records that the user chose, while they are Leaving.
	Keys []Key `json:"keys,omitempty"`
}

// Departure is a resource that has gone to another stack, and that the program may still declare.
type Departure struct {
	URN      urn.URN `json:"urn"`
	Identity string  `json:"identity,omitempty"`
	To       string  `json:"to"` // PROJECT/STACK
}

// CheckNoTransfer fails if a move of resources from or to the stack has not finished.
func (m Meta) CheckNoTransfer(stack string) error {
	mark := m.Transfer
	if mark == nil {
		return nil
	}
	fromProject, from, toProject, to := m.Project, stack, mark.Project, mark.Stack
	if mark.Stage == Arriving {
		fromProject, from, toProject, to = toProject, to, fromProject, from
	}
	next := fmt.Sprintf("finish it with `purlin state mv --stack %s --to-stack %s`", from, to)
	if fromProject != toProject {
		next += fmt.Sprintf(", run in the project %s with --to-dir for the folder of %s", fromProject, toProject)
	}
	return &diag.Error{
		Cause: fmt.Errorf("a move of resources from stack %s/%s to %s/%s has not finished; nothing was changed",
			fromProject, from, toProject, to),
		Next: next,
	}
}
