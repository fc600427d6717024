package cli

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/library"
	"github.com/purlin-iac/purlin/internal/project"
)

// withoutLent returns the words whose types the project must generate itself. For the others it names the library's
// package, since Go takes a second copy of a type for another type.
func (a *app) withoutLent(p *project.Project, words []string) (rest []string, err error) {
	libraries, err := library.Find(a.ctx, p, gomodule.Options{Notice: notice})
	if err != nil || len(libraries) == 0 {
		return words, err
	}
	schemas, err := gen.Open(p.Dir, a.packages, libraries...)
	if err != nil {
		return nil, err
	}
	own, err := schemas.Own()
	if err != nil {
		return nil, err
	}
	for _, word := range words {
		token, _ := schemas.Resolve(word) // Add reports an unknown type
		lent, err := schemas.Lent(token)
		if err != nil {
			return nil, err
		}
		// A hosted type is added all the same, since that is how a project pins its provider.
		_, isHosted := gen.ParseHosted(a.packages, word)
		if len(lent) == 0 || isHosted || slices.Contains(own, token) {
			rest = append(rest, word)
		}
		for _, from := range lent {
			a.say("The library %s has %s. To share values with it, import:\n\n  %q\n", from.Module, token, from.ImportPath)
		}
	}
	return rest, nil
}
