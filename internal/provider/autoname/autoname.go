// Package autoname makes the name of an object that the program leaves unnamed: the
// resource's logical name in lower-case letters and digits, followed by a random suffix.
package autoname

import (
	"slices"
	"strings"
)

// Make returns a name of at most limit bytes: "My Logs" and "0a1b2c3" give "my-logs-0a1b2c3".
func Make(logical, suffix string, limit int) string {
	stem := strings.Join(words(logical), "-")
	if !startsWithLetter(stem) {
		stem = "r" + stem
	}
	return join(stem, "-", suffix, limit)
}

// Fitting is Make for a service with rules of its own. It returns the longest name that fits
// accepts, trying hyphens, then underscores, then no separator. It is "" if there is none.
func Fitting(logical, suffix string, limit int, fits func(name string) bool) string {
	parts := words(logical)
	if len(parts) == 0 || !startsWithLetter(parts[0]) {
		parts = slices.Insert(parts, 0, "r")
	}
	for _, separator := range []string{"-", "_", ""} {
		stem := strings.Join(parts, separator)
		tail := len(separator) + len(suffix)
		for length := min(limit, len(stem)+tail); length > tail; length-- {
			if name := join(stem, separator, suffix, length); fits(name) {
				return name
			}
		}
	}
	return ""
}

// join cuts the stem so that the whole name has at most limit bytes.
func join(stem, separator, suffix string, limit int) string {
	room := min(len(stem), limit-len(separator)-len(suffix))
	return strings.TrimRight(stem[:room], separator) + separator + suffix
}

func words(logical string) []string {
	return strings.FieldsFunc(strings.ToLower(logical), func(r rune) bool {
		isLetter, isDigit := r >= 'a' && r <= 'z', r >= '0' && r <= '9'
		return !isLetter && !isDigit
	})
}

func startsWithLetter(text string) bool { return text != "" && text[0] >= 'a' }
