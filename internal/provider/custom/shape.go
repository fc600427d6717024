package custom

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// shape decides all that follows from a type's description. It calls nothing.
type shape struct{ *wire.Type }

func (s shape) has(method wire.Method) bool { return s.Methods[method] != "" }

// pick returns the fields that have a role.
func (s shape) pick(fields value.Object, role wire.Role) value.Object {
	picked := value.Object{}
	for _, f := range s.Fields {
		if f.Role == role && !fields[f.Name].IsNull() {
			picked[f.Name] = fields[f.Name]
		}
	}
	return picked
}

// join returns the inputs of one tree with the outputs of another.
func (s shape) join(inputs, outputs value.Object) value.Object {
	fields := s.pick(inputs, wire.Input)
	for name, output := range s.pick(outputs, wire.Output) {
		fields[name] = output
	}
	return fields
}

func (s shape) idFields() []wire.Field {
	return slices.DeleteFunc(slices.Clone(s.Fields), func(f wire.Field) bool { return !f.ID })
}

// isNamedAhead reports whether the id follows from the inputs.
func (s shape) isNamedAhead() bool {
	return !slices.ContainsFunc(s.idFields(), func(f wire.Field) bool { return f.Role == wire.Output })
}

func (s shape) hasSecretOutput() bool {
	return slices.ContainsFunc(s.Fields, func(f wire.Field) bool {
		return f.Role == wire.Output && slices.ContainsFunc(s.Secret, value.Keys(f.Name).Covers)
	})
}

// The parts of an id are joined with slashes, which only the last may hold as they are.
var (
	escapePart   = strings.NewReplacer("%", "%25", "/", "%2F")
	unescapePart = strings.NewReplacer("%25", "%", "%2F", "/")
)

// idOf returns an object's id and identity, which are empty while a part is missing or unknown.
func (s shape) idOf(fields value.Object) (id, identity string) {
	var parts []string
	all := s.idFields()
	for i, f := range all {
		part := fields[f.Name]
		switch {
		case part.IsUnknown() || part.IsZero():
			return "", ""
		case part.IsSecret(): // the service's id repeats a secret, and ids are stored in clear
			return provider.SecretID, ""
		case i < len(all)-1:
			parts = append(parts, escapePart.Replace(part.Text()))
		default:
			parts = append(parts, part.Text())
		}
	}
	id = strings.Join(parts, "/")
	return id, s.Token + "/" + id
}

// parseID returns the fields that an id stands for.
func (s shape) parseID(id string) (value.Object, error) {
	all, fields := s.idFields(), value.Object{}
	parts := strings.SplitN(id, "/", len(all))
	if len(parts) < len(all) || slices.Contains(parts, "") {
		var names []string
		for _, f := range all {
			names = append(names, strings.ToUpper(f.Name))
		}
		return nil, &diag.Error{Field: "id", Cause: fmt.Errorf("%q is no id of %s", id, s.Token), Next: "write it as " + strings.Join(names, "/")}
	}
	for i, f := range all {
		if i < len(all)-1 {
			parts[i] = unescapePart.Replace(parts[i])
		}
		fields[f.Name] = value.String(parts[i])
	}
	return fields, nil
}

// fieldsOf returns what a handler is given for a stored object. It copes with fields that the struct
// has since moved between inputs and outputs, and with an id field that it has renamed.
func (s shape) fieldsOf(object *provider.Object) value.Object {
	fields := s.join(object.Outputs, object.Outputs)
	for name, input := range s.pick(object.Inputs, wire.Input) {
		fields[name] = input
	}
	if id, _ := s.idOf(fields); id != "" {
		return fields
	}
	parts, _ := s.parseID(object.ID) // if the id has gained a part, the handlers must do without it
	for name, part := range parts {
		if fields[name].IsNull() {
			fields[name] = part
		}
	}
	return fields
}

func (s shape) check(given value.Object, old *provider.Object) (provider.Object, error) {
	object := provider.Object{Inputs: s.Marked(s.pick(given, wire.Input)), AutoNamed: !s.isNamedAhead()}
	var problems []error
	for _, f := range s.idFields() {
		switch part := object.Inputs[f.Name]; {
		case f.Role != wire.Input:
		case part.IsSecret():
			problems = append(problems, &diag.Error{Field: f.Name,
				Cause: errors.New("it is a part of the id, which is stored and shown in clear, and its value is secret"),
				Next:  "name the object from values that are not secret"})
		case part.IsZero():
			problems = append(problems, &diag.Error{Field: f.Name, Cause: errors.New("it is a part of the id, and is empty"), Next: "set it"})
		}
	}
	fields := object.Inputs
	if old != nil {
		fields = s.join(object.Inputs, s.fieldsOf(old))
	}
	object.ID, object.Identity = s.idOf(fields)
	return object, errors.Join(problems...)
}

func (s shape) plan(req provider.PlanRequest) (plan provider.Plan) {
	if req.New == nil {
		if !s.NoData {
			plan.Destroys = provider.OwnData
		}
		return plan
	}
	if req.Old != nil {
		plan.Changes = s.changes(req.Old, req.New.Inputs)
		if !req.InPlace(plan.Changes) {
			return plan
		}
	}
	plan.Outputs, plan.Private = value.Object{}, value.Object{}
	if req.Old == nil && s.isNamedAhead() {
		plan.Private[byName] = value.Bool(true)
	}
	if s.hasSecretOutput() {
		plan.Private[needsKey] = value.Bool(true).Secret()
	}
	for _, f := range s.Fields {
		switch {
		case f.Role == wire.Input:
			plan.Outputs[f.Name] = req.New.Inputs[f.Name]
		case f.Role == wire.Output && f.ID && req.Old != nil:
			plan.Outputs[f.Name] = s.fieldsOf(req.Old)[f.Name]
		case f.Role == wire.Output:
			plan.Outputs[f.Name] = value.Unknown().SecretIf(f.Secret)
		}
	}
	return plan
}

func (s shape) changes(old *provider.Object, wanted value.Object) (changes []provider.Change) {
	notes := readNotes(old.Private)
	for _, difference := range value.Diff(old.Inputs.Value(), wanted.Value()) {
		change := provider.Change{Change: difference}
		change.Replace = !s.has(wire.Update) || slices.ContainsFunc(s.Replace, change.Touches)
		// Nothing is replaced for a service's default in a field that was never written, such as one that the struct has gained.
		if change.Replace && change.New.IsZero() && notes.neverWrote(s.Paths, change.Path) {
			continue
		}
		changes = append(changes, change)
	}
	if notes.unfinished == remake || notes.unfinished == finish && !s.has(wire.Update) {
		unfinished := value.Change{Path: value.Keys("(create)"), Old: value.String("unfinished"), New: value.String("finished")}
		changes = append(changes, provider.Change{Change: unfinished, Replace: true})
	}
	return changes
}
