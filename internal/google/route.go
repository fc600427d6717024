package google

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// way is how a change is made.
type way uint8

const (
	noWay  way = iota
	noCall     // the argument only steers other calls
	byUpdate
	bySetter
	byElement // a call for each element of a list
	byReplacing
)

type route struct {
	way    way
	setter *quirks.Setter
}

// calls reports whether the change is made in place, by a call.
func (r route) calls() bool { return r.way == byUpdate || r.way == bySetter || r.way == byElement }

// updater is a type's general update method and its dialect.
type updater struct {
	*schema.Method
	wrapper string        // the field of the request that holds the resource, if any
	fields  schema.Fields // what it can carry
	mask    *schema.Field // the parameter or request field that takes a mask, if any
	whole   bool          // what it leaves out is reset
}

// updater returns the general update, or nil if there is none.
func (k *kind) updater() *updater {
	dialect := k.rules.Update
	name := cmp.Or(k.rest.Patch, k.rest.Put)
	if dialect.Verb == http.MethodPut {
		name = cmp.Or(k.rest.Put, name)
	}
	m := k.api.Methods[name]
	if m == nil || dialect.Verb == "none" {
		return nil
	}
	u := &updater{Method: m, fields: k.fields(m.Request)}
	maskPlaces := m.Query
	if m.Request != k.object {
		maskPlaces = slices.Concat(m.Query, u.fields)
		if i := slices.IndexFunc(u.fields, func(f schema.Field) bool { return f.Type.Ref == k.object }); i >= 0 {
			u.wrapper, u.fields = u.fields[i].Name, k.outputs
		}
	}
	u.mask = maskAmong(maskPlaces, dialect.Mask)
	u.whole = dialect.Whole || u.mask == nil && m.Verb != http.MethodPatch
	return u
}

// route says how to make a change. Nothing is replaced for want of knowing better,
// unless the type has no update at all.
func (k *kind) route(change value.Change) route {
	path, u := change.Path, k.updater()
	// An unknown may turn out to differ anywhere inside.
	among := quirks.Paths.Cover
	if change.New.IsUnknown() {
		among = quirks.Paths.Overlap
	}
	if k.identifies(path) || among(k.rules.Replace, path) || change.New.IsUnknown() && path.Covers(k.idPath) || k.replacesInside(change) {
		return route{way: byReplacing}
	}
	if shrink := k.rules.Field(path).Shrink; shrink == "replace" && shrinks(change) {
		return route{way: byReplacing}
	} else if shrink == "refuse" && shrinks(change) || k.rules.CreateOnly.Cover(path) {
		return route{}
	}
	if k.listAround(path) != nil {
		return route{way: byElement}
	}
	for i, setter := range k.rules.Setters {
		if among(setPaths(setter), path) && k.offers(setter) {
			if slices.Contains(k.fieldAt(path).Type.Enum, change.New.Text()) && k.methodFor(&setter, change.New) == "" {
				return route{}
			}
			return route{bySetter, &k.rules.Setters[i]}
		}
	}
	switch {
	case k.stages(path) && u != nil:
		return route{way: byUpdate}
	case k.steers(path.Top()):
		return route{way: noCall}
	case u == nil || k.immutable(path) || k.changesImmutable(change):
		return route{way: byReplacing}
	case k.inBody(path.Top()) && !noInput(u.fields.Find(path.Top())) && (k.rules.Update.Paths == nil || among(k.rules.Update.Paths, path)):
		return route{way: byUpdate}
	}
	return route{}
}

// replacesInside reports whether a list that changes as a whole differs where a rule says replace.
func (k *kind) replacesInside(change value.Change) bool {
	return k.listAround(change.Path) == nil && slices.ContainsFunc(k.rules.Replace, func(pattern value.Path) bool {
		if len(pattern) <= len(change.Path) || !change.Path.Covers(pattern) {
			return false
		}
		rest := pattern[len(change.Path):]
		return slices.ContainsFunc(slices.Concat(change.Old.Expand(rest), change.New.Expand(rest)), func(at value.Path) bool {
			return !value.Equal(change.Old.At(at), change.New.At(at))
		})
	})
}

func (k *kind) immutable(path value.Path) bool {
	return k.fieldAt(path).Flags.Has(schema.Immutable) && !k.rules.Mutable.Cover(path)
}

// changesImmutable reports whether an unknown structure stands where the old one sets an immutable field.
func (k *kind) changesImmutable(change value.Change) bool {
	found := false
	if change.New.IsUnknown() {
		change.Old.Transform(func(at value.Path, v value.Value) (value.Value, bool) {
			found = found || k.immutable(change.Path.Append(at...))
			return v, found
		})
	}
	return found
}

// stages reports whether path is the argument that holds changes back.
func (k *kind) stages(path value.Path) bool {
	return k.rules.Staging != nil && path.Top() == k.rules.Staging.Argument
}

// staged reports whether inputs are stored by the service without taking effect.
func (k *kind) staged(inputs value.Object) bool {
	return k.rules.Staging != nil && inputs[k.rules.Staging.Argument].Bool()
}

// steers reports whether an argument is a parameter of later calls, like deletePolicy.
func (k *kind) steers(arg string) bool {
	return !k.inBody(arg) && slices.ContainsFunc([]string{k.rest.Patch, k.rest.Put, k.rest.Delete}, func(name string) bool {
		m := k.api.Methods[name]
		return m != nil && m.Query.Find(k.wireName(arg)) != nil
	})
}

// splits reports whether some rule tells the parts of an object at path apart.
func (k *kind) splits(path value.Path, object value.Value) bool {
	paths := slices.Concat(k.rules.Replace, k.rules.CreateOnly, k.rules.Mutable, k.rules.Update.Paths, quirks.Paths{k.idPath})
	for _, setter := range k.rules.Setters {
		paths = append(paths, setPaths(setter)...)
	}
	for _, list := range k.rules.Lists {
		paths = append(paths, list.Path)
	}
	if slices.ContainsFunc(paths, func(p value.Path) bool { return len(p) > len(path) && path.Covers(p) }) {
		return true
	}
	// Entries that others have added to a map are not ours to remove.
	if k.fieldAt(path).Type.Kind == schema.Map {
		return true
	}
	return slices.ContainsFunc(object.Fields().Keys(), func(key string) bool {
		inner := path.Append(value.Key(key))
		return k.immutable(inner) && !k.immutable(path)
	})
}
