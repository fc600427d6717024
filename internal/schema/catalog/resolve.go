package catalog

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// ErrUnknownType is in the chain of each error about a type that does not exist.
var ErrUnknownType = errors.New("unknown type")

// ResolveAmong returns the one token that word names, with or without its package.
func ResolveAmong(word string, tokens []string) (string, error) {
	var matches []string
	for _, token := range tokens {
		if token == word || withoutPackage(token) == word {
			matches = append(matches, token)
		}
	}
	switch len(matches) {
	case 0:
		return "", unknownType(word, tokens)
	case 1:
		return matches[0], nil
	}
	return "", &diag.Error{
		Cause: fmt.Errorf("the type %q is ambiguous", word),
		Next:  "write " + strings.Join(matches, " or "),
	}
}

func unknownType(word string, tokens []string) error {
	next := "run `purlin types WORD` to search the types"
	if near := suggestions(word, tokens); len(near) > 0 {
		next = "did you mean " + strings.Join(near, " or ") + "? Otherwise " + next
	}
	return &diag.Error{Cause: fmt.Errorf("%w %q", ErrUnknownType, word), Next: next}
}

// suggestions returns a few tokens that are like word in as many parts as it has.
func suggestions(word string, tokens []string) []string {
	const most = 3
	if len(word) > 300 {
		return nil
	}
	byTail := map[string][]string{}
	var tails []string
	for _, token := range tokens {
		tail := token
		for range 2 - strings.Count(word, ":") {
			tail = withoutPackage(tail)
		}
		byTail[tail] = append(byTail[tail], token)
		tails = append(tails, tail)
	}
	near := byTail[diag.Nearest(word, tails)]
	return near[:min(len(near), most)]
}

func withoutPackage(token string) string {
	_, rest, _ := strings.Cut(token, ":")
	return rest
}
