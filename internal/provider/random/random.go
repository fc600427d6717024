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

// kind describes one type: its defaults, which input gives its size, and its result.
type kind struct {
	defaults     value.Object
	size, result string
	least        int64
	secret       bool
	generate     func(size int64, inputs value.Object) string
}

const largest = 1024

func kindOf(token string) (kind, error) {
	switch token {
	case "purlin:random:Id":
		return kind{defaults: value.Object{"byteLength": value.Int(4)}, size: "byteLength", least: 1, result: "hex", generate: id}, nil
	case "purlin:random:Password":
		defaults := value.Object{"length": value.Int(32), "special": value.Bool(false)}
		return kind{defaults: defaults, size: "length", least: 4, result: "result", secret: true, generate: password}, nil
	}
	return kind{}, fmt.Errorf("there is no built-in type %s", token)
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

type builtin struct{}

// New is the package's provider.Factory.
func New(provider.Config) (provider.Provider, error) { return builtin{}, nil }

// Loss implements provider.Appraiser. A random value is drawn again when the program asks for that.
func (builtin) Loss(context.Context, provider.LossRequest) (provider.Loss, error) {
	return provider.Loss{}, nil
}

// Containers implements provider.Appraiser.
func (builtin) Containers(provider.Stored) []string { return nil }

func (builtin) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	k, err := kindOf(req.URN.Type())
	if err != nil {
		return provider.Checked{}, err
	}
	inputs := k.defaults
	for name, input := range req.Inputs {
		if !input.IsNull() {
			inputs[name] = input
		}
	}
	if size, _ := inputs[k.size].Int(); !inputs[k.size].IsUnknown() && (size < k.least || size > largest) {
		return provider.Checked{}, &diag.Error{Field: k.size, Cause: fmt.Errorf("%s is out of range", inputs[k.size]),
			Next: fmt.Sprintf("give a number from %d to %d", k.least, largest)}
	}
	return provider.Checked{Object: provider.Object{Inputs: inputs, AutoNamed: true}}, nil
}

func (builtin) Diff(_ context.Context, req provider.DiffRequest) (provider.Diff, error) {
	var diff provider.Diff
	for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
		diff.Changes = append(diff.Changes, provider.Change{Change: change, Replace: true})
	}
	return diff, nil
}

func (builtin) Preview(_ context.Context, req provider.PreviewRequest) (provider.Preview, error) {
	k, err := kindOf(req.URN.Type())
	return provider.Preview{Outputs: req.New.Inputs.With(value.Keys(k.result), value.Unknown().SecretIf(k.secret))}, err
}

func (builtin) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	k, err := kindOf(m.URN.Type())
	if err != nil {
		return provider.Object{}, provider.Failed(err, nil)
	}
	object := *m.New
	size, _ := object.Inputs[k.size].Int()
	result := value.String(k.generate(size, object.Inputs)).SecretIf(k.secret)
	object.ID, object.Outputs = m.RequestID, object.Inputs.With(value.Keys(k.result), result)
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
