package diag

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate most like word, or "" if none is near enough to
// be what was meant.
func Nearest(word string, candidates []string) string {
	best, limit := "", max(2, len(word)/3)+1
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate))
		if alike := distance < max(len(word), len(candidate)); alike && distance < limit {
			best, limit = candidate, distance
		}
	}
	return best
}
