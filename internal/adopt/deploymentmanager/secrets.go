package deploymentmanager

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/value"
)

// shortestTraced keeps a very short secret from making secrets of unrelated text.
const shortestTraced = 6

// soundsSecret reports whether a name, such as DB_PASSWORD, is one that people give a secret.
func soundsSecret(name string) bool {
	letters := strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	return slices.ContainsFunc([]string{"password", "passwd", "passphrase", "token", "apikey", "privatekey", "secretkey", "secret"},
		func(ending string) bool { return strings.HasSuffix(letters, ending) })
}

// guessSecrets marks the text that goes by a secret's name, in a map or in a list of
// keys and values. A config has no way to say what is secret. The arguments themselves
// are left to the schema, since one of them may be the id of a secret.
func guessSecrets(inputs value.Object) value.Object {
	return inputs.Value().Transform(func(path value.Path, v value.Value) (value.Value, bool) {
		if len(path) < 2 || v.Kind() != value.KindString || v.IsZero() {
			return v, v.IsSecret()
		}
		name, _ := path[len(path)-1].Key()
		if pair := inputs.At(path[:len(path)-1]); name == "value" {
			name = cmp.Or(pair.Get("key").Text(), pair.Get("name").Text())
		} else if name == "secret" { // in Google's APIs that field names one
			return v, true
		}
		return v.SecretIf(soundsSecret(name)), true
	}).Fields()
}

// traceSecrets marks each text that holds a secret of any member, as one that a
// template or a reference has pasted into a script does.
func traceSecrets(members []*member) {
	var known []string
	for _, m := range members {
		configured := guessSecrets(value.Object{"properties": m.final.Value()})
		eachText(value.List(m.object.Inputs.Value(), m.object.Outputs.Value(), configured.Value()), nil, func(_ value.Path, v value.Value) {
			if v.IsSecret() && len(v.Text()) >= shortestTraced {
				known = append(known, v.Text())
			}
		})
	}
	for _, m := range members {
		eachText(m.object.Inputs.Value(), nil, func(path value.Path, v value.Value) {
			// An id is never secret: it is in every URL.
			if strings.Contains(m.id, v.Text()) {
				return
			}
			if slices.ContainsFunc(known, func(secret string) bool { return strings.Contains(v.Text(), secret) }) {
				m.object.Inputs = m.object.Inputs.With(path, v.Secret())
			}
		})
	}
}

// eachText visits the strings of a tree in order. One inside a secret is secret.
func eachText(v value.Value, path value.Path, visit func(value.Path, value.Value)) {
	if v.Kind() == value.KindString {
		visit(path, v)
	}
	for _, key := range v.Fields().Keys() {
		eachText(v.Get(key), path.Append(value.Key(key)), visit)
	}
	for i := range v.Items() {
		eachText(v.At(value.Path{value.Index(i)}), path.Append(value.Index(i)), visit)
	}
}
