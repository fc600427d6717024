package engine

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// describer completes steps for policies and outside tools.
type describer struct {
	base      *baseline
	providers *providers
	scrubber  *secrets.Scrubber
}

func (d *describer) subjectOf(step *plan.Step) plan.Subject {
	record := d.base.Records[step.Key]
	subject := plan.Subject{
		Step: step, Provider: step.Provider, Dependencies: slices.Concat(step.Dependencies, step.Implied),
		Protect: step.Protect, Disposable: step.Disposable,
	}
	if step.Action == plan.Delete {
		d.fillFromRecord(&subject, record)
	}
	if step.Kind != goal.Managed {
		return subject // a provider's settings may hold credentials
	}
	inputs := step.Object.Inputs.Value()
	if step.Skipped && step.Action != plan.Delete {
		inputs = d.declaredInputs(step, record)
	}
	subject.Inputs = inputs

	before, secretOutputs := step.Before, step.SecretOutputs
	if record != nil {
		secretOutputs = slices.Concat(secretOutputs, record.SecretOutputs)
		if before == nil && record.Exists() && !step.Vanished {
			before = &record.Object
		}
	}
	if before != nil {
		marked := &state.Record{Object: *conceal(d.scrubber, *before, step.Inputs, inputs.Fields()), SecretOutputs: secretOutputs}
		subject.Before = &marked.Concealed().Object
		subject.Inputs = inputs.SecretLike(subject.Before.Inputs.Value())
	}
	return subject
}

func (d *describer) fillFromRecord(subject *plan.Subject, record *state.Record) {
	subject.Protect, subject.Disposable = record.Protect, record.Disposable
	if through := d.base.Records[record.Provider]; through != nil {
		subject.Provider = through.URN
	}
	for _, key := range record.Dependencies {
		if other := d.base.Records[key]; other != nil {
			subject.Dependencies = append(subject.Dependencies, other.URN)
		}
	}
}

// declaredInputs checks what the program says of a resource that the run leaves out. Its step has only what is stored.
func (d *describer) declaredInputs(step *plan.Step, record *state.Record) value.Value {
	inputs := step.Inputs
	var old *provider.Object
	if record != nil && record.Exists() {
		old = &record.Object
		ignored, _ := plan.Paths("IgnoreChanges", step.IgnoreChanges) // the run that covers it reports a bad path
		inputs = plan.Ignore(inputs, old.Inputs, ignored)
	}
	checked, err := d.providers.check(step.Goal, inputs, old)
	if err != nil {
		return value.Unknown() // whatever is wrong with it is not this run's business
	}
	return conceal(d.scrubber, checked.Object, inputs).Inputs.Value()
}

// withUnstored adds the arguments that the provider sends and does not keep, such as a write-only
// password, so that a rule does not take them for unset. They count as secret.
func withUnstored(subject plan.Subject) plan.Subject {
	step := subject.Step
	for name, declared := range step.Inputs {
		if declared.IsZero() || !subject.Inputs.Get(name).IsNull() {
			continue
		}
		ignored, _ := plan.Paths("IgnoreChanges", step.IgnoreChanges) // a bad path has failed the step
		if !slices.ContainsFunc(ignored, value.Keys(name).Overlaps) {
			subject.Inputs = subject.Inputs.With(value.Keys(name), declared.Secret())
		}
	}
	return subject
}
