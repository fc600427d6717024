package explain

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Search returns the tokens that match every word of a query, in any case, best first.
// A word may be part of a token, or of a product's common name. With no words it returns
// the tokens as they are, and with no match an error that suggests another query.
func Search(packages registry.Registry, tokens []string, query string) ([]string, error) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(query), "_", " ")) // no token has one, and tls_private_key should match
	if len(words) == 0 {
		return tokens, nil
	}
	known, err := loadProducts()
	if err != nil {
		return nil, err
	}
	if found := rank(packages, tokens, known.terms(words)); len(found) > 0 {
		return found, nil
	}
	next := "try fewer or shorter words; `purlin add --from` brings in types that are not built in"
	if near := respell(packages, words, tokens, known); len(rank(packages, tokens, known.terms(near))) > 0 {
		next = fmt.Sprintf("did you mean %q?", strings.Join(near, " "))
	}
	return nil, &diag.Error{Cause: fmt.Errorf("no type matches %q", strings.Join(words, " ")), Next: next}
}

// term is one word of a query, or the words of a product's name.
type term struct {
	words []string
	meant meaning
}

// How far a token is from a term. All that a product's name stands for comes before these.
const (
	isName = 10 * (iota + 1)
	isAPI
	inName
	elsewhere
)

// candidate is a token in lower case, taken apart.
type candidate struct {
	token, lower, pkg, api, version, name string
}

func newCandidate(token string) candidate {
	c := candidate{token: token, lower: strings.ToLower(token)}
	parsed, _ := schema.ParseToken(c.lower)
	c.pkg, c.name = parsed.Package, parsed.Name
	c.api, c.version = parsed.API()
	return c
}

func (t term) distance(c candidate) (distance int, matches bool) {
	if place := t.meant.place(c.token); place >= 0 {
		return min(place, isName-1), true
	}
	joined := strings.Join(t.words, "")
	switch {
	case strings.HasSuffix(c.lower, ":"+joined), c.name+"s" == joined:
		return isName, true
	case c.api == joined:
		return isAPI, true
	case strings.Contains(c.name, joined):
		return inName, true
	}
	return elsewhere, !slices.ContainsFunc(t.words, func(word string) bool { return !strings.Contains(c.lower, word) })
}

// order is what matches are sorted by: nearness to the terms, then stable versions, APIs
// that Purlin knows well, and short names. It is nil if a term does not match.
func (c candidate) order(packages registry.Registry, terms []term) []int {
	total := 0
	for _, t := range terms {
		distance, matches := t.distance(c)
		if !matches {
			return nil
		}
		total += distance
	}
	unless := func(holds bool) int {
		if holds {
			return 0
		}
		return 1
	}
	stable := strings.Trim(c.version, "v0123456789") == ""
	return []int{total, unless(stable), unless(c.isWellKnown(packages)), len(c.name)}
}

func (c candidate) isWellKnown(packages registry.Registry) bool {
	entry := packages.Find(c.pkg)
	return entry != nil && entry.Explain.WellKnown != nil && entry.Explain.WellKnown(c.api)
}

func rank(packages registry.Registry, tokens []string, terms []term) []string {
	type match struct {
		candidate
		order []int
	}
	var matches []match
	for _, token := range tokens {
		c := newCandidate(token)
		if order := c.order(packages, terms); order != nil {
			matches = append(matches, match{c, order})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(slices.Compare(a.order, b.order), cmp.Compare(a.api, b.api), cmp.Compare(b.version, a.version))
	})
	found := make([]string, len(matches))
	for i, m := range matches {
		found[i] = m.token
	}
	return found
}

// respell puts in the place of each term that matches nothing the nearest product name,
// or word of the tokens that the other terms match.
func respell(packages registry.Registry, words, tokens []string, known products) (near []string) {
	const longest = 300 // comparing costs time in proportion
	terms := known.terms(words)
	isLost := func(t term) bool { return len(rank(packages, tokens, []term{t})) == 0 }
	vocabulary := slices.Sorted(maps.Keys(known))
	for _, token := range rank(packages, tokens, slices.DeleteFunc(slices.Clone(terms), isLost)) {
		c := newCandidate(token)
		vocabulary = append(vocabulary, c.name, c.api, c.api+"/"+c.version+":"+c.name)
	}
	for _, t := range terms {
		text := strings.Join(t.words, " ")
		if len(text) <= longest && isLost(t) {
			text = cmp.Or(diag.Nearest(text, vocabulary), text)
		}
		near = append(near, strings.Fields(text)...)
	}
	return near
}
