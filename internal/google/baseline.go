package google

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

// baseline holds an echo, by path, for each input that the service did not keep exactly
// as it was sent. Any other input is its own baseline. Only a write of a field changes its echo.
type baseline value.Object

// echo is a value that we wrote, and the form in which the service keeps it: "us" as "US",
// or a list with defaults in its elements.
type echo struct{ sent, shown value.Value }

func (e echo) at(steps ...value.Step) echo { return echo{e.sent.At(steps), e.shown.At(steps)} }

func (b baseline) at(path value.Path) echo {
	entry := b[path.String()]
	return echo{entry.Get("sent"), entry.Get("shown")}
}

func (b baseline) put(path value.Path, e echo) {
	if !value.Equal(e.sent, e.shown) {
		b[path.String()] = value.Object{"sent": e.sent}.With(value.Keys("shown"), e.shown).Value()
	}
}

// forget drops the echoes at, inside and around a path.
func (b baseline) forget(path value.Path) {
	maps.DeleteFunc(b, func(key string, _ value.Value) bool {
		at, err := value.ParsePath(key)
		return err != nil || at.Overlaps(path)
	})
}

// storeIn gives an object the baseline, as secret as its inputs and outputs are.
func (b baseline) storeIn(object *provider.Object) {
	stored := baseline{}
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
func (c comparer) baselineOf(object provider.Object) baseline {
	if stored := object.Private[privateBaseline]; !stored.IsNull() {
		return baseline(stored.Fields().Clone())
	}
	read := object.Outputs.Clone()
	for name, input := range object.Inputs {
		if input.IsZero() && value.Equal(input, read[name]) { // objectFrom may have put it there
			delete(read, name)
		}
	}
	c.number = func(string) (string, error) { return "", errors.New("not worth a call in every plan") }
	return c.firstBaseline(object.Inputs, nil, read)
}

// firstBaseline returns the baseline of an object whose inputs were all written at once.
func (c comparer) firstBaseline(inputs, answer, read value.Object) baseline {
	l, base := c.learner(inputs), baseline{}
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
	comparer
	created bool // the write was a create
	staging bool // the write is not in effect yet, so no read can be held against it
}

func (c comparer) learner(inputs value.Object) learner {
	c.trustNumbers = true
	return learner{comparer: c, staging: c.staged(inputs)}
}

// learn adds the echoes of a value that was written.
func (l learner) learn(base baseline, path value.Path, sent value.Value, seen sighting) {
	if sent.IsNull() || !l.readable(path) {
		return
	}
	if len(sent.Fields()) == 0 || sent.IsSecret() || l.rules.Projects.Has(path) {
		base.put(path, echo{sent, l.shown(path, sent, seen)})
		return
	}
	for key, inner := range sent.Fields() {
		l.learn(base, path.Append(value.Key(key)), inner, seen.at(value.Key(key)))
	}
}

// unit returns the path under which the baseline keeps the input at path. A value that
// the program owns whole has one echo, and so has a map whose keys are secret.
func (k *kind) unit(path value.Path, inputs value.Object) value.Path {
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
	case !l.readable(path):
		return l.asInput(path, seen.read)
	case sent.Kind() == value.KindList && seen.read.Kind() == value.KindList:
		return l.shownList(path, sent, seen)
	case sent.Kind() != value.KindObject || l.rules.Projects.Has(path):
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
	if l.ownsWhole(path, sent) { // the defaults that the service filled in
		filled := seen.answer
		if filled.IsNull() {
			filled = seen.read
		}
		shown = l.asInput(path, filled).Fields().Clone()
	}
	for key := range sent.Fields() {
		step := value.Key(key)
		shown = shown.With(value.Path{step}, l.shown(path.Append(step), sent.Get(key), seen.at(step)))
	}
	return shown.Value()
}

func (l learner) shownList(path value.Path, sent value.Value, seen sighting) value.Value {
	seen.read, seen.answer = l.declared(path, sent, seen.read), l.declared(path, sent, seen.answer)
	if l.reordered(path, sent, seen.read) {
		return l.asInput(path, seen.read)
	}
	if len(sent.Items()) != len(seen.read.Items()) {
		if whole, ok := l.shownWhole(path, sent, seen); ok {
			return whole
		}
	}
	before, answer, read := l.aligned(path, sent, seen.before), l.aligned(path, sent, seen.answer), l.aligned(path, sent, seen.read)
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
	case !l.changesInPlace(path, sent): // so nobody else has changed it either
	case seen.read.IsNull() && seen.answer.IsNull() && seen.before.IsNull() && l.mayNeverShow(path, sent):
	case l.created && l.isZero(path, sent) && sent.Kind() != value.KindBool && !l.inEntry(path): // it asks for the default
	case !seen.answer.IsNull() && (l.agrees(path, sent, seen.answer) || l.rewrote(path, sent, seen)):
		return l.asInput(path, seen.answer), true
	default:
		return value.Value{}, false
	}
	return l.asInput(path, seen.read), true
}

// changesInPlace reports whether some call can change a value, or a part of it.
func (c comparer) changesInPlace(path value.Path, v value.Value) bool {
	parts := append(c.changes(path, value.Value{}, v), value.Change{Path: path, New: v})
	return slices.ContainsFunc(parts, c.inPlace)
}

// agrees reports whether a value that the service shows is the one that was sent, in some form.
func (l learner) agrees(path value.Path, sent, live value.Value) bool {
	switch {
	case l.rules.Projects.Has(path) && sent.Kind() == value.KindObject:
		unverifiable := slices.ContainsFunc(sent.Fields().Keys(), func(project string) bool {
			_, err := l.number(project)
			return err != nil
		})
		return len(sent.Fields()) == len(live.Fields()) && (unverifiable || l.holds(path, sent, live))
	case l.stands(path, sent, live):
		return true
	case sent.Kind() == value.KindList: // but for repeats
		return l.includes(path, live, sent) && l.includes(path, sent, live)
	}
	return isRewording(path, sent.Text(), live.Text(), l.rules.Echoed.Cover(path) || l.inEntry(path))
}

// includes reports whether each element of part is found in a list.
func (c comparer) includes(path value.Path, list, part value.Value) bool {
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
	field := l.fieldAt(path)
	switch {
	case field.Flags.Has(schema.Secret), path.String() == l.rest.IDField:
		return true
	case l.isMarker(field.Type):
		return false
	case sent.IsZero():
		return true
	}
	_, isReference := l.reference(path, sent.Text(), l.at)
	isShown := isReference || l.inEntry(path) || l.rules.Echoed.Cover(path) || l.rules.Field(path).Assumed != ""
	return l.isFreeText(path, sent) && !isShown
}

// isMarker reports whether a type is a structure without fields, whose presence is all that it says.
func (k *kind) isMarker(t schema.Type) bool {
	return t.Kind == schema.Struct && len(k.fields(t.Ref)) == 0
}

func (k *kind) isFreeText(path value.Path, v value.Value) bool {
	t := k.fieldAt(path).Type
	isText := t.Kind == schema.String || t.Kind == schema.Bytes || t.Kind == schema.Any
	return isText && v.Kind() == value.KindString && t.Enum == nil && t.Format != "google-duration"
}

// rewrote reports whether the answer to a write has the service's own version of a value,
// as opposed to what would be there if the service had passed the value over.
func (l learner) rewrote(path value.Path, sent value.Value, seen sighting) bool {
	switch {
	case sent.Kind() == value.KindBool:
		return false
	case !l.created:
		return !l.same(path, seen.before, seen.answer)
	case sent.Kind() == value.KindList:
		return l.includes(path, seen.answer, sent)
	}
	return l.isFreeText(path, sent) && !l.isDefault(path, seen.answer, true)
}

// resourceIn returns the object that the last reply to a write shows, if it shows it.
func (k *kind) resourceIn(m *schema.Method, reply value.Value) value.Object {
	switch {
	case m.Operation == "" && m.Response == k.object:
		return reply.Fields()
	case m.Operation == schema.LongRunning && isOfType(reply.Get("response"), k.object):
		return reply.Get("response").Fields()
	}
	return nil
}
