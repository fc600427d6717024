package recording

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

const ownID = "$id"

func dotted(path string) value.Path { return value.Keys(strings.Split(path, ".")...) }

func (s *subject) idPath() value.Path { return dotted(s.resource.REST.IDArg) }

// argument returns the argument that the API calls wire, or nil.
func (s *subject) argument(wire string) *schema.Field {
	for arg, renamed := range s.resource.REST.Renamed {
		if renamed == wire {
			return s.resource.Args.Find(arg)
		}
	}
	return s.resource.Args.Find(wire)
}

// createInputs returns what a program would declare to make the recorded create.
func (s *subject) createInputs() value.Object {
	rest, e := s.resource.REST, s.log[s.created]
	body := s.writable(e.body, s.method(rest.Create).Request).Fields().Clone()
	inputs := value.Object{}
	if rest.Wrapper != "" {
		inputs = body[rest.Wrapper].Fields().Clone()
		delete(body, rest.Wrapper)
	}
	maps.Copy(inputs, body)
	for name, values := range e.query {
		if arg := s.argument(name); arg != nil && !isClientParameter(name, values[0]) {
			inputs[arg.Name] = s.parameter(values, arg)
		}
	}
	for name, text := range s.place {
		if name == ownID {
			inputs = inputs.With(s.idPath(), value.String(text))
		} else {
			inputs[name] = value.String(text)
		}
	}
	maps.DeleteFunc(inputs, func(name string, _ value.Value) bool {
		return s.resource.Args.Find(name) == nil && (s.fields(s.resource.Object).Find(name) != nil || s.isAddress(value.Keys(name)))
	})
	return inputs
}

func (s *subject) parameter(texts []string, arg *schema.Field) value.Value {
	if arg.Type.Elem == nil {
		v := value.String(texts[0])
		if n, ok := v.Int(); ok && arg.Type.Enum != nil {
			v = value.Int(n)
		}
		return s.respell(v, arg)
	}
	var items []value.Value
	for _, text := range texts {
		items = append(items, value.String(text))
	}
	return value.List(items...)
}

// isAddress reports whether a field only repeats which resource is meant.
func (s *subject) isAddress(path value.Path) bool {
	rest, top := s.resource.REST, path.Top()
	isName := top == "name" && (rest.IDField == "name" || rest.IDField == "")
	isPlace := top == "parent" || s.place[top] != "" || s.place[strings.TrimSuffix(top, "Id")] != ""
	return isName || isPlace || s.idPath().Covers(path)
}

// resourceIn returns the resource that a general update carries, and false if it carries another form.
func (s *subject) resourceIn(method string, body value.Value) (value.Value, bool) {
	request, object := s.method(method).Request, s.resource.Object
	if !s.isGeneral(method) || request == object {
		return s.writable(body, object), s.isGeneral(method)
	}
	for _, f := range s.fields(request) {
		if f.Type.Ref == object {
			return s.writable(body, request).Get(f.Name), true
		}
	}
	return value.Value{}, false
}

// revision is how one round of writes changes the inputs.
type revision struct {
	*subject
	old, inputs   value.Object
	before, after value.Value
	changed       []value.Path
}

// revise works out what a program would change to cause a round: what its writes
// ask for, as far as that is no echo of the read before them.
func (s *subject) revise(inputs value.Object, before value.Value, r *round) *revision {
	object := s.resource.Object
	rev := &revision{subject: s, old: inputs, inputs: inputs, before: s.writable(before, object), after: s.writable(r.reads[0].reply, object)}
	for _, w := range r.writes {
		if asked, ok := s.resourceIn(w.method, w.body); ok {
			rev.fromResource(asked, s.maskOf(w.method, w.exchange))
		} else {
			rev.fromEffects(w)
		}
	}
	for _, w := range r.writes {
		rev.asRequested(s.writable(w.body, s.method(w.method).Request))
	}
	return rev
}

// asRequested puts a request that is an element of a changed list in place of the
// read's version of it, which the service may have reworded.
func (r *revision) asRequested(element value.Value) {
	for _, path := range r.changed {
		for i, item := range r.inputs.At(path).Items() {
			differs := func(key string) bool {
				return element.Get(key).Text()+item.Get(key).Text() != "" && !within(element.Get(key), item.Get(key)) ||
					item.Get(key).Kind() == value.KindNumber && element.Get(key).IsNull() && !item.Get(key).IsZero()
			}
			shared := slices.ContainsFunc(element.Fields().Keys(), func(key string) bool { return item.Get(key).Text() != "" })
			if shared && !slices.ContainsFunc(slices.Concat(element.Fields().Keys(), item.Fields().Keys()), differs) {
				r.inputs = r.inputs.With(path.Append(value.Index(i)), element)
			}
		}
	}
}

func (r *revision) set(path value.Path, v value.Value) {
	arg := r.resource.Args.Find(path.Top())
	if arg == nil || arg.Flags.Has(schema.Parameter) || r.isAddress(path) || value.Equal(r.inputs.At(path), v) {
		return
	}
	if len(v.Fields()) == 0 && len(r.inputs.At(path).Fields()) > 0 && !v.IsNull() {
		return // its fields go one by one
	}
	r.inputs, r.changed = r.inputs.With(path, v), append(r.changed, path)
	// What held only the removed field goes with it.
	for up := path[:len(path)-1]; v.IsNull() && len(up) > 0 && r.inputs.At(up).IsZero() && r.after.At(up).IsNull(); up = up[:len(up)-1] {
		r.inputs = r.inputs.With(up, value.Value{})
	}
}

func (r *revision) differs(path value.Path) bool {
	before, after := r.before.At(path), r.after.At(path)
	return !within(before, after) || !within(after, before) ||
		before.IsNull() != after.IsNull() && cmp.Or(before.Kind(), after.Kind()) == value.KindObject
}

func (r *revision) fromResource(asked value.Value, mask *mask) {
	leaves(nil, asked, func(path value.Path, v value.Value) {
		was := r.before.At(path)
		unseen := was.IsNull() && !v.IsZero() && mask != nil && mask.names(path)
		if r.differs(path) && (!within(v, was) || within(v, r.after.At(path))) || unseen {
			r.set(path, v)
		}
	})
	leaves(nil, r.old.Value(), func(path value.Path, _ value.Value) {
		if asked.At(path).IsNull() && r.differs(path) && (r.after.At(path).IsZero() || mask != nil && mask.covers(path)) {
			r.set(path, value.Value{})
		}
	})
}

// fromEffects is for a method whose request is not the resource. It takes the
// changes that the request spells out, or all if it spells out none.
func (r *revision) fromEffects(w *write) {
	body := r.writable(w.body, r.method(w.method).Request)
	asked := scalars(body)
	for name, values := range w.query {
		if !isClientParameter(name, values[0]) {
			asked = append(asked, values...)
		}
	}
	var all, spelled []value.Path
	note := func(path value.Path, _ value.Value) {
		if !r.differs(path) || r.after.At(path).IsNull() && r.old.At(path).IsNull() {
			return
		}
		all = append(all, path)
		texts := scalars(r.after.At(path))
		if r.before.At(path).Kind() == value.KindList {
			texts = append(texts, scalars(r.before.At(path))...)
		}
		if slices.ContainsFunc(texts, func(text string) bool {
			return slices.ContainsFunc(asked, func(a string) bool { return within(value.String(a), value.String(text)) })
		}) {
			spelled = append(spelled, path)
		}
	}
	leaves(nil, r.after, note)
	leaves(nil, r.before, note)
	for _, path := range all {
		sibling := r.after.At(path).IsZero() && slices.ContainsFunc(spelled, func(p value.Path) bool { return p.Top() == path.Top() })
		if spelled == nil || sibling || slices.ContainsFunc(spelled, path.Covers) {
			r.set(path, r.after.At(path))
		}
	}
}

// mask is the list of fields that an update names.
type mask struct {
	place string // the parameter or request field
	paths [][]string
}

// maskOf returns a call's mask, or nil.
func (s *subject) maskOf(method string, e *exchange) *mask {
	m := s.method(method)
	for _, f := range slices.Concat(m.Query, s.fields(m.Request)) {
		if f.Type.Format != "google-fieldmask" && !slices.Contains([]string{"updateMask", "fieldMask", "paths"}, f.Name) {
			continue
		}
		texts := e.query[f.Name]
		if m.Request != s.resource.Object {
			texts = append(slices.Clone(texts), scalars(s.plain(e.body, m.Request).Get(f.Name))...)
		}
		found := mask{place: f.Name}
		for text := range strings.FieldsFuncSeq(strings.Join(texts, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
			words := strings.Split(strings.ReplaceAll(text, "`", ""), ".")
			if len(words) > 1 && s.fieldOf(structOf(s.resource.Object), words[0]) == nil {
				words = words[1:] // the path starts at the request
			}
			found.paths = append(found.paths, words)
		}
		if found.paths != nil {
			return &found
		}
	}
	return nil
}

// covers reports whether the mask holds a path, one around it, or one inside it.
func (m *mask) covers(path value.Path) bool {
	return slices.ContainsFunc(m.paths, func(words []string) bool { return words[0] == "*" || agree(words, path) })
}

// names reports whether the mask goes as deep as the path, or the object that holds it.
func (m *mask) names(path value.Path) bool {
	return slices.ContainsFunc(m.paths, func(words []string) bool { return len(words) >= max(2, len(path)-1) && agree(words, path) })
}

func agree(words []string, path value.Path) bool {
	var keys []string
	for _, step := range path {
		key, _ := step.Key()
		keys = append(keys, strings.Split(key, ".")...)
	}
	length := min(len(words), len(keys))
	return slices.EqualFunc(words[:length], keys[:length], sameWord)
}
