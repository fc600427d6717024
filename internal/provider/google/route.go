package google

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/purlin-iac/purlin/internal/provider/google/quirks"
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
	byReplacing
)

type route struct {
	way    way
	setter *quirks.Setter
}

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

func maskAmong(fields schema.Fields, named string) *schema.Field {
	if named != "" {
		return fields.Find(named)
	}
	if f := cmp.Or(fields.Find("updateMask"), fields.Find("fieldMask")); f != nil {
		return f
	}
	for i, f := range fields {
		if f.Type.Format == "google-fieldmask" && f.Name != "readMask" {
			return &fields[i]
		}
	}
	return nil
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
	if k.identifies(path) || among(k.rules.Replace, path) || change.New.IsUnknown() && path.Covers(k.idPath) {
		return route{way: byReplacing}
	}
	for i, setter := range k.rules.Setters {
		if k.sibling(setter.Method) != nil && among(setPaths(setter), path) {
			return route{bySetter, &k.rules.Setters[i]}
		}
	}
	switch {
	case k.stages(path) && u != nil:
		return route{way: byUpdate}
	case k.steers(path.Top()):
		return route{way: noCall}
	case u == nil || k.fieldAt(path).Flags.Has(schema.Immutable) || k.changesImmutable(change):
		return route{way: byReplacing}
	case k.inBody(path.Top()) && u.fields.Find(path.Top()) != nil && (k.rules.Update.Paths == nil || among(k.rules.Update.Paths, path)):
		return route{way: byUpdate}
	}
	return route{}
}

// changesImmutable reports whether an unknown structure stands where the old one sets an immutable field.
func (k *kind) changesImmutable(change value.Change) bool {
	found := false
	if change.New.IsUnknown() {
		change.Old.Transform(func(at value.Path, v value.Value) (value.Value, bool) {
			found = found || k.fieldAt(change.Path.Append(at...)).Flags.Has(schema.Immutable)
			return v, found
		})
	}
	return found
}

func setPaths(setter quirks.Setter) quirks.Paths {
	var paths quirks.Paths
	for _, set := range setter.Sets {
		paths = append(paths, set.Path)
	}
	return paths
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
	paths := slices.Concat(k.rules.Replace, k.rules.Update.Paths, quirks.Paths{k.idPath})
	for _, setter := range k.rules.Setters {
		paths = append(paths, setPaths(setter)...)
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
		return k.fieldAt(inner).Flags.Has(schema.Immutable) && !k.fieldAt(path).Flags.Has(schema.Immutable)
	})
}

// step is one call of an update.
type step struct {
	name   string // the same in a later run, for recovery
	setter *quirks.Setter
	edits  []edit
}

// steps groups edits into calls: the general update, then the removals that must
// go apart from additions, then each setter.
func (k *kind) steps(edits []edit) []step {
	general, removals := step{name: "update"}, step{name: "removals"}
	apart := k.rules.Update.RemoveApart
	adds := slices.ContainsFunc(edits, func(e edit) bool { return apart.Cover(e.Path) && !e.New.IsNull() })
	for _, e := range edits {
		switch {
		case e.route.way != byUpdate:
		case adds && apart.Cover(e.Path) && e.New.IsNull():
			removals.edits = append(removals.edits, e)
		default:
			general.edits = append(general.edits, e)
		}
	}
	steps := []step{general, removals}
	for i := range k.rules.Setters {
		s := step{name: k.rules.Setters[i].Method, setter: &k.rules.Setters[i]}
		for _, e := range edits {
			if e.route.setter == s.setter {
				s.edits = append(s.edits, e)
			}
		}
		steps = append(steps, s)
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.edits == nil })
}
