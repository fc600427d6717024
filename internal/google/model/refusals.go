package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/value"
)

// IsAmong reports whether a failure is one of the answers that rules describe.
func IsAmong(answers []quirks.Retry, err error) bool {
	e, ok := errors.AsType[*transport.Error](err)
	return ok && slices.ContainsFunc(answers, func(answer quirks.Retry) bool { return describes(answer, e) })
}

func describes(answer quirks.Retry, e *transport.Error) bool {
	switch {
	case answer.Status != 0 && answer.Status != e.Code:
		return false
	case answer.Reason != "" && !slices.Contains(e.Reasons, answer.Reason):
		return false
	case answer.Reason == "" && answer.Message == "":
		return !transport.Barred(e) // a status alone does not stand for a quota, or an API that is off
	}
	return strings.Contains(strings.ToLower(e.Message), strings.ToLower(answer.Message))
}

// ShowsState reports whether a read has one of the values that are listed by dotted path. A * stands for any.
func ShowsState(states map[string][]string, read value.Value) bool {
	for path, values := range states {
		shown := read.At(dotted(path)).Text()
		if slices.Contains(values, shown) || shown != "" && slices.Contains(values, "*") {
			return true
		}
	}
	return false
}

// ParentOf returns the name of the object that another lies in. It is nil under a project or a place.
func ParentOf(k *Kind, at Address) []string {
	self := k.Names.Self
	if len(self) < 4 {
		return nil
	}
	parent := self[:len(self)-2]
	isRoot := slices.Contains([]string{"projects", "folders", "organizations", "billingAccounts"}, parent[len(parent)-2].Literal)
	if isRoot || parent[len(parent)-1].Var == "" || parent.IsPlace() {
		return nil
	}
	segments, _ := parent.Fill(at)
	return segments
}

// HoldsName reports whether a deleted object of a type keeps its name from others.
func HoldsName(k *Kind) bool { return k.Rules.HoldsName != "" || k.Routes.Sibling("undelete") != nil }

// NameHeld is the error of a create whose name belongs to a deleted object.
func NameHeld(k *Kind, at Address) error {
	held := "holds its name"
	if k.Rules.HoldsName != "" {
		held += " for " + k.Rules.HoldsName
	}
	return &diag.Error{
		Field: k.REST.IDArg, Cause: fmt.Errorf("%s has been deleted, and Google %s", k.Names.Relative(at), held),
		Next: "give it another name, or undelete it with gcloud and take it over with `purlin import`",
	}
}

// NameWouldBeHeld is the error of a plan that deletes an object to reuse its name, where the name stays taken.
func NameWouldBeHeld(k *Kind, at Address) error {
	return &diag.Error{
		Field: k.REST.IDArg,
		Cause: fmt.Errorf("%s would be deleted first, and Google then holds its name for %s", k.Names.Relative(at), k.Rules.HoldsName),
		Next:  "give the new one another name",
	}
}
