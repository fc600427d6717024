package compose

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

var secretEndings = []string{"password", "passwd", "passphrase", "token", "apikey", "privatekey", "secretkey", "secretaccesskey", "secret"}

// soundsSecret reports whether a name, such as DB_PASSWORD, is one that people give a secret.
func soundsSecret(name string) bool {
	letters := strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(letters, ending) })
}

// GuessSecrets marks the text that goes by a secret's name, in a map or in a list of
// keys and values. No cloud says which of those are secret. The arguments themselves
// are left to the schema, since one of them may be the id of a secret.
func GuessSecrets(inputs value.Object) value.Object {
	return inputs.Value().Transform(func(path value.Path, v value.Value) (value.Value, bool) {
		if len(path) < 2 || v.Kind() != value.KindString || v.IsZero() {
			return v, v.IsSecret()
		}
		name, _ := path[len(path)-1].Key()
		switch name {
		case "value":
			pair := inputs.At(path[:len(path)-1])
			name = cmp.Or(pair.Get("key").Text(), pair.Get("name").Text())
		case "secret": // in Google's APIs that field names one
			return v, true
		}
		return v.SecretIf(soundsSecret(name)), true
	}).Fields()
}

// Tracer finds secrets that have been pasted into other text, such as a script or a URL.
type Tracer struct{ known *dictionary[struct{}] }

// NewTracer returns one that knows the secrets in some trees, but for any that is also a part of
// one of the ids. An id is never secret: it is in every URL.
func NewTracer(ids []string, trees ...value.Value) *Tracer {
	t := &Tracer{known: newDictionary[struct{}]()}
	for _, tree := range trees {
		if tree.HasSecret() {
			EachText(tree, nil, t.learn)
		}
	}
	for _, id := range ids {
		for i := range len(id) {
			t.known.longest(id[i:], func(length int, _ struct{}) bool {
				delete(t.known.entries, id[i:i+length])
				return false // a shorter one may start here too
			})
		}
	}
	return t
}

func (t *Tracer) learn(_ value.Path, v value.Value) {
	if !v.IsSecret() {
		return
	}
	t.known.put(v.Text(), struct{}{})
	// A Kubernetes Secret holds its values encoded. Plain words, such as a user's name, are kept there too.
	if data, err := value.DecodeBytes(v.Text()); err == nil && utf8.Valid(data) {
		if text := strings.TrimSpace(string(data)); strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) }) {
			t.known.put(text, struct{}{})
		}
	}
}

// Mark returns a tree in which each text that holds a known secret is secret.
func (t *Tracer) Mark(tree value.Value) value.Value {
	if len(t.known.entries) == 0 {
		return tree
	}
	return tree.Transform(func(_ value.Path, v value.Value) (value.Value, bool) {
		if v.Kind() != value.KindString {
			return v, v.IsSecret()
		}
		return v.SecretIf(t.known.occursIn(v.Text())), true
	})
}
