package engine

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/purlin-iac/purlin/internal/secrets"
)

// isNearMiss reports whether one key is likely a slip for another. A yes stops a run,
// so it is stricter than diag.Nearest, which only suggests.
func isNearMiss(typed, meant string) bool {
	a, b := folded(typed), folded(meant)
	switch {
	case a == b:
		return true
	case areSiblings(typed, meant):
		return false
	case len(a) > 1 && len(b) > 1 && singular(a) == singular(b):
		return true
	case isSwap(a, b), isReordered(typed, meant):
		return true
	}
	slips := min(levenshtein.ComputeDistance(a, b), levenshtein.ComputeDistance(singular(a), singular(b)))
	if isSwap(singular(a), singular(b)) {
		slips = 1
	}
	if slips == 1 {
		return max(len(a), len(b)) >= 4
	}
	// Two slips in a short word make another word, as in minReplicas and maxReplicas.
	ours, theirs := differingWords(typed, meant)
	return slips == 2 && min(len(ours), len(theirs)) >= 7
}

// folded drops case and separators.
func folded(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// singular gives a word and its plural one form, which need not be English.
func singular(word string) string {
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		return stem + "y"
	}
	for _, ending := range []string{"sses", "xes", "ches", "shes"} {
		if strings.HasSuffix(word, ending) {
			return strings.TrimSuffix(word, "es")
		}
	}
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// areSiblings reports whether two keys are of one series, as db1 and db2 or zoneA and zoneB are.
func areSiblings(a, b string) bool {
	ours, theirs := differingWords(a, b)
	if ours == theirs {
		return strings.ContainsFunc(a, unicode.IsDigit) && strings.ContainsFunc(b, unicode.IsDigit) && !isReordered(a, b)
	}
	return len(ours) == 1 && len(theirs) == 1
}

// differingWords returns the letters of each key, less the words that both start or end with.
func differingWords(a, b string) (string, string) {
	ours, theirs := secrets.Words(a), secrets.Words(b)
	for len(ours) > 0 && len(theirs) > 0 && ours[0] == theirs[0] {
		ours, theirs = ours[1:], theirs[1:]
	}
	for len(ours) > 0 && len(theirs) > 0 && ours[len(ours)-1] == theirs[len(theirs)-1] {
		ours, theirs = ours[:len(ours)-1], theirs[:len(theirs)-1]
	}
	return strings.Join(ours, ""), strings.Join(theirs, "")
}

// isSwap reports whether two words of three letters or more differ by one pair of neighbors.
func isSwap(a, b string) bool {
	if len(a) != len(b) || len(a) < 3 {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// isReordered reports whether two keys have the same words in another order.
func isReordered(a, b string) bool {
	ours, theirs := secrets.Words(a), secrets.Words(b)
	return !slices.Equal(ours, theirs) && slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs)))
}
