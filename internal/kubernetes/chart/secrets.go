package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

// secretTexts returns the secret strings and numbers in a tree.
func secretTexts(tree value.Value) (texts []string) {
	field{}.walk(tree, func(_ field, v value.Value) bool {
		if v.IsSecret() && (v.Kind() == value.KindString || v.Kind() == value.KindNumber) {
			texts = append(texts, v.Text())
		}
		return v.HasSecret()
	})
	return texts
}

// withOtherSecrets returns values in which each secret differs, and has the same form. Whatever a chart renders
// differently from them comes from a secret, be it encoded, cut up or hashed.
func withOtherSecrets(values value.Value, alter func(string) string) value.Value {
	other := values
	field{}.walk(values, func(at field, v value.Value) bool {
		if n, whole := v.Int(); v.IsSecret() && v.Kind() == value.KindNumber && whole {
			other = other.With(at.path, value.Int(n^1))
		} else if v.IsSecret() && v.Kind() == value.KindString {
			other = other.With(at.path, value.String(alter(v.Text())))
		}
		return v.HasSecret()
	})
	return other
}

func alterAll(text string) string { return strings.Map(neighbor, text) }

// alterEnd changes the last letter or digit only, for a chart that checks how a secret starts.
func alterEnd(text string) string {
	i := strings.LastIndexFunc(text, func(r rune) bool { return neighbor(r) != r })
	if i < 0 {
		return text
	}
	return text[:i] + alterAll(text[i:])
}

func neighbor(r rune) rune {
	for _, span := range []string{"az", "AZ", "09"} {
		if first, last := rune(span[0]), rune(span[1]); first <= r && r <= last {
			return first + (r-first+1)%(last-first+1)
		}
	}
	return r
}

// staysPlain reports whether a path is one of those that say which object it is, or how Helm treats it.
func staysPlain(path string) bool {
	names := slices.Contains([]string{"apiVersion", "kind", "metadata.name", "metadata.namespace"}, path)
	return names || strings.HasPrefix(path, `metadata.annotations["helm.sh/`)
}

// markDerived marks what differs in a render from other secrets.
func markDerived(items, other []*item) {
	byKey := map[string]*item{}
	for _, it := range other {
		byKey[it.role+keyOf(it.object)] = it
	}
	for i, it := range items {
		twin := byKey[it.role+keyOf(it.object)]
		if len(other) == len(items) && other[i].kind() == it.kind() {
			twin = other[i]
		}
		if twin == nil {
			continue
		}
		for _, at := range differences(it.tree(), twin.tree()) {
			it.mark(at.path)
		}
	}
}

func (it *item) mark(path value.Path) {
	switch text := path.String(); {
	case text == "metadata", text == "metadata.annotations": // parts of these must stay plain
		for key := range it.tree().At(path).Fields() {
			it.mark(path.Append(value.Key(key)))
		}
	case !staysPlain(text):
		it.set(path, it.tree().At(path).Secret())
	}
}

// markRepeats marks the fields that repeat a secret of a tree. Open lists texts that are no secret.
func markRepeats(items []*item, tree value.Value, open ...string) error {
	var trail secrets.Trail
	trail.Follow(tree, open...)
	if trail.IsEmpty() {
		return nil
	}
	for _, it := range items {
		if trail.Holds(it.name()) || trail.Holds(it.namespace()) {
			return &diag.Error{
				Cause: fmt.Errorf("the name of the %s at %s holds a secret, and names are stored and shown in clear", it.kind(), it.source),
				Next:  "make the name from a value that is not secret",
			}
		}
		certain, possible := trail.Find(it.tree())
		for _, path := range slices.Concat(certain, possible) {
			it.mark(path)
		}
	}
	return nil
}
