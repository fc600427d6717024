// Package stackref reads the outputs of other stacks for a program. It can only read,
// and gets at the stacks through a function, so it knows no state store. A run reads
// each stack once, so its apply sees what its plan saw.
package stackref

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// Package starts the token of a stack reference.
const Package = "pulumi"

// Outputs are a stack's outputs as they are stored.
type Outputs struct {
	Sealed value.Object
	// Open decrypts some of them. It needs a key only if they hold a secret.
	Open func(value.Object) (value.Object, error)
}

// Source returns a stack's outputs. An empty project means the reader's own.
type Source func(ctx context.Context, project, stack string) (Outputs, error)

// New returns the package's provider.Factory.
func New(source Source) provider.Factory {
	return func(provider.Config) (provider.Provider, error) {
		return &reader{source: source, read: map[[2]string]Outputs{}}, nil
	}
}

// reader has only the methods that come before a resource is in state: Check refuses
// every managed one, so the engine can reach no other.
type reader struct {
	provider.Provider
	source Source

	mu   sync.Mutex
	read map[[2]string]Outputs
}

func (*reader) Check(context.Context, provider.CheckRequest) (provider.Checked, error) {
	return provider.Checked{}, errors.New("a stack can be referred to, but not managed as a resource")
}

func (r *reader) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	var answer value.Object
	var err error
	switch req.URN.Type() {
	case goal.StackReference:
		answer, err = r.whole(ctx, req.ID)
	case goal.StackOutput:
		answer, err = r.one(ctx, req.ID)
	default:
		err = fmt.Errorf("there is no built-in type %s", req.URN.Type())
	}
	if err != nil {
		return nil, err
	}
	return &provider.Object{ID: req.ID, Outputs: answer}, nil
}

func (r *reader) whole(ctx context.Context, stack string) (value.Object, error) {
	outputs, err := r.outputs(ctx, stack)
	if err != nil {
		return nil, err
	}
	opened, err := outputs.Open(outputs.Sealed)
	return value.Object{"name": value.String(stack), "outputs": opened.Clone().Value()}, err
}

func (r *reader) one(ctx context.Context, id string) (value.Object, error) {
	escaped, name, _ := strings.Cut(id, "/")
	stack, err := url.PathUnescape(escaped)
	if err != nil {
		return nil, err
	}
	outputs, err := r.outputs(ctx, stack)
	if err != nil {
		return nil, err
	}
	sealed, found := outputs.Sealed[name]
	if !found {
		return nil, &diag.Error{Cause: fmt.Errorf("there is no such output; the stack has %s", list(outputs.Sealed)),
			Next: "check the name, or export it from that stack and run `purlin up` there"}
	}
	opened, err := outputs.Open(value.Object{name: sealed})
	if err != nil {
		why, _, _ := strings.Cut(err.Error(), "\nnext: ")
		return nil, &diag.Error{Cause: fmt.Errorf("it is secret, and needs that stack's key: %s", why),
			Next: "have a holder of the key add yours (`purlin stack key` prints it) with `purlin stack rekey --recipient` on that stack; " +
				"or, if it has a passphrase, set PURLIN_PASSPHRASE to it"}
	}
	return value.Object{"value": opened[name], "others": value.String(list(outputs.Sealed))}, nil
}

// list names the outputs and their kinds.
func list(outputs value.Object) string {
	if len(outputs) == 0 {
		return "no outputs"
	}
	names := outputs.Keys()
	for i, name := range names {
		kind := outputs[name].Kind().String()
		if outputs[name].IsSecret() {
			kind = "secret"
		}
		names[i] = fmt.Sprintf("%q (%s)", name, kind)
	}
	return strings.Join(names, ", ")
}

func (r *reader) outputs(ctx context.Context, name string) (Outputs, error) {
	var project string
	parts := strings.Split(name, "/")
	if len(parts) > 1 {
		project = parts[len(parts)-2] // an organization before it has no meaning here
	}
	if len(parts) > 3 || len(parts) > 1 && project == "" {
		return Outputs{}, &diag.Error{Cause: fmt.Errorf("%q does not name a stack", name), Next: "write STACK, or PROJECT/STACK"}
	}
	key := [2]string{project, parts[len(parts)-1]}
	r.mu.Lock()
	defer r.mu.Unlock()
	if outputs, done := r.read[key]; done {
		return outputs, nil
	}
	outputs, err := r.source(ctx, key[0], key[1])
	if err == nil {
		r.read[key] = outputs
	}
	return outputs, err
}
