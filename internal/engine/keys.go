package engine

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// keys opens a stack's secrets, and knows whether the run has to do without them.
type keys struct {
	keyring  *secrets.Keyring
	scrubber *secrets.Scrubber
	// noKey is set once it turns out that the secrets cannot be opened.
	noKey atomic.Pointer[secrets.NoKeyError]
}

func (k *keys) missing() bool { return k.noKey.Load() != nil }

// noteIfMissing reports whether err is for want of the stack's key, and if so remembers that.
func (k *keys) noteIfMissing(err error) bool {
	noKey, missing := errors.AsType[*secrets.NoKeyError](err)
	if missing {
		k.noKey.Store(noKey)
	}
	return missing
}

// needed is the error for whatever has a secret, in a run without the key.
func (k *keys) needed() *diag.Error {
	noKey := k.noKey.Load()
	return &diag.Error{
		Cause: plan.Refuse(plan.HeldBack, "it has a secret, so it was left out: %s", noKey.Cause),
		Next:  noKey.Next + "; if the key is lost for good, `purlin state rm` gives a resource up, and `purlin stack rekey` then makes a new key",
	}
}

func (k *keys) openState(sealed *state.Snapshot) (*state.Snapshot, error) {
	vault := k.keyring.Vault(sealed.Envelope)
	return sealed.Convert(func(tree value.Object) (value.Object, error) {
		opened, err := vault.Open(tree)
		k.scrubber.Learn(opened.Value())
		return opened, err
	})
}

// openConfig returns the stack's settings. Secrets that cannot be opened are unknown.
func (k *keys) openConfig(load func() (value.Object, error)) (value.Object, error) {
	if load == nil {
		return nil, nil
	}
	config, err := load()
	if config != nil && k.noteIfMissing(err) {
		return unsealed(config), nil
	}
	k.scrubber.Learn(config.Value())
	return config, err
}

// unsealed returns a tree in which each secret that is still encrypted is unknown.
func unsealed(tree value.Object) value.Object {
	isSealed := func(v value.Value) bool { return v.Kind() == value.KindSealed }
	if !tree.Value().Contains(isSealed) {
		return tree
	}
	return tree.Value().Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		return value.Unknown().Secret(), isSealed(v)
	}).Fields()
}

// skippedResult answers a goal that the run leaves out.
func skippedResult(r *state.Record) goal.Result {
	result := storedResult(r)
	result.Outputs = unsealed(result.Outputs)
	return result
}

// cannotStore reports whether any of the trees has a secret, in a run without the key.
func (k *keys) cannotStore(trees ...value.Object) bool {
	return k.missing() && slices.ContainsFunc(trees, func(tree value.Object) bool { return tree.Value().HasSecret() })
}

// storableOutputs returns the program's exports. In a run without the key, those with a
// secret stay as they are stored.
func (k *keys) storableOutputs(exports, stored value.Object) value.Object {
	outputs := exports.Clone()
	for name, output := range exports {
		if !k.cannotStore(value.Object{name: output}) {
			continue
		}
		outputs[name] = stored[name]
		if outputs[name].IsNull() {
			delete(outputs, name)
		}
	}
	return outputs
}

// storesSecrets reports whether carrying p out is known to need the stack's key.
func storesSecrets(p *plan.Plan) bool {
	inStep := func(step *plan.Step) bool {
		return !step.Skipped && (step.Object.Inputs.Value().HasSecret() || len(step.SecretOutputs) > 0)
	}
	inOutput := func(c value.Change) bool { return c.New.HasSecret() }
	return slices.ContainsFunc(p.Steps, inStep) || slices.ContainsFunc(p.OutputChanges, inOutput)
}

// withoutLostOutputs drops the stack's outputs that are encrypted, if they are all that the
// missing key would open. The next apply exports them again.
func withoutLostOutputs(snapshot *state.Snapshot) (rest *state.Snapshot, ok bool) {
	rest = snapshot.Clone()
	rest.Outputs = snapshot.Outputs.Clone()
	for name, output := range snapshot.Outputs {
		if output.HasSecret() {
			delete(rest.Outputs, name)
		}
	}
	return rest, !rest.HasSecret()
}
