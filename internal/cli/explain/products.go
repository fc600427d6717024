package explain

import (
	_ "embed"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/urn"
)

//go:embed products.yaml
var productsFile []byte

// products gives the types that a name in common use stands for, by that name in lower case.
type products map[string]meaning

// meaning lists tokens, or their starts, best first.
type meaning []string

func loadProducts() (products, error) {
	var entries products
	if err := yaml.Unmarshal(productsFile, &entries); err != nil {
		return nil, err
	}
	byName := products{}
	for names, meant := range entries {
		for name := range strings.SplitSeq(names, ", ") {
			byName[name] = meant
		}
	}
	return byName, nil
}

// place returns where a token comes in the meaning, or -1.
func (m meaning) place(token string) int {
	return slices.IndexFunc(m, func(entry string) bool {
		if strings.HasSuffix(entry, "/") || strings.HasSuffix(entry, ":") {
			return strings.HasPrefix(token, entry) || strings.HasPrefix(urn.ShortType(token), entry)
		}
		return token == entry || urn.ShortType(token) == entry
	})
}

// terms groups words into the longest product names that they spell, and single words.
func (p products) terms(words []string) (terms []term) {
	for len(words) > 0 {
		n := len(words)
		for n > 1 && p[strings.Join(words[:n], " ")] == nil {
			n--
		}
		terms, words = append(terms, term{words[:n], p[strings.Join(words[:n], " ")]}), words[n:]
	}
	return terms
}
