package plan

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Violated is the reason for a plan or a step that a policy refuses.
const Violated Reason = "a policy is violated"

// Subject is one resource of a plan with all that a policy or an outside tool may ask about it.
// Unlike its step, it is complete for a deletion and for a resource that the run leaves out.
type Subject struct {
	Step *Step
	// Inputs are the checked arguments, or for a deletion the stored ones. They may be unknown as a whole.
	Inputs value.Value
	// Before is the object as it is now, or nil if there is none.
	Before *provider.Object

	Provider            urn.URN
	Dependencies        []urn.URN
	Protect, Disposable bool
}

// Verdict is what came of one rule for one resource, other than a pass.
type Verdict string

// The verdicts.
const (
	Violation Verdict = "violation"
	// Unjudgeable is for a rule that could not be evaluated, which counts as a violation.
	Unjudgeable Verdict = "error"
	// Unchecked is for a rule whose answer depends on a value that is not yet known.
	Unchecked Verdict = "unchecked"
	Exempt    Verdict = "exempt"
)

// Finding is a verdict with its explanation. It holds no secret, and its JSON is a public contract.
type Finding struct {
	Rule     string  `json:"rule"`
	URN      urn.URN `json:"urn"`
	Verdict  Verdict `json:"verdict"`
	Advisory bool    `json:"advisory"`
	Message  string  `json:"message"`
	// Detail says why the rule could not be evaluated, or gives the reason for an exemption.
	Detail string `json:"detail,omitempty"`
	// RuleSource is the file and line of the rule.
	RuleSource string `json:"ruleSource"`
	Next       string `json:"-"`
}

// Fails reports whether the resource has neither met the rule nor been excused from it.
func (f Finding) Fails() bool { return f.Verdict == Violation || f.Verdict == Unjudgeable }

// Blocks reports whether the finding stops a run.
func (f Finding) Blocks() bool { return f.Fails() && !f.Advisory }

// Review is what the policies say of a whole plan.
type Review struct {
	// Rules names every rule that was in force.
	Rules    []string
	Findings []Finding
	Warnings []string
}
