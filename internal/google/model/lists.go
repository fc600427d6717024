package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// members is a list whose elements are changed one by one, by methods of their own.
type members struct {
	kind    *Kind
	compare Comparer
	*quirks.List
}

func (c Comparer) membersAt(path value.Path) (members, bool) {
	list := c.kind.Routes.listAround(path)
	if list == nil || len(list.Path) != len(path) {
		return members{}, false
	}
	return members{c.kind, c, placed(list, path)}, true
}

// placed returns the rule of a list with the wildcards of its path filled in from a path at or in the list.
func placed(list *quirks.List, at value.Path) *quirks.List {
	if slices.Equal(list.Path, at[:len(list.Path)]) {
		return list
	}
	one := *list
	one.Path = at[:len(list.Path)]
	return &one
}

func (m members) elementPath() value.Path { return m.Path.Append(value.Index(0)) }

// key returns what identifies an element. Services leave out a number that is 0.
func (m members) key(element value.Value) (value.Path, value.Value) {
	if m.Key == "" {
		return m.elementPath(), element
	}
	path, key := m.elementPath().Append(value.Key(m.Key)), element.Get(m.Key)
	if key.IsNull() && m.kind.Shape.fieldAt(path).Type.Kind == schema.Int {
		key = value.Int(0)
	}
	return path, key
}

// twin returns the element of list that is the same one as element, or null.
// Those that leave their key to the service are known by their contents.
func (m members) twin(element, list value.Value) value.Value {
	path, key := m.key(element)
	for _, other := range elements(list) {
		_, otherKey := m.key(other)
		unkeyed := key.IsNull() && m.compare.holds(m.elementPath(), element, other) ||
			otherKey.IsNull() && m.compare.holds(m.elementPath(), other, element)
		if unkeyed || m.compare.sameScalar(path, key, otherKey) {
			return other
		}
	}
	return value.Value{}
}

// partner is twin for the element at an index of one list of inputs, among those
// of another. One that has no key stays itself by its place, whatever else changes.
func (m members) partner(i int, own, other value.Value) value.Value {
	at := value.Path{value.Index(i)}
	element, opposite := own.At(at), other.At(at)
	twin := m.twin(element, other)
	_, key := m.key(element)
	_, oppositeKey := m.key(opposite)
	if twin.IsNull() && !opposite.IsNull() && (key.IsNull() || oppositeKey.IsNull()) && m.twin(opposite, own).IsNull() {
		return opposite
	}
	return twin
}

// elements returns a list's items, each as secret as the list.
func elements(list value.Value) []value.Value {
	items := make([]value.Value, len(list.Items()))
	for i := range items {
		items[i] = list.At(value.Path{value.Index(i)})
	}
	return items
}

// kept reports whether the service makes the element, and never lets it go.
func (m members) kept(element value.Value) bool {
	_, key := m.key(element)
	return slices.Contains(m.Keep, key.Text())
}

// declared returns a live list without the service's own elements, but for those that want has.
func (c Comparer) declared(path value.Path, want, live value.Value) value.Value {
	m, ok := c.membersAt(path)
	if !ok || m.Keep == nil || live.Kind() != value.KindList {
		return live
	}
	return value.List(slices.DeleteFunc(elements(live), func(e value.Value) bool { return m.kept(e) && m.twin(e, want).IsNull() })...)
}

// observed returns a live list as inputs. An element keeps the input's form where agrees says so.
func (m members) observed(input, live value.Value, agrees func(input, live value.Value) bool) value.Value {
	var items []value.Value
	for _, element := range elements(m.compare.declared(m.Path, input, live)) {
		if twin := m.twin(element, input); !twin.IsNull() && agrees(twin, element) {
			items = append(items, twin)
		} else {
			items = append(items, m.kind.Shape.asInput(m.elementPath(), element))
		}
	}
	return value.List(items...).SecretLike(input)
}

// differences compares two lists of inputs by key: the list itself changes if an element comes or goes.
func (m members) differences(before, after value.Value) (changes []value.Change) {
	differs := false
	for i, element := range elements(before) {
		switch path := m.Path.Append(value.Index(i)); {
		case !m.partner(i, before, after).IsNull() || m.kept(element):
		case isCreateOnly(m.kind.Rules, path): // under its own path, so that it is refused
			changes = append(changes, value.Change{Path: path, Old: element})
		default:
			differs = true
		}
	}
	for i, element := range elements(after) {
		if twin := m.partner(i, after, before); twin.IsNull() {
			differs = true
		} else {
			changes = append(changes, m.compare.Differ().changes(m.Path.Append(value.Index(i)), twin, element)...)
		}
	}
	if differs {
		changes = slices.Insert(changes, 0, value.Change{Path: m.Path, Old: before.SecretLike(after), New: after.SecretLike(before)})
	}
	return changes
}

// differ reports whether an element changes in a way that is this list's to make.
func (m members) differ(i int, before, after value.Value) bool {
	return slices.ContainsFunc(m.compare.Differ().changes(m.Path.Append(value.Index(i)), before, after), func(c value.Change) bool {
		return m.kind.Routes.route(c).way == byElement
	})
}

// elementCall is the part of a step that puts one element in place, or takes it out.
type elementCall struct {
	list      *quirks.List
	was, want value.Value // want is null for a removal
}

// steps returns a call for each element that differs, or for each if the lists are
// equal, as they are in a repair. Where elements can be patched the removals come
// last, so that a policy is never left without either its old rule or its new one.
func (m members) steps(before, after value.Value) []Step {
	var puts, removals []Step
	call := func(verb string, element, was, want value.Value) Step {
		_, key := m.key(element)
		// The name is stored in clear, so it holds a digest, and of no secret.
		digest := uuid.NewSHA1(uuid.NameSpaceOID, []byte(key.String()+element.String()))
		return Step{Name: verb + " " + m.Path.String() + " " + digest.String(), Element: &elementCall{m.List, was, want}}
	}
	for i, element := range elements(before) {
		twin := m.partner(i, before, after)
		if !m.kept(element) && (twin.IsNull() || m.Patch == "" && m.differ(i, element, twin)) {
			removals = append(removals, call("remove", element, element, value.Value{}))
		}
	}
	for i, element := range elements(after) {
		if twin := m.partner(i, after, before); twin.IsNull() || m.differ(i, twin, element) || value.Equal(before, after) {
			puts = append(puts, call("put", element, twin, element))
		}
	}
	steps := slices.Concat(puts, removals)
	if m.Patch == "" {
		steps = slices.Concat(removals, puts)
	}
	for i := range steps { // secret elements share a digest
		for slices.ContainsFunc(steps[:i], func(s Step) bool { return s.Name == steps[i].Name }) {
			steps[i].Name += "+"
		}
	}
	return steps
}

// ElementRequest builds the call that the fresh read still needs. The method is nil if it needs none.
func (d Draft) ElementRequest(call elementCall) (*schema.Method, transport.Request, error) {
	m, element := members{d.kind, d.compare, call.list}, call.want
	if element.IsNull() {
		element = call.was
	}
	live, cleared := m.twin(element, d.Read.At(m.Path)), clearedFields(call.was, call.want)
	var method *schema.Method
	switch {
	case call.want.IsNull() && !live.IsNull():
		method, element = d.kind.Routes.Sibling(m.Remove), m.kind.Shape.asInput(m.elementPath(), live)
	case !call.want.IsNull() && live.IsNull():
		method, cleared = d.kind.Routes.Sibling(m.Add), nil
	case call.want.IsNull() || m.Patch == "":
	case d.resends || !value.Equal(call.was, call.want) || !m.compare.holds(m.elementPath(), call.want, live):
		method = d.kind.Routes.Sibling(m.Patch)
	}
	if method == nil {
		return nil, transport.Request{}, nil
	}
	req, err := d.kind.Requests.Request(method, d.compare.At, d.inputs)
	if err != nil {
		return nil, req, err
	}
	_, key := m.key(element)
	if parameter := cmp.Or(m.KeyAs, m.Key); method.Query.Find(parameter) != nil {
		req.Query.Set(parameter, key.Text())
	}
	for parameter, field := range m.Within {
		req.Query.Set(parameter, d.Read.At(m.Path[:len(m.Path)-1]).Get(field).Text())
	}
	if mask := d.kind.Routes.maskAmong(method.Query, ""); mask != nil && cleared != nil {
		req.Query.Set(mask.Name, strings.Join(cleared, ","))
	}
	switch place, _ := value.ParsePath(cmp.Or(m.As, "request")); { // it was checked as it was loaded
	case method.Request == "":
	case m.As == "":
		req.Body = element.With(value.Keys(m.Key), key)
	default:
		req.Body = nest(place, element)
	}
	return method, req, nil
}

// clearedFields lists what an element no longer sets. A patch would keep it, unless its mask names it.
func clearedFields(was, want value.Value) (fields []string) {
	for _, change := range value.Diff(was.Reveal(), want.Reveal()) {
		if change.New.IsNull() && len(change.Path) > 0 {
			fields = append(fields, change.Path.Top())
		}
	}
	return slices.Compact(fields)
}

// nest returns a tree with just v at path.
func nest(path value.Path, v value.Value) value.Value {
	for _, step := range slices.Backward(path) {
		if key, ok := step.Key(); ok {
			v = value.Object{key: v}.Value()
		} else {
			v = value.List(v)
		}
	}
	return v
}
