package model

import (
	"errors"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// privateBaseline is the key in Private of an object's baseline.
const privateBaseline = "baseline"

// Baseline holds an echo, by path, for each input that the service did not keep exactly
// as it was sent. Any other input is its own baseline. Only a write of a field changes its echo.
type Baseline value.Object

// echo is a value that we wrote, and the form in which the service keeps it: "us" as "US",
// or a list with defaults in its elements.
type echo struct{ sent, shown value.Value }

func (e echo) at(steps ...value.Step) echo { return echo{e.sent.At(steps), e.shown.At(steps)} }

func (b Baseline) at(path value.Path) echo {
	entry := b[path.String()]
	return echo{entry.Get("sent"), entry.Get("shown")}
}

func (b Baseline) put(path value.Path, e echo) {
	if !value.Equal(e.sent, e.shown) {
		b[path.String()] = value.Object{"sent": e.sent}.With(value.Keys("shown"), e.shown).Value()
	}
}

// forget drops the echoes at, inside and around a path.
func (b Baseline) forget(path value.Path) {
	maps.DeleteFunc(b, func(key string, _ value.Value) bool {
		at, err := value.ParsePath(key)
		return err != nil || at.Overlaps(path)
	})
}

// StoreIn gives an object the baseline, as secret as its inputs and outputs are.
func (b Baseline) StoreIn(object *provider.Object) {
	stored := Baseline{}
	for key := range b {
		path, err := value.ParsePath(key)
		if err != nil {
			continue
		}
		e, input, output := b.at(path), object.Inputs.At(path), object.Outputs.At(path)
		stored.put(path, echo{e.sent.SecretLike(input), e.shown.SecretLike(e.sent).SecretLike(input).SecretLike(output)})
	}
	object.Private = object.Private.With(value.Keys(privateBaseline), value.Object(stored).Value())
}

// baselineOf returns a copy of an object's baseline. A record without one was imported, or
// written by an earlier release. Its outputs then count as far as they agree with its inputs.
func (o Observer) baselineOf(object provider.Object) Baseline {
	if stored := object.Private[privateBaseline]; !stored.IsNull() {
		return Baseline(stored.Fields().Clone())
	}
	read := object.Outputs.Clone()
	for name, input := range object.Inputs {
		if input.IsZero() && value.Equal(input, read[name]) { // objectFrom may have put it there
			delete(read, name)
		}
	}
	o.compare.number = func(string) (string, error) { return "", errors.New("not worth a call in every plan") }
	return o.FirstBaseline(object.Inputs, nil, read)
}

// FirstBaseline returns the baseline of an object whose inputs were all written at once.
func (o Observer) FirstBaseline(inputs, answer, read value.Object) Baseline {
	l, base := o.learner(inputs), Baseline{}
	l.created = true
	for name, input := range inputs {
		l.learn(base, value.Keys(name), input, sighting{answer: answer[name], read: read[name]})
	}
	return base
}

// sighting is what was seen of one field around our write of it.
type sighting struct {
	before value.Value
	answer value.Value // in the reply to the write, if that shows the object; nobody else has had a hand in it
	read   value.Value // in the first read afterwards, which may show someone else's change
}

func (s sighting) at(steps ...value.Step) sighting {
	return sighting{s.before.At(steps), s.answer.At(steps), s.read.At(steps)}
}

// learner tells the service's own form of a value from a value that is not ours.
type learner struct {
	kind    *Kind
	compare Comparer
	created bool // the write was a create
	staging bool // the write is not in effect yet, so no read can be held against it
}

func (o Observer) learner(inputs value.Object) learner {
	o.compare.trustNumbers = true
	return learner{kind: o.kind, compare: o.compare, staging: o.kind.Routes.Staged(inputs)}
}

// learn adds the echoes of a value that was written.
func (l learner) learn(base Baseline, path value.Path, sent value.Value, seen sighting) {
	if sent.IsNull() || !l.kind.readable(path) {
		return
	}
	if len(sent.Fields()) == 0 || sent.IsSecret() || l.kind.Rules.Projects.Has(path) {
		base.put(path, echo{sent, l.shown(path, sent, seen)})
		return
	}
	for key, inner := range sent.Fields() {
		l.learn(base, path.Append(value.Key(key)), inner, seen.at(value.Key(key)))
	}
}

// unit returns the path under which the baseline keeps the input at path. A value that
// the program owns whole has one echo, and so has a map whose keys are secret.
func (k *Kind) unit(path value.Path, inputs value.Object) value.Path {
	path = wholeList(path)
	for length := 1; length < len(path); length++ {
		if outer := inputs.At(path[:length]); outer.IsSecret() || k.ownsWhole(path[:length], outer) {
			return path[:length]
		}
	}
	return path
}

// shown returns the service's form of a value. Any part that was not seen to agree stays as it was sent.
func (l learner) shown(path value.Path, sent value.Value, seen sighting) value.Value {
	switch {
	case value.Equal(sent, seen.read):
		return sent
	case !l.kind.readable(path):
		return l.kind.Shape.asInput(path, seen.read)
	case sent.Kind() == value.KindList && seen.read.Kind() == value.KindList:
		return l.shownList(path, sent, seen)
	case sent.Kind() != value.KindObject || l.kind.Rules.Projects.Has(path):
	case seen.read.Kind() == value.KindObject, len(sent.Fields()) > 0:
		return l.shownObject(path, sent, seen)
	}
	if whole, ok := l.shownWhole(path, sent, seen); ok {
		return whole
	}
	return sent
}

func (l learner) shownObject(path value.Path, sent value.Value, seen sighting) value.Value {
	shown := value.Object{}
	if l.kind.ownsWhole(path, sent) { // the defaults that the service filled in
		filled := seen.answer
		if filled.IsNull() {
			filled = seen.read
		}
		shown = l.kind.Shape.asInput(path, filled).Fields().Clone()
	}
	for key := range sent.Fields() {
		step := value.Key(key)
		shown = shown.With(value.Path{step}, l.shown(path.Append(step), sent.Get(key), seen.at(step)))
	}
	return shown.Value()
}

func (l learner) shownList(path value.Path, sent value.Value, seen sighting) value.Value {
	seen.read, seen.answer = l.compare.declared(path, sent, seen.read), l.compare.declared(path, sent, seen.answer)
	if l.compare.reordered(path, sent, seen.read) {
		return l.kind.Shape.asInput(path, seen.read)
	}
	if len(sent.Items()) != len(seen.read.Items()) {
		if whole, ok := l.shownWhole(path, sent, seen); ok {
			return whole
		}
	}
	before, answer, read := l.compare.aligned(path, sent, seen.before), l.compare.aligned(path, sent, seen.answer),
		l.compare.aligned(path, sent, seen.read)
	items := elements(sent)
	for i, item := range items {
		if read[i].IsNull() {
			read[i] = answer[i]
		}
		if !read[i].IsNull() {
			items[i] = orElse(l.shown(path.Append(value.Index(i)), item, sighting{before[i], answer[i], read[i]}), item)
		}
	}
	return value.List(items...)
}

func orElse(v, fallback value.Value) value.Value {
	if v.IsNull() {
		return fallback
	}
	return v
}

// shownWhole judges a value without looking at its parts. It is false if nothing seen agrees with it.
func (l learner) shownWhole(path value.Path, sent value.Value, seen sighting) (value.Value, bool) {
	switch {
	case l.staging || l.agrees(path, sent, seen.read):
	case !l.compare.Differ().changesInPlace(path, sent): // so nobody else has changed it either
	case seen.read.IsNull() && seen.answer.IsNull() && seen.before.IsNull() && l.mayNeverShow(path, sent):
	case l.created && l.kind.Shape.isZero(path, sent) && sent.Kind() != value.KindBool && !l.kind.Shape.inEntry(path):
		// it asks for the default
	case !seen.answer.IsNull() && (l.agrees(path, sent, seen.answer) || l.rewrote(path, sent, seen)):
		return l.kind.Shape.asInput(path, seen.answer), true
	default:
		return value.Value{}, false
	}
	return l.kind.Shape.asInput(path, seen.read), true
}

// changesInPlace reports whether some call can change a value, or a part of it.
func (d Differ) changesInPlace(path value.Path, v value.Value) bool {
	parts := append(d.changes(path, value.Value{}, v), value.Change{Path: path, New: v})
	return slices.ContainsFunc(parts, d.kind.Routes.inPlace)
}

// agrees reports whether a value that the service shows is the one that was sent, in some form.
func (l learner) agrees(path value.Path, sent, live value.Value) bool {
	switch {
	case l.kind.Rules.Projects.Has(path) && sent.Kind() == value.KindObject:
		unverifiable := slices.ContainsFunc(sent.Fields().Keys(), func(project string) bool {
			_, err := l.compare.number(project)
			return err != nil
		})
		return len(sent.Fields()) == len(live.Fields()) && (unverifiable || l.compare.holds(path, sent, live))
	case l.compare.stands(path, sent, live):
		return true
	case sent.Kind() == value.KindList: // but for repeats
		return l.compare.includes(path, live, sent) && l.compare.includes(path, sent, live)
	}
	return isRewording(path, sent.Text(), live.Text(), l.kind.Rules.Echoed.Cover(path) || l.kind.Shape.inEntry(path))
}

// includes reports whether each element of part is found in a list.
func (c Comparer) includes(path value.Path, list, part value.Value) bool {
	at := path.Append(value.Index(0))
	for _, item := range part.Items() {
		if !slices.ContainsFunc(list.Items(), func(other value.Value) bool { return c.holds(at, item, other) || c.holds(at, other, item) }) {
			return false
		}
	}
	return true
}

// mayNeverShow reports whether the absence of a value from a read says nothing against it.
// Many documents fail to mark their input-only fields, which are text as a rule.
func (l learner) mayNeverShow(path value.Path, sent value.Value) bool {
	field := l.kind.Shape.fieldAt(path)
	switch {
	case field.Flags.Has(schema.Secret), path.String() == l.kind.REST.IDField:
		return true
	case l.kind.Shape.isMarker(field.Type):
		return false
	case sent.IsZero():
		return true
	}
	_, isReference := l.kind.References.reference(path, sent.Text(), l.compare.At)
	isShown := isReference || l.kind.Shape.inEntry(path) || l.kind.Rules.Echoed.Cover(path) || l.kind.Rules.Field(path).Assumed != ""
	return l.kind.Shape.isFreeText(path, sent) && !isShown
}

// rewrote reports whether the answer to a write has the service's own version of a value,
// as opposed to what would be there if the service had passed the value over.
func (l learner) rewrote(path value.Path, sent value.Value, seen sighting) bool {
	switch {
	case sent.Kind() == value.KindBool:
		return false
	case !l.created:
		return !l.compare.same(path, seen.before, seen.answer)
	case sent.Kind() == value.KindList:
		return l.compare.includes(path, seen.answer, sent)
	}
	return l.kind.Shape.isFreeText(path, sent) && !l.compare.isDefault(path, seen.answer, true)
}
