package value

import "slices"

// At returns the value at path, with the rules of Get.
func (v Value) At(path Path) Value {
	for _, step := range path {
		v = v.child(step)
	}
	return v
}

// At returns the value at path.
func (o Object) At(path Path) Value { return o.Value().At(path) }

func (v Value) child(step Step) Value {
	if v.kind == KindUnknown || v.kind == KindSealed {
		return v
	}
	if key, ok := step.Key(); ok {
		return v.Fields()[key].SecretIf(v.secret)
	}
	if i, ok := step.Index(); ok && i < len(v.Items()) {
		return v.Items()[i].SecretIf(v.secret)
	}
	return Value{}
}

// With returns v with leaf at path, making objects on the way. A null leaf
// removes the field or element. An index one past a list's end appends. A path
// further out, or through a wildcard or an unknown or sealed value, changes nothing.
func (v Value) With(path Path, leaf Value) Value {
	if len(path) > 0 && (!v.reaches(path) || v.has(path, leaf)) {
		return v
	}
	return v.with(path, leaf)
}

// has reports whether leaf is at path already. It says no for a secret, whose mark may be its
// parent's: With must then still put the mark on the leaf itself.
func (v Value) has(path Path, leaf Value) bool {
	there := v.At(path)
	return !there.secret && Identical(there, leaf)
}

func (v Value) reaches(path Path) bool {
	for _, step := range path {
		if v.kind == KindUnknown || v.kind == KindSealed {
			return false
		}
		if i, _ := step.Index(); step == Any() || i > len(v.Items()) {
			return false
		}
		v = v.child(step)
	}
	return true
}

func (v Value) with(path Path, leaf Value) Value {
	if len(path) == 0 {
		return leaf
	}
	if key, ok := path[0].Key(); ok {
		fields := v.Fields().Clone()
		fields[key] = fields[key].with(path[1:], leaf)
		if fields[key].IsNull() {
			delete(fields, key)
		}
		return fields.Value().SecretIf(v.secret)
	}
	i, _ := path[0].Index()
	items := slices.Clone(v.Items())
	if i == len(items) {
		items = append(items, Value{})
	}
	items[i] = items[i].with(path[1:], leaf)
	if items[i].IsNull() {
		items = slices.Delete(items, i, i+1)
	}
	return List(items...).SecretIf(v.secret)
}

// With returns o with leaf at path, which must not be empty.
func (o Object) With(path Path, leaf Value) Object { return o.Value().With(path, leaf).Fields() }

// Expand returns the paths in v that pattern matches, in order.
func (v Value) Expand(pattern Path) []Path { return v.expand(nil, pattern) }

func (v Value) expand(at, pattern Path) []Path {
	if v.IsNull() {
		return nil
	}
	if len(pattern) == 0 {
		return []Path{at}
	}
	steps := pattern[:1]
	if pattern[0] == Any() {
		steps = Keys(v.Fields().Keys()...)
		for i := range v.Items() {
			steps = append(steps, Index(i))
		}
	}
	var found []Path
	for _, step := range steps {
		found = append(found, v.child(step).expand(at.Append(step), pattern[1:])...)
	}
	return found
}
