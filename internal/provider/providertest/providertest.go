// Package providertest is the suite that every provider passes. It drives one type
// through the contract as the engine would, with no state store.
package providertest

import (
	"context"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Subject is a provider, and one of its types to try it with. The checks run one at a time
// and each deletes what it made, so the inputs may have a fixed name.
type Subject struct {
	Open     provider.Factory
	Settings value.Object
	Token    string
	// Inputs are valid for a create. A subject without any is of a type that can only be read.
	Inputs value.Object

	// The other fields are optional. Each brings a check, so set all that the type allows.

	// Updated, Replaced and Refused are whole inputs that differ from Inputs in a way that
	// takes an update, takes a replacement, and cannot be made in place.
	Updated, Replaced, Refused value.Object
	// Invalid are inputs that Check refuses.
	Invalid value.Object
	// Field is an input that Inputs and Updated (or else Replaced) differ in, and that does
	// not name the object. The suite makes it unknown, and secret.
	Field value.Path
	// Drift changes an input of the object without the provider's knowledge.
	Drift func(provider.Object) error
	// HoldsData is set if deleting an object made from Inputs destroys data.
	HoldsData bool
	// InStateOnly is set if objects exist nowhere else, so that none can be looked up, lost or recovered.
	InStateOnly bool
	// Permanent is set if the object is always there, so that a delete only gives it up.
	Permanent bool
	// Existing is the id of an object that is there already, for a type that can only be read.
	Existing string
	// Within says where List looks, if the provider is a Lister.
	Within value.Object
	// NotListed is set for a type that a Lister cannot list.
	NotListed bool
	// Invocation and Answer are a call of an Invoker, and some outputs that it must give.
	Invocation provider.InvokeRequest
	Answer     value.Object
}

// Run runs each check that applies to the subject.
func Run(t *testing.T, s Subject) {
	for _, c := range checksFor(s) {
		t.Run(c.name, func(t *testing.T) { c.runOn(t, s) })
	}
}

// reporter is what a check needs of testing.T.
type reporter interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

type check struct {
	name    string
	applies bool
	run     func(*driver)
}

func (c check) runOn(t reporter, s Subject) {
	d := &driver{reporter: t, Subject: s}
	d.reopen()
	defer d.cleanUp()
	c.run(d)
}

func checksFor(s Subject) (checks []check) {
	managed := s.Inputs != nil
	inCloud := managed && !s.InStateOnly
	for _, c := range []check{
		{"life cycle", managed, checkLifeCycle},
		{"second plan", managed, checkSecondPlan},
		{"update", s.Updated != nil, checkUpdate},
		{"drift", s.Drift != nil, checkDrift},
		{"replacement", s.Replaced != nil, checkReplacement},
		{"refusal", s.Refused != nil, checkRefusal},
		{"invalid inputs", s.Invalid != nil, checkInvalid},
		{"secrets", s.Field != nil, checkSecrets},
		{"unknowns", s.Field != nil, checkUnknowns},
		{"recovery", inCloud, checkRecovery},
		{"lookup", inCloud, checkLookup},
		{"bulk read", inCloud, checkBulkRead},
		{"list", inCloud, checkList},
		{"read only", !managed, checkReadOnly},
		{"invoke", s.Invocation.Token != "", checkInvoke},
		{"close", true, checkClose},
	} {
		if c.applies {
			checks = append(checks, c)
		}
	}
	return checks
}
