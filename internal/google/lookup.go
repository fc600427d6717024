package google

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Lookup implements provider.Provider.
func (c *cloud) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return nil, err
	}
	var like provider.Object
	if req.Like != nil {
		like = provider.Object{Inputs: req.Like.Inputs, Private: req.Like.Private, AutoNamed: req.Like.AutoNamed}
	}
	at, err := c.addressFrom(k, req.ID, like.Inputs)
	if err != nil {
		return nil, err
	}
	comparer := c.comparer(ctx, k, at)
	if project := like.Inputs["project"].Text(); comparer.sameProject(project, at["project"]) && project != "" {
		at["project"] = project
	}
	live, err := c.get(ctx, k, at, nil)
	if live == nil {
		return nil, err
	}
	inputs := k.allInputs(live, c.settings["project"])
	if req.Like != nil {
		inputs = comparer.inputsLike(like.Inputs, live)
	}
	for variable, text := range at {
		if variable != ownID {
			inputs = inputs.With(value.Keys(variable), value.String(text))
		} else if k.idPath != nil {
			inputs = inputs.With(k.idPath, value.String(strings.TrimSuffix(text, k.idSuffix(at))))
		}
	}
	like.AutoNamed = like.AutoNamed || k.idPath == nil
	object := k.objectFrom(at, like, k.markSecrets(inputs), live)
	if req.Like == nil {
		object.Private[privateSinceImport] = value.List()
	}
	return &object, nil
}

// addressFrom reads an id that a user gave. What it leaves out comes from inputs, then from the settings.
func (c *cloud) addressFrom(k *kind, id string, inputs value.Object) (address, error) {
	at, ok := k.parse(id)
	if project := c.settingOr(inputs, "project"); !ok && project != "" {
		at, ok = k.parse("projects/" + project + "/" + id)
	}
	if !ok && !strings.Contains(id, "/") {
		at = address{}
		for _, part := range k.self {
			if part.Var != "" {
				at[part.Var] = c.settingOr(inputs, part.Var)
			}
		}
		at[ownID] = strings.TrimSuffix(id, k.idSuffix(at)) + k.idSuffix(at)
	}
	if name, ok := k.nameAt(at); !ok || slices.Contains(name.Segments, "..") || slices.Contains(name.Segments, ".") {
		return nil, &diag.Error{
			Cause: fmt.Errorf("the id %q does not say which %s is meant", id, k.name),
			Next:  fmt.Sprintf("write it as %s, or give the resource's URL", k.self),
		}
	}
	return k.qualified(at, inputs), nil
}

func (c *cloud) settingOr(inputs value.Object, arg string) string {
	if text := inputs[arg].Text(); text != "" {
		return text
	}
	if arg == "location" {
		arg = "region"
	}
	if arg == "project" || arg == "region" || arg == "zone" {
		return c.settings[arg].Text()
	}
	return ""
}

// allInputs returns every field of a read that a program could have set.
func (k *kind) allInputs(live value.Object, project value.Value) value.Object {
	inputs := value.Object{}
	for _, arg := range k.args {
		path := value.Keys(arg.Name)
		switch {
		case arg.Name == "project" && k.identifies(path):
			inputs = inputs.With(path, project)
		case k.readable(path) && (arg.Name != k.rest.IDField || arg.Flags.Has(schema.Required)):
			inputs = inputs.With(path, k.asInput(path, live[arg.Name]))
		}
	}
	return inputs.With(stampPath(), value.Value{})
}

// inputsLike returns a model's inputs, with the live value wherever that means something else.
func (c comparer) inputsLike(model, live value.Object) value.Object {
	inputs := model
	for name, input := range model {
		path := value.Keys(name)
		inputs = inputs.With(path, c.observed(path, input, live[name]))
	}
	return inputs
}

func (c comparer) observed(path value.Path, input, live value.Value) value.Value {
	switch list, keyed := c.membersAt(path); {
	case !c.readable(path):
		return input
	case keyed && !c.holds(path, input, live):
		return list.observed(input, live, func(input, live value.Value) bool { return c.holds(list.elementPath(), input, live) })
	case input.Kind() == value.KindObject && live.Kind() == value.KindObject:
		live, out := c.rekey(path, live, input), input
		keys := input.Fields().Keys()
		if c.rules.Projects.Has(path) {
			keys = keysOf(input.Fields(), live.Fields())
		}
		for _, key := range keys {
			out = out.With(value.Keys(key), c.observed(path.Append(value.Key(key)), input.Get(key), live.Get(key)))
		}
		return out
	case !input.IsNull() && c.holds(path, input, live):
		return input
	}
	return c.asInput(path, live).SecretLike(input)
}
