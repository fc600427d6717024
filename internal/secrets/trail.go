package secrets

import (
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

// Trail finds secrets again after a program has had them as plain values, which carry
// no mark. All that it has to go by is their text, so it tells two sorts of find apart.
// A generated password does not turn up by chance, and is certain. A user name such as
// "app" may well, and is only possible.
//
// The zero value is ready, and it is safe for concurrent use.
type Trail struct {
	mu                sync.RWMutex
	certain, possible index
	// numbers holds the secrets that count as a number too, such as a PIN.
	numbers map[string]bool
}

// clue is a secret's text, and the name that it had.
type clue struct{ name, text string }

// Follow notes the secrets in a tree. Open lists texts that are no secret, beside the
// tree's own. It returns the secrets that it found inside others, marked.
func (t *Trail) Follow(tree value.Value, open ...string) (parts value.Value) {
	if !tree.HasSecret() {
		return parts
	}
	_, public := texts(tree)
	isPublic := map[string]bool{}
	for _, text := range slices.Concat(public, open) {
		isPublic[text] = true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var inner []value.Value
	for _, c := range cluesIn(tree) {
		for _, text := range readings(c.text) {
			t.add(clue{c.name, strings.TrimSpace(text)}, isPublic)
			for _, part := range partsOf(text) {
				if t.add(part, isPublic) {
					inner = append(inner, value.String(part.text))
				}
			}
		}
		if data, err := value.DecodeBytes(c.text); err == nil && len(data) >= 8 {
			t.certain.add(hex.EncodeToString(data), true) // a binary key has no other reading
		}
	}
	return value.List(inner...).Secret()
}

// add reports whether the clue is worth following.
func (t *Trail) add(c clue, isPublic map[string]bool) bool {
	named := IsSecretName(c.name)
	switch {
	case c.text == "", isSwitch(c.text):
		return false
	case !named && (len(c.text) < 3 || isPublic[c.text]):
		return false
	}
	long := len(c.text) >= 6
	insideWords := long || (named && len(c.text) >= 3)
	into := &t.possible
	if c.isCertain() && !isPublic[c.text] {
		into = &t.certain
	}
	for _, form := range spellings(c.text) {
		into.add(form, insideWords)
	}
	if named || long {
		if t.numbers == nil {
			t.numbers = map[string]bool{}
		}
		t.numbers[c.text] = true
	}
	return true
}

func (c clue) isCertain() bool {
	if len(c.text) < 8 {
		return false
	}
	couldBeName := !strings.ContainsFunc(c.text, func(r rune) bool { return !isLower(r) && r != '-' })
	if looksRandom(c.text) {
		return true
	}
	return IsSecretName(c.name) && !couldBeName
}

// cluesIn returns the secret strings and numbers of a tree.
func cluesIn(tree value.Value) (clues []clue) {
	var walk func(name string, v value.Value)
	walk = func(name string, v value.Value) {
		if v.IsSecret() && (v.Kind() == value.KindString || v.Kind() == value.KindNumber) {
			clues = append(clues, clue{name, v.Text()})
		}
		for _, item := range v.Items() {
			walk(name, item.SecretIf(v.IsSecret()))
		}
		for key := range v.Fields() {
			walk(key, v.Get(key))
		}
	}
	walk("", tree)
	return clues
}

// partsOf returns the secrets that a program may take out of a longer one: from JSON,
// from a URL, or from a file's lines. The rest of such a text is mostly boilerplate.
func partsOf(text string) []clue {
	var parts []clue
	if tree, err := value.ParseJSON([]byte(text)); err == nil {
		parts = cluesIn(tree.Secret())
	} else {
		for line := range strings.Lines(text) {
			parts = append(parts, clue{"", strings.TrimSpace(line)})
			if at := strings.IndexAny(line, "=:"); at >= 0 {
				parts = append(parts, clue{line[:at], strings.Trim(line[at+1:], " \t\r\n\"'")})
			}
		}
	}
	for _, part := range parts {
		if password := passwordIn(part.text); password != "" {
			parts = append(parts, clue{"password", password})
		}
	}
	return slices.DeleteFunc(parts, func(part clue) bool {
		isSecret := IsSecretName(part.name) || part.isCertain()
		return part.text == text || !isSecret
	})
}

// IsEmpty reports whether there is nothing to find.
func (t *Trail) IsEmpty() bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.certain.isEmpty() && t.possible.isEmpty()
}

// Holds reports whether text holds a secret for certain.
func (t *Trail) Holds(text string) bool {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return containsSecret(&t.certain, text, mostEncodings)
}

// Find returns where a tree repeats a secret without being marked, certainly or possibly.
// An object is found whole if a key holds one.
func (t *Trail) Find(tree value.Value) (certain, possible []value.Path) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	tree.Walk(func(at value.Path, node value.Value) bool {
		if node.IsSecret() {
			return false
		}
		for key := range node.Fields() {
			if len(at) > 0 && containsSecret(&t.certain, key, mostEncodings) {
				certain = append(certain, slices.Clone(at))
				return false
			}
		}
		switch isText := node.Kind() == value.KindString; {
		case isText && containsSecret(&t.certain, node.Text(), mostEncodings):
			certain = append(certain, slices.Clone(at))
		case isText && containsSecret(&t.possible, node.Text(), mostEncodings):
			possible = append(possible, slices.Clone(at))
		case node.Kind() == value.KindNumber && t.numbers[node.Text()]:
			possible = append(possible, slices.Clone(at))
		}
		return true
	})
	return certain, possible
}

// mostEncodings allows for a registry's login: base64 inside JSON inside base64.
const mostEncodings = 2

// containsSecret reports whether text holds one of the secrets, as it is or under base64.
func containsSecret(secrets *index, text string, encodings int) bool {
	if secrets.occursIn(text) {
		return true
	}
	if encodings == 0 || secrets.isEmpty() {
		return false
	}
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("+/-_", r) }) {
		if len(run) < shortest {
			continue
		}
		decoded, err := value.DecodeBytes(run)
		if err == nil && utf8.Valid(decoded) && containsSecret(secrets, string(decoded), encodings-1) {
			return true
		}
	}
	return false
}

// Mark returns tree with the values at the paths marked secret.
func Mark(tree value.Object, paths []value.Path) value.Object {
	if len(paths) == 0 {
		return tree
	}
	chosen := make(map[string]bool, len(paths))
	for _, path := range paths {
		chosen[path.String()] = true
	}
	return tree.Value().Transform(func(at value.Path, node value.Value) (value.Value, bool) {
		return node.Secret(), chosen[at.String()]
	}).Fields()
}
