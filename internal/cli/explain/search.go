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
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Search returns the tokens that match every word of a query, in any case, best first. A word may be
// part of a token, of its API's title or of a product's common name, and failing those of an argument. With no words it returns
// the tokens as they are, and with no match an error that suggests another query.
func Search(packages registry.Registry, tokens []string, query string) ([]string, error) {
	words := queryWords(query)
	if len(words) == 0 {
		return tokens, nil
	}
	known, err := loadProducts()
	if err != nil {
		return nil, err
	}
	candidates, terms := candidatesOf(packages, tokens), known.terms(words)
	if found := rank(candidates, terms); len(found) > 0 {
		return found, nil
	}
	if found := rankByFields(packages, candidates, terms); len(found) > 0 {
		return found, nil
	}
	return nil, &diag.Error{Cause: fmt.Errorf("no type matches %q", strings.Join(words, " ")), Next: suggest(candidates, words, known)}
}

// suggest offers another spelling, or else the query less one word.
func suggest(candidates []candidate, words []string, known products) string {
	const mostWords, mostShown = 8, 3
	const fewer = "try fewer or shorter words; `purlin add --from` brings in types that are not built in"
	finds := func(words []string) string {
		var shown []string
		for _, token := range rank(candidates, known.terms(words)) {
			shown = append(shown, urn.ShortType(token))
		}
		return strings.Join(shown[:min(len(shown), mostShown)], ", ")
	}
	if len(words) > mostWords {
		return fewer
	}
	near := respell(candidates, words, known)
	if found := finds(near); found != "" {
		return fmt.Sprintf("did you mean %q? That finds %s", strings.Join(near, " "), found)
	}
	for i := 0; i < len(words) && len(words) > 1; i++ {
		rest := slices.Delete(slices.Clone(words), i, i+1)
		if found := finds(rest); found != "" {
			return fmt.Sprintf("try fewer or shorter words: %q finds %s", strings.Join(rest, " "), found)
		}
	}
	return fewer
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
	wordOfName
	inTitle
	inName
	elsewhere
	inField
)

// littleKnown is added for an API that Purlin has no rules for.
const littleKnown = 25

// candidate is a token in lower case, taken apart.
type candidate struct {
	token, lower, api, version, name string
	nameWords, title                 spelling
	wellKnown                        bool
}

func candidatesOf(packages registry.Registry, tokens []string) []candidate {
	titles := map[string]spelling{}
	for _, entry := range catalog.Entries() {
		titles[entry.Package+":"+entry.Module()] = spell(strings.TrimSuffix(entry.Title, " API"))
	}
	candidates := make([]candidate, len(tokens))
	for i, token := range tokens {
		parsed, _ := schema.ParseToken(token)
		c := candidate{token: token, lower: strings.ToLower(token), name: strings.ToLower(parsed.Name), nameWords: spell(parsed.Name)}
		c.api, c.version = parsed.API()
		c.title = titles[parsed.Package+":"+parsed.Module]
		if entry := packages.Find(parsed.Package); entry != nil && entry.Explain.WellKnown != nil {
			c.wellKnown = entry.Explain.WellKnown(c.api)
		}
		candidates[i] = c
	}
	return candidates
}

func (t term) distance(c candidate) (distance int, matches bool) {
	if place := t.meant.place(c.token); place >= 0 {
		return min(place, isName-1), true
	}
	joined := strings.Join(t.words, "")
	switch {
	case strings.HasSuffix(c.lower, ":"+joined):
		return isName, true
	case c.name == singular(joined): // a word as typed outranks its singular, since https is no plural
		return isName + 1, true
	case c.api == joined:
		return isAPI, true
	case c.nameWords.has(joined) && strings.Contains(c.name, joined):
		return wordOfName, true
	case c.nameWords.has(joined):
		return wordOfName + 1, true
	case c.title.has(joined):
		return inTitle, true
	case strings.Contains(c.name, joined):
		return inName, true
	case t.meant.extends(c.token):
		return elsewhere, true
	}
	return elsewhere, !slices.ContainsFunc(t.words, func(word string) bool { return !strings.Contains(c.lower, word) })
}

func (c candidate) isStable() bool { return strings.Trim(c.version, "v0123456789") == "" }

// order is what matches are sorted by: nearness to the terms, then stable versions, APIs that Purlin knows well, and short names.
func (c candidate) order(distance int) []int {
	unless := func(holds bool) int {
		if holds {
			return 0
		}
		return 1
	}
	return []int{distance, unless(c.isStable()), unless(c.wellKnown), len(c.name)}
}

// distance reports how far a token is from all the terms.
func (c candidate) distance(terms []term) (total int, matches bool) {
	var spelled string
	for _, t := range terms {
		distance, matches := t.distance(c)
		if !matches {
			return 0, false
		}
		total, spelled = total+distance, spelled+strings.Join(t.words, "")
	}
	if len(terms) > 1 && c.name == singular(spelled) { // as "health check" does
		return min(total, isName), true
	}
	return total, true
}

type match struct {
	candidate
	order []int
}

func rank(candidates []candidate, terms []term) []string {
	var matches []match
	for _, c := range candidates {
		if distance, found := c.distance(terms); found {
			matches = append(matches, match{c, c.order(distance)})
		}
	}
	return sorted(matches)
}

func sorted(matches []match) []string {
	slices.SortFunc(matches, func(a, b match) int {
		byName := cmp.Or(cmp.Compare(a.api, b.api), cmp.Compare(b.version, a.version), cmp.Compare(a.token, b.token))
		return cmp.Or(slices.Compare(a.order, b.order), byName)
	})
	found := make([]string, len(matches))
	for i, m := range matches {
		found[i] = m.token
	}
	return found
}

// respell puts in the place of each term that matches nothing the nearest word of a product's
// name, or of the tokens that the other terms match.
func respell(candidates []candidate, words []string, known products) (near []string) {
	const longest = 300 // comparing costs time in proportion
	names := slices.Sorted(maps.Keys(known))
	if whole := strings.Join(words, " "); len(words) > 1 && len(whole) <= longest {
		if name := diag.Nearest(whole, names); name != "" && name != whole {
			return strings.Fields(name)
		}
	}
	terms := known.terms(words)
	isLost := func(t term) bool { return len(rank(candidates, []term{t})) == 0 }
	kept := slices.DeleteFunc(slices.Clone(terms), isLost)
	vocabulary := names
	for _, c := range candidates {
		if _, matches := c.distance(kept); matches {
			vocabulary = append(append(vocabulary, c.name, c.api, c.api+"/"+c.version+":"+c.name), c.nameWords...)
		}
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
