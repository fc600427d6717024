package secrets

import (
	"slices"
	"strings"
)

// Texts under this length occur inside other words by chance.
const shortest = 4

// index finds any of many texts in time that does not grow with their number. Unlike
// a strings.Replacer, it takes another without being built anew. The zero value is ready.
type index struct {
	// anywhere says of each text whether it counts inside a longer word too.
	anywhere map[string]bool
	// lengths holds, in order, those of the texts that start alike.
	lengths  map[string][]int
	hasShort bool
}

func (x *index) isEmpty() bool { return len(x.anywhere) == 0 }

func (x *index) add(text string, anywhere bool) {
	if text == "" {
		return
	}
	if x.anywhere == nil {
		x.anywhere, x.lengths = map[string]bool{}, map[string][]int{}
	}
	x.anywhere[text] = x.anywhere[text] || anywhere
	if len(text) < shortest {
		x.hasShort = true
		return
	}
	start := text[:shortest]
	if i, known := slices.BinarySearch(x.lengths[start], len(text)); !known {
		x.lengths[start] = slices.Insert(x.lengths[start], i, len(text))
	}
}

// longestAt returns the length of the longest text that starts at a position, or 0.
func (x *index) longestAt(text string, at int) int {
	for _, n := range slices.Backward(x.lengths[text[at:min(at+shortest, len(text))]]) {
		if x.matches(text, at, at+n) {
			return n
		}
	}
	for n := shortest - 1; x.hasShort && n > 0; n-- {
		if x.matches(text, at, at+n) {
			return n
		}
	}
	return 0
}

func (x *index) matches(text string, start, end int) bool {
	if end > len(text) {
		return false
	}
	anywhere, known := x.anywhere[text[start:end]]
	if !known || anywhere {
		return known
	}
	return !splitsWord(text, start) && !splitsWord(text, end)
}

func (x *index) occursIn(text string) bool {
	if x.isEmpty() {
		return false
	}
	for at := range len(text) {
		if x.longestAt(text, at) > 0 {
			return true
		}
	}
	return false
}

// splitsWord reports whether a position lies between two letters or digits. The end of
// an escape, such as \n, \u0022 or %22, is not part of the word that follows it.
func splitsWord(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	if !isAlphanumeric(rune(text[at-1])) || !isAlphanumeric(rune(text[at])) {
		return false
	}
	escape := func(opening string, length int) bool {
		return at >= length && strings.HasPrefix(text[at-length:], opening)
	}
	return !escape(`\`, 2) && !escape(`\u`, 6) && !escape("%", 3)
}

func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isLower(r rune) bool        { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool        { return 'A' <= r && r <= 'Z' }
func isAlphanumeric(r rune) bool { return isDigit(r) || isLower(r) || isUpper(r) }
