// Package stackref reads the outputs of other stacks for a program. It can only read,
// and gets at the stacks through a function, so it knows no state store. A run reads
// each stack once, so its apply sees what its plan saw.
package stackref

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/stash"
	"github.com/purlin-iac/purlin/internal/value"
)

// Package starts the token of a stack reference.
const Package = "pulumi"

// Outputs returns a stack's outputs with their secrets marked. An empty project means
// the reader's own.
type Outputs func(ctx context.Context, project, stack string) (value.Object, error)

// SealedError is the error of Outputs for a stack whose secrets it cannot decrypt.
type SealedError struct {
	// Outputs are as they are stored, so the plain ones can still be read.
	Outputs value.Object
	Cause   error
}

func (e *SealedError) Error() string { return e.Cause.Error() }

func (e *SealedError) Unwrap() error { return e.Cause }

// New returns the package's provider.Factory.
func New(source Outputs) provider.Factory {
	return func(context.Context, provider.Config) (provider.Provider, error) {
		return &reader{source: source, read: map[[2]string]func() (value.Object, error){}}, nil
	}
}

// reader also serves the package's one managed type.
type reader struct {
	stash.Provider
	source Outputs

	mu   sync.Mutex
	read map[[2]string]func() (value.Object, error)
}

func (*reader) Version(string) provider.Version { return provider.Version{} }

func (r *reader) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	if req.URN.Type() == stash.Type {
		return r.Provider.Check(ctx, req)
	}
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
	case stash.Type:
		return r.Provider.Lookup(ctx, req)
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
	return value.Object{"name": value.String(stack), "outputs": outputs.Clone().Value()}, err
}

func (r *reader) one(ctx context.Context, id string) (value.Object, error) {
	quoted, _ := strconv.QuotedPrefix(id) // without one, Unquote fails
	name := id[len(quoted):]
	stack, err := strconv.Unquote(quoted)
	if err != nil {
		return nil, err
	}
	outputs, err := r.outputs(ctx, stack)
	sealed, noKey := errors.AsType[*SealedError](err)
	if noKey {
		outputs = sealed.Outputs
	} else if err != nil {
		return nil, err
	}
	output, found := outputs[name]
	if !found {
		return nil, &diag.Error{Cause: fmt.Errorf("there is no such output; the stack has %s", list(outputs)),
			Next: "check the name, or export it from that stack and run `purlin up` there"}
	}
	if noKey && output.HasSecret() {
		why := diag.Parts(err).Cause
		return nil, &diag.Error{Cause: fmt.Errorf("it is secret, and needs that stack's key: %w", why),
			Next: "have a holder of the key add yours (`purlin stack key` prints it) with `purlin stack rekey --add-recipient` on that stack; " +
				"or, if it has a passphrase, set PURLIN_PASSPHRASE to it"}
	}
	return value.Object{"value": output, "others": value.String(list(outputs))}, nil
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

func (r *reader) outputs(ctx context.Context, name string) (value.Object, error) {
	var project string
	parts := strings.Split(name, "/")
	if len(parts) > 1 {
		project = parts[len(parts)-2] // an organization before it has no meaning here
	}
	if len(parts) > 3 || len(parts) > 1 && project == "" {
		return nil, &diag.Error{Cause: fmt.Errorf("%q does not name a stack", name), Next: "write STACK, or PROJECT/STACK"}
	}
	key := [2]string{project, parts[len(parts)-1]}
	r.mu.Lock()
	if r.read[key] == nil {
		r.read[key] = sync.OnceValues(func() (value.Object, error) { return r.source(ctx, key[0], key[1]) })
	}
	read := r.read[key]
	r.mu.Unlock()
	return read()
}
