package chart

import (
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// The roles of a chart's objects. An ordinary one has none.
const (
	roleCRD  = "crd"
	roleHook = "hook"
)

// item is an object of a render.
type item struct {
	object
	role, source string
	// key tells the object from the others, in this render and in later ones.
	key string
	// importID is set if it exists, and belongs to the release.
	importID string
}

func (it *item) tree() value.Value { return value.Object(it.object).Value() }

func (it *item) set(path value.Path, v value.Value) {
	it.object = object(value.Object(it.object).With(path, v))
}

func keyOf(o object) string {
	return o.kind() + " " + strings.TrimPrefix(o.namespace()+"/"+o.name(), "/")
}

// field is a place in an object.
type field struct {
	path value.Path
	// name is the path with list elements by their names, so that it holds when others are added: env[name=TOKEN].value.
	name string
	// byPosition is set if an element on the way has no name.
	byPosition bool
}

func (f field) key(key string) field {
	name := value.Keys(key).String()
	if f.name != "" && !strings.HasPrefix(name, "[") {
		name = "." + name
	}
	return field{f.path.Append(value.Key(key)), f.name + name, f.byPosition}
}

// elements returns the places of a list's elements. A flag is named by what comes before its value.
func (f field) elements(list value.Value) []field {
	fields, seen := make([]field, len(list.Items())), map[string]bool{}
	for i, element := range list.Items() {
		name := element.Get("name").Text()
		if flag, _, hasValue := strings.Cut(element.Text(), "="); hasValue && strings.HasPrefix(flag, "--") {
			name = flag
		}
		fields[i] = field{f.path.Append(value.Index(i)), fmt.Sprintf("%s[name=%s]", f.name, name), f.byPosition}
		if name == "" || seen[name] {
			fields[i].name, fields[i].byPosition = fmt.Sprintf("%s[%d]", f.name, i), true
		}
		seen[name] = true
	}
	return fields
}

// walk visits the places of a tree from the top down, and goes below those for which visit returns true.
func (f field) walk(v value.Value, visit func(field, value.Value) bool) {
	if !visit(f, v) {
		return
	}
	for _, key := range v.Fields().Keys() {
		f.key(key).walk(v.Get(key), visit)
	}
	for i, element := range f.elements(v) {
		element.walk(v.At(value.Path{value.Index(i)}), visit)
	}
}

// differences returns the smallest places at which two trees of one shape differ.
func differences(a, b value.Value) (fields []field) {
	field{}.walk(a, func(at field, v value.Value) bool {
		other := b.At(at.path)
		switch {
		case value.Equal(v, other):
			return false
		case len(at.path) == 0, sameShape(v, other):
			return true
		}
		fields = append(fields, at)
		return false
	})
	return fields
}

func sameShape(a, b value.Value) bool {
	switch {
	case a.Kind() != b.Kind():
		return false
	case a.Kind() == value.KindObject:
		return slices.Equal(a.Fields().Keys(), b.Fields().Keys())
	case a.Kind() == value.KindList:
		return slices.EqualFunc(a.Items(), b.Items(), func(x, y value.Value) bool { return value.Equal(x.Get("name"), y.Get("name")) })
	}
	return false
}

// draw is a field that differs between two identical renders.
type draw struct {
	item *item
	field
}

func (d draw) key() string          { return d.item.key + ": " + d.name }
func (d draw) current() value.Value { return d.item.tree().At(d.path) }

// findDraws compares two identical renders, and gives the items of the first their keys.
func findDraws(first, second []*item) (draws []draw, err error) {
	if !slices.EqualFunc(first, second, func(a, b *item) bool { return a.kind() == b.kind() }) {
		return nil, &diag.Error{
			Cause: errors.New("two renders of the chart with the same values hold different objects"),
			Next:  "give it the values that settle which objects it makes",
		}
	}
	unnamed := map[string]int{}
	for i, it := range first {
		it.key = keyOf(it.object)
		if it.name() != second[i].name() {
			file := it.source[:max(0, strings.LastIndex(it.source, ":"))]
			unnamed[file]++
			it.key = fmt.Sprintf("%s %d of %s", it.kind(), unnamed[file], file)
		}
		if it.role == roleHook { // one name may serve for several events
			it.key = strings.Join(it.listed("helm.sh/hook"), ",") + " hook " + it.key
		}
		for _, at := range differences(it.tree(), second[i].tree()) {
			draws = append(draws, draw{it, at})
		}
	}
	return draws, nil
}

// settled is what has become of a render's draws.
type settled struct {
	// remembered holds every value to keep from now on, by key.
	remembered value.Object
	kept       []string
	fresh      []value.Value
}

// settle puts in the values that were drawn before, for which earlier is asked. A field that is new gets the
// earlier value too where it repeats a kept one, as when an upgrade adds a webhook with the chart's CA.
func settle(draws []draw, earlier func(draw) value.Value) settled {
	result := settled{remembered: value.Object{}}
	var added []draw
	var pairs []string
	for _, d := range draws {
		before, now := earlier(d), d.current()
		if before.IsNull() {
			added = append(added, d)
			continue
		}
		pairs = append(pairs, spellings(now.Text(), before.Text())...)
		d.item.set(d.path, before.SecretLike(now))
		result.remembered[d.key()], result.kept = d.current(), append(result.kept, d.key())
	}
	replacer := strings.NewReplacer(pairs...)
	for _, d := range added {
		if now := d.current(); now.Kind() == value.KindString {
			d.item.set(d.path, value.String(replaceWithin(now.Text(), replacer)).SecretLike(now))
		}
		result.remembered[d.key()], result.fresh = d.current(), append(result.fresh, d.current())
	}
	return result
}

// replaceWithin replaces in a text, or in what it encodes.
func replaceWithin(text string, replacer *strings.Replacer) string {
	if plain, err := base64.StdEncoding.DecodeString(text); err == nil {
		if replaced := replacer.Replace(string(plain)); replaced != string(plain) {
			return base64.StdEncoding.EncodeToString([]byte(replaced))
		}
	}
	return replacer.Replace(text)
}

// spellings returns, for a strings.Replacer, a new and an earlier value as they are, encoded and decoded.
func spellings(now, before string) []string {
	const shortest = 8 // a shorter one turns up by chance
	if len(now) < shortest {
		return nil
	}
	encoding := base64.StdEncoding
	pairs := []string{now, before, encoding.EncodeToString([]byte(now)), encoding.EncodeToString([]byte(before))}
	plainNow, errNow := encoding.DecodeString(now)
	plainBefore, errBefore := encoding.DecodeString(before)
	if errNow == nil && errBefore == nil && len(plainNow) >= shortest {
		pairs = append(pairs, string(plainNow), string(plainBefore))
	}
	return pairs
}

// withRemembered adds to draws the fields that were random in an earlier render, and that two renders agree on now.
func withRemembered(draws []draw, items []*item, remembered value.Object) []draw {
	missing, owners := remembered.Clone(), map[string]bool{}
	for _, d := range draws {
		delete(missing, d.key())
	}
	for key := range missing {
		owner, _, _ := strings.Cut(key, ": ")
		owners[owner] = true
	}
	for _, it := range items {
		field{}.walk(it.tree(), func(at field, _ value.Value) bool {
			if d := (draw{it, at}); !missing[d.key()].IsNull() {
				draws = append(draws, d)
				return false
			}
			return owners[it.key]
		})
	}
	return draws
}

// valueIn returns what another copy of a draw's object has in its place.
func (d draw) valueIn(other object) (found value.Value) {
	field{}.walk(value.Object(other).Value(), func(at field, v value.Value) bool {
		if at.name == d.name {
			found = v
		}
		return strings.HasPrefix(d.name, at.name)
	})
	if key, _ := d.path[len(d.path)-1].Key(); found.IsNull() && d.path.Top() == "stringData" {
		if data, err := value.DecodeBytes(other.get("data", key).Text()); err == nil && len(data) > 0 {
			return value.String(string(data))
		}
	}
	return found
}
