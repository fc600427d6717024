package providertest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// shelf is a cloud of boxes, and a provider with at most one flaw. A box's label
// can be updated, its shape takes a replacement, and its color cannot be changed.
type shelf struct {
	provider.InProcess
	flaw   string
	boxes  map[string]value.Object
	closed bool
}

func (s *shelf) object(id string) *provider.Object {
	if s.boxes[id] == nil {
		return nil
	}
	return &provider.Object{ID: id, Identity: id, Inputs: s.boxes[id], Outputs: s.boxes[id]}
}

func (s *shelf) Check(_ context.Context, req provider.CheckRequest) (provider.Checked, error) {
	switch {
	case req.Inputs["name"].IsNull() && s.flaw != "accepts anything":
		return provider.Checked{}, &diag.Error{Field: "name", Cause: errors.New("it is required")}
	case s.flaw == "drops marks":
		req.Inputs = req.Inputs.Value().Reveal().Fields()
	}
	return provider.Checked{Object: provider.Object{Identity: req.Inputs["name"].Text(), Inputs: req.Inputs}}, nil
}

func (s *shelf) Plan(_ context.Context, req provider.PlanRequest) (plan provider.Plan, err error) {
	if req.New == nil {
		if s.flaw != "hides data" {
			plan.Destroys = provider.OwnData
		}
		return plan, nil
	}
	plan.Outputs = req.New.Inputs
	if s.flaw == "mispredicts" {
		plan.Outputs = value.Object{"label": value.String("guess")}
	}
	if req.Old == nil {
		return plan, nil
	}
	for _, change := range value.Diff(req.Old.Inputs.Value(), req.New.Inputs.Value()) {
		if change.Path.Top() == "color" {
			err = &diag.Error{Field: "color", Cause: errors.New("it cannot change")}
		}
		if !change.New.IsUnknown() || s.flaw != "ignores unknowns" {
			replace := change.Path.Top() == "shape" && s.flaw != "never replaces"
			plan.Changes = append(plan.Changes, provider.Change{Change: change, Replace: replace})
		}
	}
	if s.flaw == "always differs" {
		plan.Changes = append(plan.Changes, provider.Change{})
	}
	if s.flaw == "refuses untyped" {
		return plan, err
	}
	return plan, provider.NotInPlace(err)
}

func (s *shelf) Read(_ context.Context, stored provider.Stored) (*provider.Object, error) {
	if s.flaw == "reads state" {
		return &stored.Object, nil
	}
	return s.object(stored.Object.ID), nil
}

func (s *shelf) ReadAll(ctx context.Context, stored []provider.Stored) []provider.ReadResult {
	results := make([]provider.ReadResult, len(stored))
	for i := range stored {
		if s.flaw != "reads nothing in bulk" {
			results[i].Object, results[i].Err = s.Read(ctx, stored[i])
		}
	}
	return results
}

func (s *shelf) Lookup(_ context.Context, req provider.LookupRequest) (*provider.Object, error) {
	if s.flaw == "finds nothing" {
		return nil, nil
	}
	return s.object(req.ID), nil
}

func (s *shelf) List(context.Context, provider.ListRequest) (listed []provider.Listed, err error) {
	for id := range s.boxes {
		if s.flaw != "finds nothing" {
			listed = append(listed, provider.Listed{ID: id, Identity: id})
		}
	}
	return listed, nil
}

func (s *shelf) Invoke(_ context.Context, req provider.InvokeRequest) (value.Object, error) {
	switch {
	case req.Token != "shelf:index:echo":
		return nil, errors.New("there is no such function")
	case s.flaw == "drops arguments":
		return nil, nil
	}
	return req.Arguments, nil
}

func (s *shelf) Create(_ context.Context, m provider.Mutation) (provider.Object, error) {
	if s.closed {
		return provider.Object{}, errors.New("the connection is closed")
	}
	s.boxes[m.New.Identity] = m.New.Inputs
	return *s.object(m.New.Identity), nil
}

func (s *shelf) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := s.Create(ctx, m)
	if s.flaw == "loses updates" {
		s.boxes[object.ID] = m.Old.Inputs
	}
	return object, err
}

func (s *shelf) Delete(_ context.Context, m provider.Mutation) error {
	if s.flaw != "never deletes" {
		delete(s.boxes, m.Old.ID)
	}
	return nil
}

func (s *shelf) Recover(_ context.Context, m provider.Mutation) (*provider.Object, error) {
	if m.New == nil || s.flaw == "finds nothing" {
		return nil, nil
	}
	return s.object(m.New.Identity), nil
}

func (s *shelf) Close() error {
	s.closed = s.flaw == "closes its connection"
	return nil
}

func subjectWith(flaw string) Subject {
	s := &shelf{flaw: flaw, boxes: map[string]value.Object{}}
	inputs := value.Object{"name": value.String("box"), "label": value.String("old")}
	with := func(field string) value.Object { return inputs.With(value.Keys(field), value.String("new")) }
	return Subject{
		Open:  func(context.Context, provider.Config) (provider.Provider, error) { return s, nil },
		Token: "shelf:index:Box", Inputs: inputs, Updated: with("label"), Replaced: with("shape"), Refused: with("color"),
		Invalid: value.Object{}, Field: value.Keys("label"), HoldsData: true,
		Drift:      func(o provider.Object) error { s.boxes[o.ID] = with("label"); return nil },
		Invocation: provider.InvokeRequest{Token: "shelf:index:echo", Arguments: inputs}, Answer: inputs,
	}
}

func TestASoundProviderPasses(t *testing.T) { Run(t, subjectWith("")) }

// verdict is a reporter that keeps the failure to itself.
type verdict struct {
	*testing.T
	failure string
}

func (v *verdict) Fatalf(format string, args ...any) {
	v.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestEachCheckCanFail(t *testing.T) {
	type flawed struct{ flaw, want string }
	flaws := map[string][]flawed{
		"life cycle":     {{"never deletes", "after its deletion"}, {"mispredicts", "differs from the plan"}, {"hides data", "HoldsData"}},
		"second plan":    {{"always differs", "not empty"}},
		"update":         {{"loses updates", "not empty"}},
		"drift":          {{"reads state", "misses the drift"}},
		"replacement":    {{"never replaces", "want a replacement"}},
		"refusal":        {{"refuses untyped", "want a NotInPlaceError"}},
		"invalid inputs": {{"accepts anything", "names a field"}},
		"secrets":        {{"drops marks", "drops the mark"}},
		"unknowns":       {{"ignores unknowns", "as no change"}},
		"recovery":       {{"finds nothing", "Recover of a create"}},
		"lookup":         {{"finds nothing", "Lookup gives"}},
		"bulk read":      {{"reads nothing in bulk", "ReadAll gives"}},
		"list":           {{"finds nothing", "which lacks"}},
		"read only":      {{"accepts anything", "can only be read"}},
		"invoke":         {{"drops arguments", "the answer"}},
		"close":          {{"closes its connection", "connection is closed"}},
	}
	for _, c := range append(checksFor(subjectWith("")), checksFor(Subject{})...) {
		if len(flaws[c.name]) == 0 {
			t.Errorf("no flaw is tried on the check %q", c.name)
		}
		for _, f := range flaws[c.name] {
			v, done := &verdict{T: t}, make(chan struct{})
			go func() {
				defer close(done)
				c.runOn(v, subjectWith(f.flaw))
			}()
			<-done
			if !strings.Contains(v.failure, f.want) {
				t.Errorf("%s, of a provider that %s: got %q, want %q", c.name, f.flaw, v.failure, f.want)
			}
		}
	}
}
