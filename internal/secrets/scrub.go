package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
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

// Scrubber removes the secrets that it has seen from text, in the forms in which a
// server or a program is likely to repeat them. One of under four bytes is removed
// wherever it is not part of a longer word. The zero value is ready, and it is safe
// for concurrent use.
type Scrubber struct {
	mu    sync.Mutex
	forms index
}

// NewScrubber returns a Scrubber that knows the secrets in the given objects.
func NewScrubber(objects ...value.Object) *Scrubber {
	s := new(Scrubber)
	for _, object := range objects {
		s.Learn(object.Value())
	}
	return s
}

// Learn notes the secrets in a tree.
func (s *Scrubber) Learn(tree value.Value) {
	if !tree.HasSecret() {
		return
	}
	secret, _ := texts(tree)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forms.add(Mask, true) // or else a second pass would garble the first one's masks
	for _, text := range secret {
		for _, form := range forms(text) {
			s.forms.add(form, true)
		}
		for _, form := range shortForms(text) {
			s.forms.add(form, false)
		}
		for _, form := range binaryForms(text) {
			s.forms.add(form, true)
		}
	}
}

// Scrub returns text with every known secret masked.
func (s *Scrubber) Scrub(text string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forms.isEmpty() {
		return text
	}
	var scrubbed strings.Builder
	for at := 0; at < len(text); {
		if n := s.forms.longestAt(text, at); n > 0 {
			scrubbed.WriteString(Mask)
			at += n
		} else {
			scrubbed.WriteByte(text[at])
			at++
		}
	}
	return scrubbed.String()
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

// readings returns text, and what it decodes to: bytes travel as base64, so that may be the secret proper.
func readings(text string) []string {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		decoded, err = base64.URLEncoding.DecodeString(text)
	}
	if err != nil || !utf8.Valid(decoded) {
		return []string{text}
	}
	return []string{text, string(decoded)}
}

// forms returns those of a secret's forms that are long enough not to occur by chance.
func forms(text string) []string {
	var all []string
	for _, reading := range readings(text) {
		if len(reading) < shortest {
			continue
		}
		all = append(all, spellings(reading)...)
		if trimmed := strings.TrimSpace(reading); len(trimmed) >= shortest {
			all = append(all, trimmed)
		}
		// A program's output is scrubbed a line at a time.
		for line := range strings.Lines(reading) {
			line = strings.TrimSpace(line)
			if len(line) >= 2*shortest {
				all = append(all, line)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// shortForms returns the forms of a secret that is too short for forms.
func shortForms(text string) (all []string) {
	for _, reading := range readings(text) {
		if trimmed := strings.TrimSpace(reading); len(trimmed) < shortest {
			all = append(all, spellings(trimmed)...)
		}
	}
	return all
}

// binaryForms returns how the bytes that a secret's base64 stands for look in a message: as
// they are, under %q, and after a trip through JSON, which replaces what is not UTF-8.
func binaryForms(text string) []string {
	data, err := value.DecodeBytes(text)
	if err != nil || len(data) < shortest {
		return nil
	}
	raw := string(data)
	quoted := strconv.Quote(raw)
	return []string{raw, quoted[1 : len(quoted)-1], string([]rune(raw))}
}

// spellings returns text as it is, escaped and encoded.
func spellings(text string) []string {
	quoted, asJSON := strconv.Quote(text), string(value.String(text).JSON())
	escaped, _ := json.Marshal(text) // a string cannot fail; Go servers escape <, > and & so
	all := []string{
		text, quoted[1 : len(quoted)-1], asJSON[1 : len(asJSON)-1], string(escaped[1 : len(escaped)-1]),
		url.QueryEscape(text), url.PathEscape(text), strings.TrimPrefix(url.UserPassword("", text).String(), ":"),
		base64.RawStdEncoding.EncodeToString([]byte(text)), base64.RawURLEncoding.EncodeToString([]byte(text)),
	}
	if len(text) >= shortest && len(text) <= longestInHex {
		inHex := hex.EncodeToString([]byte(text))
		all = append(all, inHex, strings.ToUpper(inHex), strings.Trim(fmt.Sprint([]byte(text)), "[]")) // as Go prints a Secret's data
	}
	return append(all, embedded(text)...)
}

// Keys and passwords are written in hex or as numbers, and whole files are not.
const longestInHex = 256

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
