package explain

import (
	"slices"
	"strings"
	"unicode"
)

// fillers are the words of a query that say nothing about a type.
var fillers = []string{"a", "an", "the", "for", "of", "on", "in", "to", "with", "and", "my"}

// queryWords returns the words of a query in lower case. No token has an underscore, and tls_private_key should match.
func queryWords(query string) []string {
	var words []string
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		isToken := strings.ContainsAny(word, ":/.")
		words = append(words, strings.FieldsFunc(word, func(r rune) bool { return r == '_' || r == '-' && !isToken })...)
	}
	if telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(fillers, word) }); len(telling) > 0 {
		return telling
	}
	return words
}

// singular takes the ending off an English plural. It leaves short words such as dns alone.
func singular(word string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"ss", "ss"}, {"s", ""}} {
		if stem, isPlural := strings.CutSuffix(word, ending[0]); isPlural && len(stem) > 2 {
			return stem + ending[1]
		}
	}
	return word
}

// spelling is the words of a name such as sslCertificates or POSTGRES_16, in lower case.
type spelling []string

func spell(name string) (words spelling) {
	letters := []rune(name)
	start := 0
	end := func(at, next int) {
		if at > start {
			words = append(words, strings.ToLower(string(letters[start:at])))
		}
		start = next
	}
	for i, r := range letters {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			end(i, i+1)
		case i == 0 || !unicode.IsUpper(r):
		case !unicode.IsUpper(letters[i-1]), i+1 < len(letters) && unicode.IsLower(letters[i+1]):
			end(i, i)
		}
	}
	end(len(letters), 0)
	return words
}

// has reports whether one of the words, or several in a row, spell a word or its plural. So RouterNat has nat, and Destination has not.
func (s spelling) has(word string) bool {
	word = singular(word)
	for start := range s {
		run := ""
		for _, part := range s[start:] {
			run += part
			if singular(run) == word {
				return true
			}
			if !strings.HasPrefix(word, run) {
				break
			}
		}
	}
	return false
}
