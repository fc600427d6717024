package policy

import (
	"errors"
	"fmt"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// evaluation gives the rules the variables of one resource. It is a CEL activation.
type evaluation struct {
	subject        plan.Subject
	project, stack string
	reader         reader
	inputs, old    ref.Val
}

func (e *evaluation) Parent() interpreter.Activation { return nil }

func (e *evaluation) ResolveName(name string) (any, bool) {
	step := e.subject.Step
	switch name {
	case varInputs:
		return e.root(&e.inputs, e.subject.Inputs), true
	case varOld:
		if e.subject.Before == nil {
			return types.NullValue, true
		}
		return e.root(&e.old, e.subject.Before.Inputs.Value()), true
	case varAction:
		return types.String(step.Action), true
	case varName:
		return types.String(step.URN.Name()), true
	case varType:
		return types.String(urn.ShortType(step.URN.Type())), true
	case varStack:
		return types.String(e.stack), true
	case varProject:
		return types.String(e.project), true
	case varDataLoss:
		return types.Bool(step.DataLoss != ""), true
	case varOptions:
		options := value.Object{
			"protect": value.Bool(e.subject.Protect), "disposable": value.Bool(e.subject.Disposable),
			"retainOnDelete": value.Bool(step.RetainOnDelete),
		}
		return &object{reader: &e.reader, typeName: optionsType, value: options.Value()}, true
	}
	return nil, false
}

// root converts inputs once for all rules.
func (e *evaluation) root(converted *ref.Val, v value.Value) ref.Val {
	if *converted == nil {
		*converted = e.reader.root(v)
	}
	if _, isObject := (*converted).(*object); !isObject && v.Contains(isHidden) {
		e.reader.metUnknown = true
	}
	return *converted
}

// run returns the verdict of a rule, or "" for a pass. The detail says why it could not be evaluated.
func (e *evaluation) run(c *compiled) (verdict plan.Verdict, detail string) {
	e.reader.metUnknown, e.reader.undecided = false, false
	result, _, err := c.program.Eval(e)
	if _, cutShort := errors.AsType[interpreter.EvalCancelledError](err); cutShort {
		return plan.Unjudgeable, fmt.Sprintf("it costs more than the limit of %d operations", maxCost)
	}
	doubtful := err != nil || c.usesWholes
	switch {
	case types.IsUnknown(result), e.reader.undecided, e.reader.metUnknown && doubtful:
		return plan.Unchecked, ""
	case err != nil && e.hasSecret():
		// No scrubbing would do, since the text may hold a part of a secret, or something made from one.
		return plan.Unjudgeable, "CEL's error is not shown, since the resource has a secret that it could quote"
	case err != nil:
		return plan.Unjudgeable, err.Error()
	case result == types.True:
		return "", ""
	case result == types.False:
		return plan.Violation, ""
	}
	return plan.Unjudgeable, "it gives neither true nor false"
}

func (e *evaluation) hasSecret() bool {
	before := e.subject.Before
	return e.subject.Inputs.HasSecret() || before != nil && before.Inputs.Value().HasSecret()
}
