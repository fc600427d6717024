package secrets

import (
	"iter"
	"slices"
	"strings"
)

// Texts under this length occur inside other words by chance.
const shortest = 4

// Each stem is this many times as long as the one before.
const stemGrowth = 4

// index finds any of many texts in time that does not grow with their number. Unlike
// a strings.Replacer, it takes another without being built anew. The zero value is ready.
type index struct {
	// anywhere says of each text whether it counts inside a longer word too.
	anywhere map[string]bool
	// lengths has a key for each stem of a text: its first 4, 16, 64 and so on bytes. Under its longest
	// stem is the text's length, in order with others. So a long text costs only where most of it may be.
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
	for ; len(start)*stemGrowth <= len(text); start = text[:len(start)*stemGrowth] {
		if _, known := x.lengths[start]; !known {
			x.lengths[start] = nil
		}
	}
	if i, known := slices.BinarySearch(x.lengths[start], len(text)); !known {
		x.lengths[start] = slices.Insert(x.lengths[start], i, len(text))
	}
}

func (x *index) remove(text string) { delete(x.anywhere, text) }

// lengthsAt yields the length of each text that starts at a position, the shortest first.
func (x *index) lengthsAt(text string, at int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n := 1; x.hasShort && n < shortest; n++ {
			if x.matches(text, at, at+n) && !yield(n) {
				return
			}
		}
		for stem := shortest; at+stem <= len(text); stem *= stemGrowth {
			lengths, known := x.lengths[text[at:at+stem]]
			if !known {
				return
			}
			for _, n := range lengths {
				if x.matches(text, at, at+n) && !yield(n) {
					return
				}
			}
		}
	}
}

// longestAt returns the length of the longest text that starts at a position, or 0.
func (x *index) longestAt(text string, at int) (longest int) {
	for n := range x.lengthsAt(text, at) {
		longest = n
	}
	return longest
}

// in yields each occurrence of one of the texts.
func (x *index) in(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(text) && !x.isEmpty(); at++ {
			for n := range x.lengthsAt(text, at) {
				if !yield(text[at : at+n]) {
					return
				}
			}
		}
	}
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
	for range x.in(text) {
		return true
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
