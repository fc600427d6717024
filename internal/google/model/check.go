package model

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// maxAutoName is the length of a DNS label, which most APIs take.
const maxAutoName = 63

// Checker works out one resource's checked inputs.
type Checker struct {
	kind     *Kind
	coercer  coercer
	request  provider.CheckRequest
	defaults *DefaultChooser
	checked  provider.Checked
}

// NewChecker starts a check by putting the inputs in wire form. The caller then says what the
// object's parents give it, which may take a call, and finishes.
func NewChecker(k *Kind, req provider.CheckRequest) *Checker {
	ch := &Checker{kind: k, coercer: coercer{kind: k, old: req.Old}, request: req}
	ch.checked.Inputs = ch.coercer.inputs(req.Inputs)
	if ch.nameAsID() || k.REST.IDStyle == schema.IDInFullName || k.REST.IDStyle == schema.IDInPath {
		ch.splitFullName()
	}
	return ch
}

// Finish fills in the defaults and the name, and reports all that is wrong with the inputs.
func (ch *Checker) Finish(defaults *DefaultChooser) (provider.Checked, error) {
	ch.defaults = defaults
	ch.checkPlace()
	ch.checkID()
	ch.checkRequestID()
	ch.checkListKeys()
	ch.checkEverything()
	if err := ch.coercer.err(); err != nil {
		return provider.Checked{}, err
	}
	ch.identify()
	checked := ch.checked
	checked.Defaults = defaults.Recorded
	checked.Warnings = slices.Concat(checked.Warnings, defaults.Warnings, ch.kind.strays)
	if ch.kind.Rules.Warning != "" {
		checked.Warnings = append(checked.Warnings, ch.kind.Rules.Warning)
	}
	if ch.kind.Routes.Deleter() == nil && ch.request.Old == nil {
		checked.Warnings = append(checked.Warnings, ch.kind.Forgetting())
	}
	return checked, nil
}

// nameAsID honors a name that the service would ignore, because it takes the id from
// an argument of its own, such as topicId. It reports whether the name became that id.
func (ch *Checker) nameAsID() bool {
	inputs := ch.checked.Inputs
	name, id := inputs["name"], inputs.At(ch.kind.Names.IDPath)
	switch {
	case !ch.kind.REST.NameStandsForID() || name.IsNull():
	case id.IsNull():
		delete(inputs, "name")
		ch.checked.Inputs = inputs.With(ch.kind.Names.IDPath, name)
		return true
	case !id.IsUnknown() && !name.IsUnknown() && !strings.HasSuffix("/"+name.Text(), "/"+id.Text()):
		ch.checked.Warnings = append(ch.checked.Warnings,
			fmt.Sprintf("%s is named by its %s, %s, so its name, %s, has no effect", ch.request.URN.Label(), ch.kind.Names.IDPath, id, name))
	}
	return false
}

// splitFullName takes an id that was given with its parents apart.
func (ch *Checker) splitFullName() {
	inputs := ch.checked.Inputs
	given := inputs.At(ch.kind.Names.IDPath)
	at, ok := ch.kind.Names.Parse(given.Text())
	if !ok || given.IsSecret() {
		return
	}
	for _, part := range ch.kind.Names.Self {
		own := inputs[part.Var]
		switch {
		case part.Var == "" || part.Var == OwnID:
		case own.IsNull():
			inputs[part.Var] = value.String(at[part.Var])
		case !own.IsUnknown() && ch.kind.Names.Self.ShortID(part.Var, own.Text()) != at[part.Var]:
			ch.coercer.fail(ch.kind.Names.IDPath, "give the id alone", "%s is not in the %s %s", given, part.Var, own)
		}
	}
	ch.checked.Inputs = inputs.With(ch.kind.Names.IDPath, value.String(at[OwnID]))
}

// Child returns what the inputs say of where the object is.
func (ch *Checker) Child() Child {
	child := Child{Label: ch.request.URN.Label(), Template: ch.kind.Names.Self, Inputs: ch.checked.Inputs}
	if old := ch.request.Old; old != nil {
		name, _ := resname.Parse(old.Outputs["name"].Text())
		child.Old, child.OldNumber = old.Inputs, name.Project()
	}
	return child
}

// Inherit takes what the object's parents say of its place. Conflict is the error if they contradict its other inputs.
func (ch *Checker) Inherit(inherited Inherited, conflict error) {
	maps.Copy(ch.checked.Inputs, inherited.Inputs)
	ch.checked.Warnings = append(ch.checked.Warnings, inherited.Warnings...)
	ch.coercer.problems = append(ch.coercer.problems, conflict)
}

// checkPlace fills in and checks the arguments that say where the object is.
func (ch *Checker) checkPlace() {
	inputs, old := ch.checked.Inputs, ch.request.Old
	var explicit []value.Value
	for _, arg := range ch.kind.Shape.Args {
		path := value.Keys(arg.Name)
		if !ch.kind.Names.identifies(path) || path.Covers(ch.kind.Names.IDPath) {
			continue
		}
		switch {
		case SettingFor(arg.Name) == "":
		case !inputs[arg.Name].IsNull():
			explicit = append(explicit, value.String(arg.Name))
		case ch.kind.Names.Self.Has(arg.Name) || arg.Name == "project":
			fallback := ch.defaults.Choose(arg.Name)
			if fallback.IsNull() {
				ch.coercer.problems = append(ch.coercer.problems, missingSetting(arg.Name))
				continue
			}
			inputs[arg.Name] = fallback
		}
		ch.checkPlaceArgument(arg)
	}
	// An empty list overwrites the one on record.
	if explicit != nil || old != nil && !old.Private[privateExplicit].IsNull() {
		ch.checked.Private = value.Object{privateExplicit: value.List(explicit...)}
	}
}

func (ch *Checker) checkPlaceArgument(arg schema.Field) {
	inputs, old := ch.checked.Inputs, ch.request.Old
	path, v, inURL := value.Keys(arg.Name), inputs[arg.Name], ch.kind.Names.Self.Has(arg.Name)
	switch {
	case v.IsNull() && old != nil && old.Inputs[arg.Name].IsNull() && ch.kind.lostOnImport(path):
	case v.IsNull() && (inURL || arg.Flags.Has(schema.Required)):
		ch.coercer.fail(path, "set it", "it is required")
	case v.HasSecret() && slices.Contains(ch.kind.Rules.Qualifiers, arg.Name):
		ch.checkSegment(path, v, arg.Name)
	case inURL && !v.IsUnknown():
		inputs[arg.Name] = value.String(ch.kind.Names.Self.ShortID(arg.Name, v.Text())).SecretIf(v.IsSecret())
		ch.checkSegment(path, inputs[arg.Name], arg.Name)
	}
}

// checkSegment checks a value that becomes part of the object's name.
func (ch *Checker) checkSegment(path value.Path, v value.Value, variable string) {
	switch {
	case v.HasSecret():
		ch.coercer.fail(path, "give a value that is not secret",
			"it is secret, but is part of the resource's id, which is stored and shown in clear")
	case !resname.IsID(v.Text()):
		ch.coercer.fail(path, "give a name, or leave it unset", "%s cannot be part of a resource's name", v)
	case len(path) == 1:
		ch.coercer.match(path, v, ch.kind.patternsOf(path, variable)...)
	}
}

// patternsOf returns the stated rules for one variable of the name.
func (k *Kind) patternsOf(path value.Path, variable string) []string {
	patterns := []string{k.Rules.Field(path).Pattern, k.Shape.fieldAt(path).Type.Pattern}
	get := k.API.Methods[k.REST.Get]
	original := flatPath(get)
	for i, part := range resname.ParseTemplate(k.REST.SelfPath) {
		if part.Var == variable && i < len(original) {
			if param := get.PathParams.Find(original[i].Var); param != nil {
				patterns = append(patterns, param.Type.Pattern)
			}
		}
	}
	// A pattern with a slash describes the full name.
	return slices.DeleteFunc(patterns, func(p string) bool { return p == "" || strings.Contains(p, "/") })
}

func (ch *Checker) checkID() {
	old := ch.request.Old
	if ch.kind.REST.IDStyle == schema.IDOfParent {
		return
	}
	if ch.kind.Names.IDPath == nil {
		ch.checked.AutoNamed = true
		return
	}
	switch id := ch.checked.Inputs.At(ch.kind.Names.IDPath); {
	case id.IsUnknown():
	case !id.IsNull():
		ch.checkSegment(ch.kind.Names.IDPath, id, OwnID)
	case old != nil && old.AutoNamed && !old.Inputs.At(ch.kind.Names.IDPath).IsNull():
		ch.checked.Inputs, ch.checked.AutoNamed = ch.checked.Inputs.With(ch.kind.Names.IDPath, old.Inputs.At(ch.kind.Names.IDPath)), true
	case ch.request.Naming.Disabled:
		ch.coercer.fail(ch.kind.Names.IDPath, "set it", autoname.Forbidden)
	case ch.request.Naming.Pattern != "":
		name := value.String(ch.request.Naming.Name(ch.request.URN.Name(), ch.request.Suffix))
		ch.checkSegment(ch.kind.Names.IDPath, name, OwnID)
		ch.checked.Inputs, ch.checked.AutoNamed = ch.checked.Inputs.With(ch.kind.Names.IDPath, name), true
	default:
		patterns := ch.kind.patternsOf(ch.kind.Names.IDPath, OwnID)
		name := ch.kind.autoName(ch.request.URN.Name(), ch.request.Suffix, patterns)
		if name == "" || ch.kind.Shape.fieldAt(ch.kind.Names.IDPath).Type.Kind != schema.String {
			ch.coercer.fail(ch.kind.Names.IDPath, "set it", "no automatic name fits the API's rule %s", strings.Join(patterns, " and "))
		}
		ch.checked.Inputs, ch.checked.AutoNamed = ch.checked.Inputs.With(ch.kind.Names.IDPath, value.String(name)), true
	}
}

// autoName returns the longest automatic name that fits the patterns, or "".
func (k *Kind) autoName(logical, suffix string, patterns []string) string {
	if len(patterns) == 0 {
		patterns = []string{k.Rules.Conventions.NamePattern}
	}
	return autoname.Fitting(logical, suffix, maxAutoName, func(name string) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return !k.Shape.matches(pattern, name) })
	})
}

func (ch *Checker) checkRequestID() {
	given := ch.checked.Inputs[RequestID]
	if given.Kind() != value.KindString || ch.kind.Shape.InBody(RequestID) {
		return
	}
	if id, err := uuid.Parse(given.Text()); err != nil || id == uuid.Nil || len(given.Text()) != len(id.String()) {
		ch.coercer.fail(value.Keys(RequestID), "leave it unset, and Purlin sends a fresh one", "%s is not a valid non-zero UUID", brief(given))
	}
}

// checkListKeys refuses two elements that the service would take for one.
func (ch *Checker) checkListKeys() {
	for _, list := range ch.kind.Rules.Lists {
		seen := map[string]bool{}
		for i, element := range elements(ch.checked.Inputs.At(list.Path)) {
			_, key := members{ch.kind, Comparer{kind: ch.kind}, &list}.key(element)
			if seen[key.Text()] && key.Text() != "" {
				ch.coercer.fail(list.Path.Append(value.Index(i)), "change or remove one of the two", "an earlier element has the %s %s too",
					cmp.Or(list.Key, "value"), key)
			}
			seen[key.Text()] = true
		}
	}
}

// identify sets the id, the identity and the needs.
func (ch *Checker) identify() {
	checked, old := &ch.checked, ch.request.Old
	at := ch.kind.Names.AddressIn(checked.Inputs)
	checked.Needs = ch.kind.References.needs(at, checked.Inputs)
	if _, ok := ch.kind.Names.NameAt(at); ok {
		checked.ID, checked.Identity = ch.kind.Names.plannedID(at), ch.kind.Names.Identity(at)
	}
	if old != nil && old.ID != "" && checked.Identity != "" && checked.Identity == old.Identity {
		checked.ID = old.ID
	}
}
