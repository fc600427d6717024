package model

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/coerce"
	"github.com/purlin-iac/purlin/internal/value"
)

// Routes says by which method, if any, each change of a type is made.
type Routes struct {
	api   *schema.API
	rest  *schema.REST
	rules *quirks.Rules
	shape *Shape
	names *Names
}

const (
	noWay  way = iota
	noCall     // the argument only steers other calls
	byUpdate
	bySetter
	byElement // a call for each element of a list
	byPart    // likewise, at the end of a list or for a child
	byReplacing
)

// inPlace reports whether a call makes a change without taking anything away first. What the service
// fills in as it goes, such as the size of an attached disk, must never lead to anything harsher.
func (rs *Routes) inPlace(change value.Change) bool {
	r := rs.route(change)
	if r.way != byElement {
		return r.Calls()
	}
	list := rs.listAround(change.Path)
	return list.Patch != "" || len(change.Path) == len(list.Path)
}

// Sibling returns another method of the type's collection, or nil. A name with a dot says its own collection.
func (rs *Routes) Sibling(name string) *schema.Method {
	if m := rs.api.Methods[name]; m != nil && strings.Contains(name, ".") {
		return m
	}
	return rs.api.Methods[rs.rest.Collection+"."+name]
}

// way is how a change is made.
type way uint8

// Route is how one change is made.
type Route struct {
	way    way
	setter *quirks.Setter
}

// Calls reports whether the change is made in place, by a call.
func (r Route) Calls() bool { return r.way != noWay && r.way != noCall && r.way != byReplacing }

// Updater is a type's general update method and its dialect.
type Updater struct {
	*schema.Method
	wrapper string        // the field of the request that holds the resource, if any
	fields  schema.Fields // what it can carry
	mask    *schema.Field // the parameter or request field that takes a mask, if any
	whole   bool          // what it leaves out is reset
}

// Updater returns the general update, or nil if there is none.
func (rs *Routes) Updater() *Updater {
	dialect := rs.rules.Update
	name := cmp.Or(rs.rest.Patch, rs.rest.Put)
	if dialect.Verb == http.MethodPut {
		name = cmp.Or(rs.rest.Put, name)
	}
	m := rs.api.Methods[name]
	if m == nil || dialect.Verb == "none" {
		return nil
	}
	u := &Updater{Method: m, fields: rs.shape.Fields(m.Request)}
	maskPlaces := m.Query
	if m.Request != rs.shape.Object {
		maskPlaces = slices.Concat(m.Query, u.fields)
		if i := slices.IndexFunc(u.fields, func(f schema.Field) bool { return f.Type.Ref == rs.shape.Object }); i >= 0 {
			u.wrapper, u.fields = u.fields[i].Name, rs.shape.Outputs
		}
	}
	u.mask = rs.maskAmong(maskPlaces, dialect.Mask)
	u.whole = dialect.Whole || u.mask == nil && m.Verb != http.MethodPatch
	return u
}

// route says how to make a change. Nothing is replaced for want of knowing better,
// unless the type has no update at all.
// Route is how one change is made.
func (rs *Routes) route(change value.Change) Route {
	path := change.Path
	field := rs.rules.Field(path)
	part, isPart := partRoute(rs, change)
	switch {
	case rs.mustReplace(change), field.Shrink == "replace" && falls(field, change):
		return Route{way: byReplacing}
	case isCreateOnly(rs.rules, path), field.Shrink == "refuse" && falls(field, change):
		return Route{way: noWay}
	case unrecorded(rs.api, rs.rules, path) != "":
		return Route{way: noWay}
	case isPart:
		return Route{way: part}
	case innerSetter(rs.rules, path) != nil:
		return Route{way: bySetter, setter: innerSetter(rs.rules, path)}
	case rs.listAround(path) != nil:
		return Route{way: byElement}
	}
	for i, setter := range rs.rules.Setters {
		if !touches(setPaths(setter), change) || !rs.offers(setter) {
			continue
		}
		if slices.Contains(rs.shape.fieldAt(path).Type.Enum, change.New.Text()) && rs.methodFor(&setter, change.New) == "" {
			return Route{way: noWay}
		}
		return Route{way: bySetter, setter: &rs.rules.Setters[i]}
	}
	return Route{way: rs.generalWay(change)}
}

// touches reports whether a change lies in one of the paths. An unknown may turn out to differ anywhere inside.
func touches(paths quirks.Paths, change value.Change) bool {
	if change.New.IsUnknown() {
		return paths.Overlap(change.Path)
	}
	return paths.Cover(change.Path)
}

// mustReplace reports whether a change is to the object's name, or to a field that a rule says replaces.
func (rs *Routes) mustReplace(change value.Change) bool {
	if change.New.IsUnknown() && change.Path.Covers(rs.names.IDPath) {
		return true
	}
	ruled := touches(rs.rules.Replace, change) && !rs.rules.Exempts(rs.rules.Replace, change.Path)
	return rs.names.identifies(change.Path) || ruled || rs.replacesInside(change)
}

// generalWay is the way of a change that no rule singles out.
func (rs *Routes) generalWay(change value.Change) way {
	path, u := change.Path, rs.Updater()
	switch {
	case rs.stages(path) && u != nil:
		return byUpdate
	case rs.steers(path.Top()):
		return noCall
	case u == nil || rs.immutable(path) || rs.changesImmutable(change):
		return byReplacing
	case !rs.shape.InBody(path.Top()) || noInput(u.fields.Find(path.Top())):
		return noWay
	case rs.rules.Update.Paths == nil || touches(rs.rules.Update.Paths, change):
		return byUpdate
	}
	return noWay
}

// replacesInside reports whether a list that changes as a whole differs where a rule says replace.
func (rs *Routes) replacesInside(change value.Change) bool {
	return rs.listAround(change.Path) == nil && slices.ContainsFunc(rs.rules.Replace, func(pattern value.Path) bool {
		if len(pattern) <= len(change.Path) || !change.Path.Covers(pattern) {
			return false
		}
		rest := pattern[len(change.Path):]
		return slices.ContainsFunc(slices.Concat(change.Old.Expand(rest), change.New.Expand(rest)), func(at value.Path) bool {
			return !value.Equal(change.Old.At(at), change.New.At(at)) && !rs.rules.Exempts(rs.rules.Replace, change.Path.Append(at...))
		})
	})
}

func (rs *Routes) immutable(path value.Path) bool {
	return rs.shape.fieldAt(path).Flags.Has(schema.Immutable) && !rs.rules.Mutable.Cover(path)
}

// changesImmutable reports whether an unknown structure stands where the old one sets an immutable field.
func (rs *Routes) changesImmutable(change value.Change) bool {
	found := false
	if change.New.IsUnknown() {
		change.Old.Transform(func(at value.Path, v value.Value) (value.Value, bool) {
			found = found || rs.immutable(change.Path.Append(at...))
			return v, found
		})
	}
	return found
}

// stages reports whether path is the argument that holds changes back.
func (rs *Routes) stages(path value.Path) bool {
	return rs.rules.Staging != nil && path.Top() == rs.rules.Staging.Argument
}

// Staged reports whether inputs are stored by the service without taking effect.
func (rs *Routes) Staged(inputs value.Object) bool {
	return rs.rules.Staging != nil && inputs[rs.rules.Staging.Argument].Bool()
}

// steers reports whether an argument is a parameter of later calls, like deletePolicy.
func (rs *Routes) steers(arg string) bool {
	return !rs.shape.InBody(arg) && slices.ContainsFunc([]string{rs.rest.Patch, rs.rest.Put, rs.rest.Delete}, func(name string) bool {
		m := rs.api.Methods[name]
		return m != nil && m.Query.Find(rs.names.wireName(arg)) != nil
	})
}

// splits reports whether some rule tells the parts of an object at path apart.
func (rs *Routes) splits(path value.Path, object value.Value) bool {
	if rule := mapAround(rs, path); rule != nil && len(path) > len(rule.Path) {
		return false // an entry comes and goes whole
	}
	paths := slices.Concat(rs.rules.Replace, rs.rules.CreateOnly, rs.rules.Mutable, rs.rules.Update.Paths, quirks.Paths{rs.names.IDPath})
	paths = append(paths, rs.rules.Update.Deep...)
	for _, setter := range rs.rules.Setters {
		paths = append(paths, setPaths(setter)...)
	}
	for _, list := range rs.rules.Lists {
		paths = append(paths, list.Path)
	}
	for _, field := range rs.rules.Fields {
		if field.Shrink != "" {
			paths = append(paths, field.Path)
		}
	}
	if slices.ContainsFunc(paths, func(p value.Path) bool { return len(p) > len(path) && path.Covers(p) }) {
		return true
	}
	// Entries that others have added to a map are not ours to remove.
	if rs.shape.fieldAt(path).Type.Kind == schema.Map {
		return true
	}
	return !rs.immutable(path) && rs.setsImmutable(path, object)
}

// setsImmutable reports whether a value at path sets an immutable field, at any depth of structures.
func (rs *Routes) setsImmutable(path value.Path, v value.Value) bool {
	for key, inner := range v.Fields() {
		if at := path.Append(value.Key(key)); rs.immutable(at) || rs.setsImmutable(at, inner) {
			return true
		}
	}
	return false
}

// Deleter returns the method that deletes, or nil if the object can only be forgotten.
func (rs *Routes) Deleter() *schema.Method {
	if rs.rules.Forget {
		return nil
	}
	return rs.api.Methods[rs.rest.Delete]
}

// Effect says what a plan does about a change of the input at path.
func (rs *Routes) Effect(path value.Path) provider.Effect {
	switch r := rs.route(value.Change{Path: path, Old: value.String("before"), New: value.String("after")}); {
	case path.Top() == RequestID && !rs.shape.InBody(RequestID):
		return provider.Ignored
	case r.way == noCall:
		return provider.StoredOnly
	case r.way == byReplacing:
		return provider.Replaces
	case r.way == noWay:
		return provider.Refused
	case r.setter != nil && r.setter.Method != "":
		return provider.Updates + provider.Effect(" through "+r.setter.Method)
	}
	return provider.Updates
}

// listAround returns the rule of the list that path is or lies in, or nil.
func (rs *Routes) listAround(path value.Path) *quirks.List {
	for i, list := range rs.rules.Lists {
		if list.Path.Covers(path) && rs.Sibling(list.Add) != nil && rs.Sibling(list.Remove) != nil {
			return &rs.rules.Lists[i]
		}
	}
	return nil
}

// maskAmong returns the field that takes a mask: the named one, or else the conventional one.
func (rs *Routes) maskAmong(fields schema.Fields, named string) *schema.Field {
	if named != "" {
		return fields.Find(named)
	}
	for _, name := range rs.rules.Conventions.MaskFields {
		if f := fields.Find(name); f != nil {
			return f
		}
	}
	for i, f := range fields {
		if f.Type.Format == "google-fieldmask" && f.Name != "readMask" {
			return &fields[i]
		}
	}
	return nil
}

// cannotBeDefault reports whether a value that is not the known default is certainly none.
func (rs *Routes) cannotBeDefault(path value.Path) bool {
	isEchoedText := rs.shape.fieldAt(path).Type.Kind == schema.String && rs.rules.Echoed.Cover(path)
	if isEchoedText || rs.rules.Field(path).Assumed != "" {
		return true
	}
	return !inList(path) && (rs.shape.inEntry(path) || rs.listAround(path) != nil)
}

// stays reports whether a field that an edit unsets is left as it is. A setter has no way to unset a number.
func (rs *Routes) stays(e Edit) bool {
	if rs.rules.Sticky.Cover(e.Path) {
		return true
	}
	return e.Route.way == bySetter && rs.shape.fieldAt(e.Path).Type.Kind == schema.Int && rs.rules.Field(e.Path).Assumed == ""
}

// canRepeat reports whether the service would take an edit that is already made.
func (rs *Routes) canRepeat(e Edit) bool {
	switch {
	case !e.Route.Calls():
		return false
	case e.Route.way == bySetter && rs.rules.Field(e.Path).ShownAs != nil: // the object may be past the value
		return false
	case e.Route.way == bySetter && rs.rules.Field(e.Path).Shrink != "": // such a method only grows
		return false
	case e.New.IsNull():
		return !rs.rules.Sticky.Cover(e.Path) && !rs.rules.Projects.Cover(e.Path)
	}
	return true
}

// offers reports whether this version of the API has a setter's methods.
func (rs *Routes) offers(setter quirks.Setter) bool {
	names := append(slices.Collect(maps.Values(setter.Methods)), setter.Method)
	return !slices.ContainsFunc(names, func(name string) bool { return name != "" && rs.Sibling(name) == nil })
}

// methodFor returns the name of the method that sets a value, or "" if none does.
func (rs *Routes) methodFor(setter *quirks.Setter, v value.Value) string {
	return cmp.Or(setter.Method, setter.Methods[rs.orAssumed(setter.Sets[0].Path, v).Text()])
}

// orAssumed returns v or, if it is unset, what a setter must send to unset it.
func (rs *Routes) orAssumed(path value.Path, v value.Value) value.Value {
	assumed, t := rs.rules.Field(path).Assumed, rs.shape.fieldAt(path).Type
	switch {
	case !v.IsNull():
	case t.Kind == schema.Bool:
		return value.Bool(assumed == "true")
	case assumed != "":
		v, _ = coerce.ProtoJSON(value.String(assumed), t)
	}
	return v
}

// isCreateOnly reports whether a rule says that no call changes the input at path.
func isCreateOnly(rules *quirks.Rules, path value.Path) bool {
	return rules.CreateOnly.Cover(path) && !rules.Exempts(rules.CreateOnly, path)
}
