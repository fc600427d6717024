package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// knownTypes are the built-in types, and inside a project those that it has added.
type knownTypes struct {
	*gen.Schemas
	packages registry.Registry
	dir      string // empty outside a project
	module   string
}

func (a *app) knownTypes() (knownTypes, error) {
	known := knownTypes{packages: a.packages, module: "myproject"} // for examples where there is no module to generate into
	found, err := project.Find(a.dir)
	if errors.Is(err, project.ErrNotFound) {
		known.Schemas, err = gen.OpenFS(nil, a.packages)
	} else if err == nil {
		known.dir, known.module = found.Dir, cmp.Or(found.Module, known.module)
		known.Schemas, err = gen.Open(found.Dir, a.packages)
	}
	return known, err
}

func (k knownTypes) search(query string, lookups bool) ([]string, error) {
	if lookups {
		return explain.Search(k.packages, k.packages.Lookups(), query)
	}
	tokens, err := k.Tokens()
	if err != nil {
		return nil, err
	}
	found, err := explain.Search(k.packages, tokens, query)
	if err != nil {
		if others, _ := explain.Search(k.packages, k.packages.Lookups(), query); len(others) > 0 {
			return nil, &diag.Error{
				Cause: fmt.Errorf("no type matches %q, but for some that can only be looked up, such as %s", query, others[0]),
				Next:  "add --lookups",
			}
		}
	}
	return found, err
}

func (k knownTypes) explain(typeAndField string) (explain.Explanation, error) {
	word, field := explain.Split(typeAndField)
	if err := checkIsToken(k.packages, word); err != nil {
		return explain.Explanation{}, err
	}
	token, err := k.Resolve(word)
	if err != nil {
		return explain.Explanation{}, err
	}
	return explain.Explain(k.packages, k, registry.Project{Dir: k.dir}, token, field)
}

// checkIsToken answers a plain word such as Bucket with what a search finds first.
func checkIsToken(packages registry.Registry, word string) error {
	if strings.Contains(word, ":") {
		return nil
	}
	const most = 3
	next := "run `purlin types WORD` to search the types"
	if found, _ := explain.Search(packages, packages.Tokens(), word); len(found) > 0 && word != "" {
		next = "did you mean " + strings.Join(found[:min(len(found), most)], " or ") + "? Otherwise " + next
	}
	return &diag.Error{Cause: fmt.Errorf("unknown type %q: a type is written as API/VERSION:Name", word), Next: next}
}
