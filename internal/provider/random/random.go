// Package random provides the built-in ids and passwords. Their values are made
// once and live in state, so a program gives the same result on every run.
package random

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Package starts the tokens of the built-in types.
const Package = "purlin"

// randomType describes one type: its defaults, which input gives its size, and its result.
type randomType struct {
	defaults     value.Object
	size, result string
	least        int64
	secret       bool
	generate     func(size int64, inputs value.Object) string
}

const largest = 1024

func typeOf(token string) (randomType, error) {
	switch token {
	case "purlin:random:Id":
		return randomType{defaults: value.Object{"byteLength": value.Int(4)}, size: "byteLength", least: 1, result: "hex", generate: id}, nil
	case "purlin:random:Password":
		defaults := value.Object{"length": value.Int(32), "special": value.Bool(false)}
		return randomType{defaults: defaults, size: "length", least: 4, result: "result", secret: true, generate: password}, nil
	}
	return randomType{}, fmt.Errorf("there is no built-in type %s", token)
}

func id(size int64, _ value.Object) string {
	data := make([]byte, size)
	rand.Read(data)
	return hex.EncodeToString(data)
}

// password draws until every class of character occurs, as many services demand.
func password(size int64, inputs value.Object) string {
	classes := []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"}
	if inputs["special"].Bool() {
		classes = append(classes, "!#%*+-=?@_")
	}
	alphabet := strings.Join(classes, "")
	for {
		text := make([]byte, size)
		for i := range text {
			n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet)))) // rand.Reader does not fail
			text[i] = alphabet[n.Int64()]
		}
		complete := true
		for _, class := range classes {
			complete = complete && strings.ContainsAny(string(text), class)
		}
		if complete {
			return string(text)
		}
	}
}

type builtin struct{ provider.InProcess }

// New is the package's provider.Factory.
func New(context.Context, provider.Config) (provider.Provider, error) { return builtin{}, nil }

func (builtin) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	t, err := typeOf(req.URN.Type())
	if err != nil {
		return provider.Checked{}, err
	}
	inputs := t.defaults
	for name, input := range req.Inputs {
		if !input.IsNull() {
			inputs[name] = input
		}
	}
	if size, _ := inputs[t.size].Int(); !inputs[t.size].IsUnknown() && (size < t.least || size > largest) {
		return provider.Checked{}, &diag.Error{Field: t.size, Cause: fmt.Errorf("%s is out of range", inputs[t.size]),
			Next: fmt.Sprintf("give a number from %d to %d", t.least, largest)}
	}
	return provider.Checked{Object: provider.Object{Inputs: inputs, AutoNamed: true}}, nil
}

// Plan finds no loss in a delete: a random value is drawn again when the program asks for that.
func (builtin) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, err error) {
	switch {
	case req.New == nil:
	case req.Old == nil:
		t, err := typeOf(req.URN.Type())
		return provider.Plan{Outputs: req.New.Inputs.With(value.Keys(t.result), value.Unknown().SecretIf(t.secret))}, err
	default:
		for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
			plan.Changes = append(plan.Changes, provider.Change{Change: change, Replace: true})
		}
	}
	return plan, nil
}

func (builtin) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	t, err := typeOf(m.URN.Type())
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	object := *m.New
	size, _ := object.Inputs[t.size].Int()
	result := value.String(t.generate(size, object.Inputs)).SecretIf(t.secret)
	object.ID, object.Outputs = m.RequestID, object.Inputs.With(value.Keys(t.result), result)
	return object, nil
}

func (builtin) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	return &stored.Object, nil
}

func (builtin) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	return nil, errors.New("a random value exists only in state, so it cannot be imported or looked up")
}

func (builtin) Update(context.Context, provider.Mutation) (provider.Object, error) {
	return provider.Object{}, provider.Failed(errors.New("a random value is replaced, never updated"), nil)
}

func (builtin) Delete(context.Context, provider.Mutation) error { return nil }

// Recover finds nothing: a value that never reached the store was never used,
// because its users' intents come after it in the journal.
func (builtin) Recover(context.Context, provider.Mutation) (*provider.Object, error) { return nil, nil }
