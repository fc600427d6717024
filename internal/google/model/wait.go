package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// stateIn returns the state that the type's wait rule looks at, or "" if there is no rule or the read shows none.
func stateIn(k *Kind, live value.Object) string {
	if k.Rules.Wait == nil || live == nil {
		return ""
	}
	state := live.At(k.Rules.Wait.Path)
	if k.Shape.fieldAt(k.Rules.Wait.Path).Type.Kind == schema.Bool { // reads leave out false
		return strconv.FormatBool(state.Bool())
	}
	return state.Text()
}

// Awaited says what is still to happen to an object after a write. It is empty if nothing is.
func Awaited(k *Kind, live value.Object) string {
	state, rule := stateIn(k, live), k.Rules.Wait
	if state == "" || slices.Contains(rule.Until, state) || slices.Contains(rule.Failed, state) {
		return ""
	}
	return fmt.Sprintf("waiting for %s to go from %s to %s", rule.Path, state, strings.Join(rule.Until, " or "))
}

// failedState returns an error if a read shows a state that the wait rule calls failed.
func failedState(k *Kind, live value.Object) error {
	state, rule := stateIn(k, live), k.Rules.Wait
	if state == "" || !slices.Contains(rule.Failed, state) {
		return nil
	}
	if reason := live.At(rule.Reason); len(rule.Reason) > 0 && !reason.IsZero() {
		return fmt.Errorf("its %s is %s: %s", rule.Path, state, reason)
	}
	return fmt.Errorf("its %s is %s", rule.Path, state)
}
