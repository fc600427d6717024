package google

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// rfc1035 is the rule for an automatic name where the API states none.
const rfc1035 = `[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?`

// checker works out one resource's checked inputs.
type checker struct {
	coercer
	request  provider.CheckRequest
	settings value.Object
	given    value.Object // the settings that do not come from the environment
	// defaults are those for a new object, by argument.
	defaults value.Object
	// kept holds the arguments that an earlier default gave, and the present one would not.
	kept    value.Object
	checked provider.Checked
}

// Check implements provider.Provider.
func (c *cloud) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	k, err := c.kind(req.URN.Type())
	if err != nil {
		return provider.Checked{}, err
	}
	ch := checker{coercer: coercer{kind: k, old: req.Old}, request: req, settings: c.settings, given: c.given}
	ch.checked.Inputs = ch.structure(nil, req.Inputs.Value(), k.args, k.outputs)
	if ch.nameAsID() || k.rest.IDStyle == schema.IDInFullName || k.rest.IDStyle == schema.IDInPath {
		ch.splitFullName()
	}
	ch.inherit(ctx, Host{c})
	ch.checkPlace()
	ch.checkID()
	ch.checkRequestID()
	ch.checkListKeys()
	if err := ch.err(); err != nil {
		return provider.Checked{}, err
	}
	ch.identify()
	c.noteChecked(k, ch.checked.Object, ch.kept)
	ch.checked.Warnings = append(ch.checked.Warnings, k.strays...)
	if k.rules.Warning != "" {
		ch.checked.Warnings = append(ch.checked.Warnings, k.rules.Warning)
	}
	if k.deleter() == nil && req.Old == nil {
		ch.checked.Warnings = append(ch.checked.Warnings, k.forgetting())
	}
	return ch.checked, nil
}

// nameAsID honours a name that the service would ignore, because it takes the id from
// an argument of its own, such as topicId. It reports whether the name became that id.
func (ch *checker) nameAsID() bool {
	inputs := ch.checked.Inputs
	name, id := inputs["name"], inputs.At(ch.idPath)
	switch {
	case !ch.rest.NameStandsForID() || name.IsNull():
	case id.IsNull():
		delete(inputs, "name")
		ch.checked.Inputs = inputs.With(ch.idPath, name)
		return true
	case !id.IsUnknown() && !name.IsUnknown() && !strings.HasSuffix("/"+name.Text(), "/"+id.Text()):
		ch.checked.Warnings = append(ch.checked.Warnings, fmt.Sprintf("%s is named by its %s, %s, so its name, %s, has no effect", ch.request.URN.Label(), ch.idPath, id, name))
	}
	return false
}

// splitFullName takes an id that was given with its parents apart.
func (ch *checker) splitFullName() {
	inputs := ch.checked.Inputs
	given := inputs.At(ch.idPath)
	at, ok := ch.parse(given.Text())
	if !ok || given.IsSecret() {
		return
	}
	for _, part := range ch.self {
		own := inputs[part.Var]
		switch {
		case part.Var == "" || part.Var == ownID:
		case own.IsNull():
			inputs[part.Var] = value.String(at[part.Var])
		case !own.IsUnknown() && ch.self.ShortID(part.Var, own.Text()) != at[part.Var]:
			ch.fail(ch.idPath, "give the id alone", "%s is not in the %s %s", given, part.Var, own)
		}
	}
	ch.checked.Inputs = inputs.With(ch.idPath, value.String(at[ownID]))
}

// inherit takes what the object's parents say of its place.
func (ch *checker) inherit(ctx context.Context, host Host) {
	child := Child{Label: ch.request.URN.Label(), Template: ch.self, Inputs: ch.checked.Inputs}
	if old := ch.old; old != nil {
		name, _ := resname.Parse(old.Outputs["name"].Text())
		child.Old, child.OldNumber = old.Inputs, name.Project()
	}
	inherited, err := host.Inherit(ctx, child)
	maps.Copy(ch.checked.Inputs, inherited.Inputs)
	ch.checked.Warnings = append(ch.checked.Warnings, inherited.Warnings...)
	if err != nil {
		ch.problems = append(ch.problems, err)
	}
	ch.defaults = host.DefaultsFor(ch.service, child)
}

// checkPlace fills in and checks the arguments that say where the object is.
func (ch *checker) checkPlace() {
	inputs := ch.checked.Inputs
	var explicit []value.Value
	for _, arg := range ch.args {
		path := value.Keys(arg.Name)
		if !ch.identifies(path) || path.Covers(ch.idPath) {
			continue
		}
		inURL := ch.self.Has(arg.Name)
		if settingFor(arg.Name) != "" && !inputs[arg.Name].IsNull() {
			explicit = append(explicit, value.String(arg.Name))
		} else if settingFor(arg.Name) != "" && (inURL || arg.Name == "project") {
			if fallback := ch.defaultFor(arg.Name); !fallback.IsNull() {
				inputs[arg.Name] = fallback
			} else {
				ch.problems = append(ch.problems, missingSetting(arg.Name))
				continue
			}
		}
		switch v := inputs[arg.Name]; {
		case v.IsNull() && ch.old != nil && ch.old.Inputs[arg.Name].IsNull() && ch.lostOnImport(path):
		case v.IsNull() && (inURL || arg.Flags.Has(schema.Required)):
			ch.fail(path, "set it", "it is required")
		case v.HasSecret() && slices.Contains(ch.rules.Qualifiers, arg.Name):
			ch.checkSegment(path, v, arg.Name)
		case inURL && !v.IsUnknown():
			inputs[arg.Name] = value.String(ch.self.ShortID(arg.Name, v.Text())).SecretIf(v.IsSecret())
			ch.checkSegment(path, inputs[arg.Name], arg.Name)
		}
	}
	// An empty list overwrites the one on record.
	if explicit != nil || ch.old != nil && !ch.old.Private[privateExplicit].IsNull() {
		ch.checked.Private = value.Object{privateExplicit: value.List(explicit...)}
	}
}

// defaultFor leaves an existing object where an earlier default put it, so that a
// changed default replaces nothing. One that has just stopped naming its place goes to
// the stack's default, but never to the environment's.
func (ch *checker) defaultFor(arg string) value.Value {
	configured, old := ch.settings[settingFor(arg)], ch.request.Old
	if old == nil || old.Inputs[arg].IsNull() {
		return ch.newDefault(arg)
	}
	wasExplicit := slices.ContainsFunc(old.Private[privateExplicit].Items(), func(v value.Value) bool { return v.Text() == arg })
	if wasExplicit && !ch.given[settingFor(arg)].IsZero() {
		return ch.newDefault(arg)
	}
	NoteDefault(&ch.checked, arg, old.Inputs[arg])
	if kept := old.Inputs[arg]; !configured.IsZero() && !configured.IsUnknown() && configured.Text() != kept.Text() {
		ch.kept = ch.kept.With(value.Keys(arg), kept)
		ch.checked.Warnings = append(ch.checked.Warnings, fmt.Sprintf(
			"the default %s is now %s, but existing resources stay in %s until they are replaced; set %s on a resource to decide", arg, configured, kept, arg))
	}
	return old.Inputs[arg]
}

// newDefault returns the default for an object that has no place to keep.
func (ch *checker) newDefault(arg string) value.Value {
	configured, fallback := ch.settings[settingFor(arg)], ch.defaults[arg]
	if fallback.IsNull() {
		return configured
	}
	if fallback.Text() != configured.Text() { // it follows its parent, and its own children follow it
		ch.kept = ch.kept.With(value.Keys(arg), fallback)
	}
	return fallback
}

// checkSegment checks a value that becomes part of the object's name.
func (ch *checker) checkSegment(path value.Path, v value.Value, variable string) {
	switch {
	case v.HasSecret():
		ch.fail(path, "give a value that is not secret", "it is secret, but is part of the resource's id, which is stored and shown in clear")
	case !resname.IsID(v.Text()):
		ch.fail(path, "give a name, or leave it unset", "%s cannot be part of a resource's name", v)
	case len(path) == 1:
		ch.match(path, v, ch.patternsOf(path, variable)...)
	}
}

// patternsOf returns the stated rules for one variable of the name.
func (k *kind) patternsOf(path value.Path, variable string) []string {
	patterns := []string{k.rules.Field(path).Pattern, k.fieldAt(path).Type.Pattern}
	get := k.api.Methods[k.rest.Get]
	original := flatPath(get)
	for i, part := range resname.ParseTemplate(k.rest.SelfPath) {
		if part.Var == variable && i < len(original) {
			if param := get.PathParams.Find(original[i].Var); param != nil {
				patterns = append(patterns, param.Type.Pattern)
			}
		}
	}
	// A pattern with a slash describes the full name.
	return slices.DeleteFunc(patterns, func(p string) bool { return p == "" || strings.Contains(p, "/") })
}

func (ch *checker) checkID() {
	old := ch.request.Old
	if ch.idPath == nil {
		ch.checked.AutoNamed = true
		return
	}
	switch id := ch.checked.Inputs.At(ch.idPath); {
	case id.IsUnknown():
	case !id.IsNull():
		ch.checkSegment(ch.idPath, id, ownID)
	case old != nil && old.AutoNamed && !old.Inputs.At(ch.idPath).IsNull():
		ch.checked.Inputs, ch.checked.AutoNamed = ch.checked.Inputs.With(ch.idPath, old.Inputs.At(ch.idPath)), true
	default:
		patterns := ch.patternsOf(ch.idPath, ownID)
		name := ch.autoName(ch.request.URN.Name(), ch.request.Suffix, patterns)
		if name == "" || ch.fieldAt(ch.idPath).Type.Kind != schema.String {
			ch.fail(ch.idPath, "set it", "no automatic name fits the API's rule %s", strings.Join(patterns, " and "))
		}
		ch.checked.Inputs, ch.checked.AutoNamed = ch.checked.Inputs.With(ch.idPath, value.String(name)), true
	}
}

// autoName returns the longest cleaned form of the logical name that fits the patterns with its suffix.
func (k *kind) autoName(logical, suffix string, patterns []string) string {
	if len(patterns) == 0 {
		patterns = []string{rfc1035}
	}
	words := strings.FieldsFunc(strings.ToLower(logical), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if len(words) == 0 || words[0][0] <= '9' {
		words = slices.Insert(words, 0, "r")
	}
	for _, separator := range []string{"-", "_", ""} {
		stem := strings.Join(words, separator)
		for length := min(len(stem), 63-len(separator)-len(suffix)); length > 0; length-- {
			name := strings.TrimRight(stem[:length], separator) + separator + suffix
			if !slices.ContainsFunc(patterns, func(pattern string) bool { return !k.matches(pattern, name) }) {
				return name
			}
		}
	}
	return ""
}

func (ch *checker) checkRequestID() {
	given := ch.checked.Inputs[requestID]
	if given.Kind() != value.KindString || ch.inBody(requestID) {
		return
	}
	if id, err := uuid.Parse(given.Text()); err != nil || id == uuid.Nil || len(given.Text()) != len(id.String()) {
		ch.fail(value.Keys(requestID), "leave it unset, and Purlin sends a fresh one", "%s is not a valid non-zero UUID", brief(given))
	}
}

// checkListKeys refuses two elements that the service would take for one.
func (ch *checker) checkListKeys() {
	for _, list := range ch.rules.Lists {
		seen := map[string]bool{}
		for i, element := range elements(ch.checked.Inputs.At(list.Path)) {
			_, key := members{comparer{kind: ch.kind}, &list}.key(element)
			if seen[key.Text()] && key.Text() != "" {
				ch.fail(list.Path.Append(value.Index(i)), "change or remove one of the two", "an earlier element has the %s %s too", cmp.Or(list.Key, "value"), key)
			}
			seen[key.Text()] = true
		}
	}
}

// identify sets the id, the identity and the needs.
func (ch *checker) identify() {
	checked, old := &ch.checked, ch.request.Old
	at := ch.addressIn(checked.Inputs)
	checked.Needs = ch.needs(at, checked.Inputs)
	if _, ok := ch.nameAt(at); ok {
		checked.ID, checked.Identity = ch.plannedID(at), ch.identity(at)
	}
	if old != nil && old.ID != "" && checked.Identity != "" && checked.Identity == old.Identity {
		checked.ID = old.ID
	}
}
