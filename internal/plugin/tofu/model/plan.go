package model

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/value"
)

// Predict returns a planned state's outputs as provider.Plan wants them, with a null for each that will be absent.
// The older SDK turns absent fields into false or "" as it creates an object, so it is not taken at its word there.
func (b *Body) Predict(planned value.Object, isLegacyCreate bool) value.Object {
	predicted := planned.Clone()
	for _, f := range b.Fields {
		if planned[f.Name].IsNull() && (f.WriteOnly || !isLegacyCreate) {
			predicted[f.Name] = value.Value{}
		}
	}
	return predicted
}

// CheckPlan fails if a plugin plans another value than the configured one, or another number of blocks.
// It may keep the prior value, if that means the same. The older SDK is exempt from this rule.
func (b *Body) CheckPlan(prior, config, planned cty.Value) error {
	for _, f := range b.Fields {
		before, given, next := attribute(prior, f.Name), attribute(config, f.Name), attribute(planned, f.Name)
		var err error
		switch {
		case f.WriteOnly, f.Computed && given.IsNull(), !given.IsWhollyKnown():
		case f.Body != nil:
			err = f.checkNested(before, given, next)
		case !same(next, given) && (given.IsNull() || before.IsNull() || !same(next, before)):
			err = protocol.ErrNonsense
		}
		if err != nil {
			return fmt.Errorf("%w: its plan for %s is not what the program says", protocol.ErrNonsense, f.Name)
		}
	}
	return nil
}

func (f *Field) checkNested(prior, config, planned cty.Value) error {
	isSingle := f.Nesting == protocol.NestingSingle || f.Nesting == protocol.NestingGroup
	switch {
	case !planned.IsKnown(), same(planned, prior):
		return nil
	case isSingle && config.IsNull() != planned.IsNull():
		return protocol.ErrNonsense
	case isSingle && !config.IsNull():
		return f.Body.CheckPlan(prior, config, planned)
	case isSingle, f.Nesting == protocol.NestingSet: // elements of a set may merge
		return nil
	case len(elements(config)) != len(elements(planned)):
		return protocol.ErrNonsense
	}
	return nil
}

// same compares values as trees, in which a list equals a tuple, and a number does not depend on its precision.
func same(a, b cty.Value) bool {
	var d decoder
	return value.Equal(d.plain(a), d.plain(b))
}

// LongestTimeout returns the longest limit in an object's timeouts block, or zero.
func LongestTimeout(tree value.Object) (longest time.Duration) {
	for _, text := range tree["timeouts"].Fields() {
		if limit, err := time.ParseDuration(text.Text()); err == nil {
			longest = max(longest, limit)
		}
	}
	return longest
}

// fileTypes are the types whose objects are the file that an input names. Their id is a hash of the content.
var fileTypes = map[string]string{"local_file": "filename", "local_sensitive_file": "filename"}

// Identity returns a provider.Object's Identity, for the few types whose inputs are known to give it.
// An id does not: two objects may share one, as all of random_password's do.
func Identity(source, typeName string, inputs value.Object) string {
	file := inputs[fileTypes[typeName]]
	if file.Text() == "" || file.IsSecret() {
		return ""
	}
	return "tofu:" + source + ":" + filepath.ToSlash(filepath.Clean(file.Text()))
}
