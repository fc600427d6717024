package codegen

import (
	"strings"
)

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isAlphanumeric(r rune) bool { return isLetter(r) || '0' <= r && r <= '9' }

// words returns the runs of ASCII letters and digits.
func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !isAlphanumeric(r) })
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// isPlain reports whether a name needs nothing but a capital to be a Go name.
func isPlain(name string) bool {
	return name != "" && isLetter(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool { return !isAlphanumeric(r) && r != '_' })
}

// exported makes an exported Go name of any text.
func exported(name string) string {
	if !isPlain(name) {
		parts := words(name)
		for i, part := range parts {
			parts[i] = capital(part)
		}
		name = strings.Join(parts, "")
	}
	if !isPlain(name) {
		return "X" + name
	}
	return capital(name)
}

// constantSuffix turns CREATE_OR_ACQUIRE into CreateOrAcquire, and keeps ClusterIP.
func constantSuffix(value string) string {
	parts := words(value)
	if len(parts) == 0 {
		return "Empty"
	}
	for i, part := range parts {
		if value == strings.ToUpper(value) {
			part = strings.ToLower(part)
		}
		parts[i] = capital(part)
	}
	return strings.Join(parts, "")
}
