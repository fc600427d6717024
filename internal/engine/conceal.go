package engine

import (
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// conceal marks as secret whatever in an object repeats a secret of its own inputs or of
// the given ones, whether or not its provider remembered to. The scrubber learns them all.
func conceal(scrubber *secrets.Scrubber, object provider.Object, inputs ...value.Object) *provider.Object {
	secretInputs := false
	for _, model := range append(inputs, object.Inputs) {
		if model.Value().HasSecret() {
			secretInputs = true
			object.Inputs = object.Inputs.Value().SecretLike(model.Value()).Fields()
			object.Outputs = secrets.Spread(object.Outputs, model)
			object.Private = secrets.Spread(object.Private, model)
		}
	}
	if secretInputs {
		scrubber.Learn(object.Inputs.Value())
	}
	scrubber.Learn(object.Outputs.Value())
	scrubber.Learn(object.Private.Value())
	object.Problem = scrubber.Scrub(object.Problem)
	return &object
}

// concealPlanned marks what a plan says of a record's object, as the record itself would be marked.
func concealPlanned(scrubber *secrets.Scrubber, planned provider.Planned, r *state.Record) provider.Planned {
	if len(planned.Outputs)+len(planned.Private) == 0 {
		return provider.Planned{}
	}
	object := conceal(scrubber, provider.Object{Inputs: r.Object.Inputs, Outputs: planned.Outputs, Private: planned.Private})
	marked := withObject(r, object).Concealed().Object
	return provider.Planned{Outputs: marked.Outputs, Private: marked.Private}
}

// scrubPlan takes the secrets out of a plan's free text.
func scrubPlan(scrubber *secrets.Scrubber, p *plan.Plan) {
	for i, warning := range p.Warnings {
		p.Warnings[i] = scrubber.Scrub(warning)
	}
	for i, finding := range p.Review.Findings {
		p.Review.Findings[i].Message, p.Review.Findings[i].Detail = scrubber.Scrub(finding.Message), scrubber.Scrub(finding.Detail)
	}
	for _, step := range p.All() {
		step.Repairs, step.DataLoss = scrubber.Scrub(step.Repairs), scrubber.Scrub(step.DataLoss)
		for i, warning := range step.Warnings {
			step.Warnings[i] = scrubber.Scrub(warning)
		}
		for i, change := range step.Changes {
			step.Changes[i].Note = scrubber.Scrub(change.Note)
		}
	}
}
