package plugin

import (
	"context"
	"errors"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	defaultTimeout = time.Hour
	// defaultsKey is an output that upstream alone uses.
	defaultsKey = "__defaults"
)

// request is one call about one resource.
type request struct {
	server   *Server
	dialect  *googlenative.Dialect
	provider *configured
	ctx      context.Context
	end      func()
	urn      urn.URN
	// stored is what the engine holds of the resource, if load was called.
	stored dialect.Resource
}

// begin starts a request, which ends after the given seconds unless they are 0.
func (s *Server) begin(ctx context.Context, resource string, seconds float64) (*request, error) {
	r := &request{server: s, dialect: s.dialect, provider: s.configured.Load()}
	if r.provider == nil {
		return nil, errors.New("the provider has not been configured")
	}
	if resource != "" {
		var err error
		if r.urn, err = urn.Parse(resource); err != nil {
			return nil, err
		}
	}
	timeout := defaultTimeout
	if seconds > 0 {
		timeout = time.Duration(seconds * float64(time.Second))
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	stop := context.AfterFunc(s.canceled, cancel)
	r.ctx, r.end = ctx, func() { stop(); cancel() }
	return r, nil
}

// load returns the object that the engine's state stands for.
func (r *request) load(id string, inputs, outputs *structpb.Struct) (*provider.Object, error) {
	var problems [2]error
	r.stored = dialect.Resource{URN: r.urn, ID: id}
	r.stored.Inputs, problems[0] = property.Decode(inputs)
	r.stored.Outputs, problems[1] = property.Decode(outputs)
	if err := errors.Join(problems[:]...); err != nil {
		return nil, err
	}
	object, err := r.dialect.Adopt(r.ctx, r.stored, r.provider.settings, r.provider)
	return &object, err
}

// desired is what a program wants of a resource.
type desired struct {
	given value.Object // its inputs in Pulumi's form
	goal  goal.Goal    // in Purlin's
}

func (r *request) desired(news *structpb.Struct, ignoreChanges []string) (desired, error) {
	given, err := property.Decode(news)
	if err != nil {
		return desired{}, err
	}
	inlined, err := asset.Inline(withoutElided(given), ".") // the engine starts plugins in the program's folder
	if err != nil {
		return desired{}, err
	}
	g, err := r.dialect.Goal(goal.Goal{URN: r.urn, Kind: goal.Managed, Inputs: inlined, IgnoreChanges: ignoreChanges}, r.provider.settings)
	return desired{given: given, goal: g}, err
}

// save returns the inputs and outputs that the engine is to store for an object. Written holds
// the inputs in Pulumi's form, and meant the same in Purlin's. The inputs are stored as written,
// except where the object's differ from meant, as after drift.
func (r *request) save(object provider.Object, written, meant value.Object) (inputs, outputs value.Object, err error) {
	exported, err := r.dialect.Export(r.urn, object)
	if err != nil {
		return nil, nil, err
	}
	inputs = written
	for _, change := range value.Diff(meant.Value(), object.Inputs.Value()) {
		top := r.spell(change.Path)[:1]
		inputs = inputs.With(top, exported.Inputs.At(top))
	}
	outputs = exported.Outputs.With(value.Keys(defaultsKey), r.stored.Outputs[defaultsKey])
	return inputs, outputs.With(value.Keys(dialect.InputsKey), inputs.Clone().Value().Secret()), nil
}

func (r *request) spell(path value.Path) value.Path { return r.dialect.Path(r.urn, path) }

// warn shows each text once.
func (r *request) warn(texts []string) {
	for _, text := range texts {
		if _, seen := r.server.warned.LoadOrStore(string(r.urn)+text, true); !seen {
			r.log(&rpc.LogRequest{Severity: rpc.LogSeverity_WARNING, Message: text})
		}
	}
}

func (r *request) log(entry *rpc.LogRequest) {
	if r.server.engine != nil {
		entry.Urn = string(r.urn)
		_, _ = r.server.engine.Log(r.ctx, entry) // a lost line must not fail the step
	}
}
