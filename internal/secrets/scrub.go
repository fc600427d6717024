package secrets

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

// Mask stands for a secret wherever one would be shown.
const Mask = "[secret]"

// Shorter texts occur by chance, and masking them would garble every message.
const shortest = 4

// Scrubber removes the secrets that it has seen from text, in the forms in which a
// server or a program is likely to repeat them. The zero value is ready, and it is
// safe for concurrent use.
type Scrubber struct {
	mu    sync.Mutex
	forms map[string]bool
	// lengths holds, in order, those of the forms that start alike. Unlike a
	// strings.Replacer, it takes another secret without being built anew.
	lengths map[string][]int
}

// Learn notes the secrets in a tree.
func (s *Scrubber) Learn(tree value.Value) {
	if !tree.HasSecret() {
		return
	}
	secret, _ := texts(tree)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forms == nil {
		s.forms, s.lengths = map[string]bool{}, map[string][]int{}
		s.add(Mask) // or else a second pass would garble the first one's masks
	}
	for _, text := range secret {
		for _, form := range forms(text) {
			s.add(form)
		}
	}
}

func (s *Scrubber) add(form string) {
	s.forms[form] = true
	start := form[:shortest]
	if i, known := slices.BinarySearch(s.lengths[start], len(form)); !known {
		s.lengths[start] = slices.Insert(s.lengths[start], i, len(form))
	}
}

// Scrub returns text with every known secret masked.
func (s *Scrubber) Scrub(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.forms) == 0 {
		return text
	}
	var scrubbed strings.Builder
	for text != "" {
		if n := s.longestAt(text); n > 0 {
			scrubbed.WriteString(Mask)
			text = text[n:]
		} else {
			scrubbed.WriteByte(text[0])
			text = text[1:]
		}
	}
	return scrubbed.String()
}

// longestAt returns the length of the longest form that text starts with, or 0.
func (s *Scrubber) longestAt(text string) int {
	for _, n := range slices.Backward(s.lengths[text[:min(shortest, len(text))]]) {
		if n <= len(text) && s.forms[text[:n]] {
			return n
		}
	}
	return 0
}

// Spread returns tree marked secret wherever inputs is, and wherever a string
// repeats one of the secrets in inputs. A secret that inputs also holds in the
// open, as a user name that is part of the object's name, does not spread.
func Spread(tree, inputs value.Object) value.Object {
	if tree == nil || !inputs.Value().HasSecret() {
		return tree
	}
	secret, public := texts(inputs.Value())
	var hidden []string
	for _, text := range secret {
		for _, form := range forms(text) {
			if !slices.ContainsFunc(public, func(open string) bool { return strings.Contains(open, form) }) {
				hidden = append(hidden, form)
			}
		}
	}
	return tree.Value().SecretLike(inputs.Value()).Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		repeats := node.Kind() == value.KindString &&
			slices.ContainsFunc(hidden, func(form string) bool { return strings.Contains(node.Text(), form) })
		return node.SecretIf(repeats), repeats || node.IsSecret()
	}).Fields()
}

// texts returns the strings and numbers of a tree, secret and public.
func texts(tree value.Value) (secret, public []string) {
	var walk func(value.Value, bool)
	walk = func(v value.Value, hidden bool) {
		hidden = hidden || v.IsSecret()
		switch {
		case v.Kind() != value.KindString && v.Kind() != value.KindNumber:
		case hidden:
			secret = append(secret, v.Text())
		default:
			public = append(public, v.Text())
		}
		for _, item := range v.Items() {
			walk(item, hidden)
		}
		for _, field := range v.Fields() {
			walk(field, hidden)
		}
	}
	walk(tree, false)
	return secret, public
}

func forms(text string) []string {
	plain := []string{text}
	// Bytes travel as base64, so the secret proper may be what the text decodes to.
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		plain = append(plain, string(decoded))
	}
	var all []string
	for _, p := range plain {
		if len(p) < shortest {
			continue
		}
		quoted, asJSON := strconv.Quote(p), string(value.String(p).JSON())
		all = append(all, p, quoted[1:len(quoted)-1], asJSON[1:len(asJSON)-1], url.QueryEscape(p), url.PathEscape(p),
			base64.RawStdEncoding.EncodeToString([]byte(p)), base64.RawURLEncoding.EncodeToString([]byte(p)))
		escaped, _ := json.Marshal(p) // a string cannot fail; Go servers escape <, > and & so
		all = append(append(all, string(escaped[1:len(escaped)-1])), embedded(p)...)
		// A program's output is scrubbed a line at a time.
		for line := range strings.Lines(p) {
			if line = strings.TrimSpace(line); len(line) >= 2*shortest {
				all = append(all, line)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// embedded returns what text looks like inside the base64 of something longer, as a
// password does in a Basic header: its whole groups of three bytes, at each alignment.
func embedded(text string) (cores []string) {
	for skip := range 3 {
		if whole := (len(text) - skip) / 3 * 3; whole >= 6 {
			core := []byte(text[skip : skip+whole])
			cores = append(cores, base64.StdEncoding.EncodeToString(core), base64.URLEncoding.EncodeToString(core))
		}
	}
	return cores
}
