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

// extends reports whether a token starts with a type of the meaning, as NetworkPeering does with Network.
func (m meaning) extends(token string) bool {
	return slices.ContainsFunc(m, func(entry string) bool { return strings.HasPrefix(urn.ShortType(token), entry) })
}

// terms groups words into the longest product names that they spell, and single words.
func (p products) terms(words []string) (terms []term) {
	for len(words) > 0 {
		n := min(len(words), longestName)
		for n > 1 && p.find(words[:n]) == nil {
			n--
		}
		terms, words = append(terms, term{words[:n], p.find(words[:n])}), words[n:]
	}
	return terms
}

// longestName is the most words that a product's name may have.
const longestName = 5

// find returns the meaning of a name, which may be in the plural, or nil.
func (p products) find(words []string) meaning {
	name := strings.Join(words, " ")
	forms := []string{name, singular(name)}
	if !strings.HasSuffix(name, "ss") {
		forms = append(forms, strings.TrimSuffix(name, "s")) // as in vms, which is too short for singular
	}
	for _, form := range forms {
		if meant := p[form]; meant != nil {
			return meant
		}
	}
	return nil
}
