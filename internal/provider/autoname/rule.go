package autoname

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// Rule is a stack's own way to name objects. Its zero value leaves that to the provider.
type Rule struct {
	// Pattern is text with placeholders: ${name}, ${uuid}, ${hex(N)}, ${alphanum(N)}, ${string(N)} and ${num(N)}.
	Pattern string `json:"pattern,omitempty"`
	// Enforce forbids the provider to adapt the name to its service.
	Enforce bool `json:"enforce,omitempty"`
	// Disabled means that the program must name every new object.
	Disabled bool `json:"disabled,omitempty"`
	// Specific is set for a rule that was written for this package or type, not for all.
	Specific bool `json:"specific,omitempty"`
}

// Forbidden is why an object with no name is refused under a disabled rule.
const Forbidden = "it has no name, and the stack's settings disable automatic names"

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyz"
	hexes   = digits + "abcdef"
)

var (
	placeholder = regexp.MustCompile(`\$\{(?:name|uuid|(hex|alphanum|string|num)\((\d{1,3})\))\}`)
	alphabets   = map[string]string{"hex": hexes, "alphanum": letters + digits, "string": letters, "num": digits}
)

// Name fills in the pattern. The same logical name and suffix give the same result, so an apply keeps its plan's names.
func (r Rule) Name(logical, suffix string) string {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(logical + "\n" + suffix))))
	draw := func(alphabet string, length int) string {
		drawn := make([]byte, length)
		for i := range drawn {
			drawn[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(drawn)
	}
	return placeholder.ReplaceAllStringFunc(r.Pattern, func(found string) string {
		switch found {
		case "${name}":
			return logical
		case "${uuid}":
			return fmt.Sprintf("%s-%s-%s-%s-%s", draw(hexes, 8), draw(hexes, 4), draw(hexes, 4), draw(hexes, 4), draw(hexes, 12))
		}
		parts := placeholder.FindStringSubmatch(found)
		length, _ := strconv.Atoi(parts[2]) // at most three digits
		return draw(alphabets[parts[1]], length)
	})
}

// Repeats reports whether a replacement would get the name of the object that it replaces.
func (r Rule) Repeats() bool {
	if r.Pattern == "" {
		return r.Disabled
	}
	return !placeholder.MatchString(strings.ReplaceAll(r.Pattern, "${name}", ""))
}

// Valid reports whether Name knows every placeholder in the pattern.
func (r Rule) Valid() bool {
	return !strings.Contains(placeholder.ReplaceAllString(r.Pattern, ""), "${")
}
