package purlintest

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// EditInCloud sets a field of the one resource that matches the pattern behind the stack's
// back, as a person in a console would. The field is written as for [purlin.IgnoreChanges],
// and the value as the API has it in JSON. Nil removes the field.
func (s *Stack) EditInCloud(pattern, field string, to any) {
	s.t.Helper()
	r := s.Resource(pattern)
	if err := s.cloud.edit(r, field, to); err != nil {
		s.t.Fatalf("editing %s of %s: %v", field, label(r.URN), err)
	}
}

// DeleteInCloud deletes the one resource that matches the pattern behind the stack's back.
func (s *Stack) DeleteInCloud(pattern string) {
	s.t.Helper()
	r := s.Resource(pattern)
	live, err := s.cloud.find(r)
	if err == nil {
		err = live.Remove()
	}
	if err != nil {
		s.t.Fatalf("deleting %s: %v", label(r.URN), err)
	}
}

func (c *cloud) edit(r auto.Resource, field string, to any) error {
	at, err := value.ParsePath(field)
	if err != nil {
		return err
	}
	leaf, err := treeOf(to)
	if err != nil {
		return err
	}
	live, err := c.find(r)
	if err != nil {
		return err
	}
	edited := live.Body.With(at, leaf)
	if edited.String() == live.Body.String() {
		return &diag.Error{Cause: errors.New("that changes nothing"), Next: "check the field's path, or give another value"}
	}
	return live.Write(edited, at.Top())
}

func treeOf(v any) (value.Value, error) {
	data, err := json.Marshal(v)
	if err != nil {
		return value.Value{}, err
	}
	return value.ParseJSON(data)
}

func (c *cloud) find(r auto.Resource) (registry.Live, error) {
	token, _ := schema.ParseToken(r.URN.Type())
	standIn, running := c.standIns[token.Package]
	if !running {
		return registry.Live{}, registry.ErrNoObject
	}
	outputs, err := treeOf(r.Outputs.Reveal())
	if err != nil {
		return registry.Live{}, err
	}
	return standIn.Find(context.Background(), token, r.ID, outputs)
}
