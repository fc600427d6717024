package discovery

import (
	"slices"
	"strings"
)

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

func isPlainWord(s string) bool {
	return s != "" && len(s) <= 100 && isAlphanumeric(rune(s[0])) && !strings.Contains(s, "..") &&
		!strings.ContainsFunc(s, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-", r) })
}

// upperCamel joins the ASCII words of s, each with a capital.
func upperCamel(s string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isAlphanumeric(r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}

func lowerCamel(s string) string {
	s = upperCamel(s)
	if s == "" {
		return s
	}
	return strings.ToLower(s[:1]) + s[1:]
}

// singular undoes the English plural of a collection's name.
func singular(word string) string {
	for _, ending := range [][2]string{
		{"eries", "eries"}, {"ies", "y"}, {"sses", "ss"}, {"atrices", "atrix"}, {"xes", "x"}, {"aches", "ache"},
		{"ches", "ch"}, {"shes", "sh"}, {"liases", "lias"}, {"lyses", "lysis"}, {"uses", "us"},
		{"orpora", "orpus"}, {"ss", "ss"}, {"aas", "aas"}, {"tatus", "tatus"}, {"s", ""},
	} {
		if stem, ok := strings.CutSuffix(word, ending[0]); ok && (ending[0] != "eries" || hasAnySuffix(stem, "s", "S")) {
			return stem + ending[1]
		}
	}
	return word
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// mentions reports whether text has any of the lower-case phrases, however it is wrapped.
func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// lastPart returns what follows the last dot.
func lastPart(dotted string) string { return dotted[strings.LastIndex(dotted, ".")+1:] }
