package secrets

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/value"
)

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
func forms(text string) []string { return formsUpTo(math.MaxInt, text) }

// formsUpTo leaves out the forms that are longer than a limit, and saves itself most of them.
func formsUpTo(limit int, text string) []string {
	var all []string
	for _, reading := range readings(text) {
		if len(reading) < shortest {
			continue
		}
		if len(reading)/2 <= limit { // no spelling is under half as long
			all = append(all, spellings(reading)...)
		}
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
	return slices.DeleteFunc(all, func(form string) bool { return len(form) > limit })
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
		all = append(all, inHex, strings.ToUpper(inHex), strings.Trim(fmt.Sprintf("%d", []byte(text)), "[]")) // as Go prints a Secret's data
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
