package explain

import (
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

const (
	deepestField     = 4
	mostFieldMatches = 20
)

// rankByFields finds the types in which the words that the token lacks are those of one argument: of its path, or of a value of its
// enum. So "deletion protection" finds an instance. It unpacks every stable API, and so serves only where the names give nothing.
func rankByFields(packages registry.Registry, candidates []candidate, terms []term) []string {
	byAPI := map[schema.Token][]candidate{}
	for _, c := range candidates {
		if token, _ := schema.ParseToken(c.token); c.isStable() {
			token.Name = ""
			byAPI[token] = append(byAPI[token], c)
		}
	}
	var matches []match
	var mu sync.Mutex
	var wg sync.WaitGroup
	for module, members := range byAPI {
		wg.Go(func() {
			api, err := packages.Load(module.Package, module.Module)
			if err != nil || api == nil { // whoever uses the type is told
				return
			}
			for _, c := range members {
				if distance, found := fieldDistance(api, c, terms); found {
					mu.Lock()
					matches = append(matches, match{c, c.order(distance)})
					mu.Unlock()
				}
			}
		})
	}
	wg.Wait()
	found := sorted(matches)
	return found[:min(len(found), mostFieldMatches)]
}

func fieldDistance(api *schema.API, c candidate, terms []term) (total int, found bool) {
	token, _ := schema.ParseToken(c.token)
	resource := api.Resources[token.Name]
	if resource == nil || resource.Kube != nil && resource.Kube.Patch {
		return 0, false
	}
	var lacking []string
	for _, t := range terms {
		distance, matches := t.distance(c)
		if !matches {
			lacking, distance = append(lacking, t.words...), inField
		}
		total += distance
	}
	depth := depthOf(api, resource.Args, lacking)
	if !c.wellKnown {
		total += littleKnown // a word is in the fields of many types, and the common ones are likelier meant
	}
	return total + depth, depth > 0
}

// depthOf returns how deep the first argument lies whose path and values have all the words, or 0.
func depthOf(api *schema.API, args schema.Fields, words []string) int {
	type place struct {
		fields  schema.Fields
		lacking []string
	}
	type visit struct {
		object  string
		lacking int
	}
	seen := map[visit]bool{}
	level := []place{{args, words}}
	for depth := 1; depth <= deepestField; depth++ {
		var next []place
		for _, at := range level {
			for _, f := range at.fields {
				if f.Flags.Has(unsettable) {
					continue
				}
				t := f.Type.Innermost()
				lacking := without(at.lacking, f.Name)
				completes := func(value string) bool { return len(without(lacking, value)) == 0 }
				if len(lacking) == 0 || slices.ContainsFunc(t.Enum, completes) {
					return depth
				}
				if v := (visit{t.Ref, len(lacking)}); t.Ref != "" && !seen[v] {
					seen[v] = true
					next = append(next, place{api.Fields(t.Ref), lacking})
				}
			}
		}
		level = next
	}
	return 0
}

// without returns the words that a name lacks.
func without(words []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(words), spell(name).has)
}
