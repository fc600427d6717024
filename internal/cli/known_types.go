package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/library"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// knownTypes are the built-in types, and inside a project those that it has added.
type knownTypes struct {
	*gen.Schemas
	packages  registry.Registry
	dir       string // empty outside a project
	module    string
	libraries []registry.Library
	// brief is set for completion, which downloads nothing and needs no example.
	brief bool
}

func (a *app) knownTypes() (knownTypes, error) {
	known := knownTypes{packages: a.packages, module: "myproject"} // for examples where there is no module to generate into
	found, err := project.Find(a.dir)
	if errors.Is(err, project.ErrNotFound) {
		known.Schemas, err = gen.OpenFS(nil, a.packages)
	} else if err == nil {
		known.dir, known.module = found.Dir, cmp.Or(found.Module, known.module)
		known.libraries, _ = library.Find(a.ctx, found, gomodule.Options{Offline: true}) // a plan reports one that is missing
		known.Schemas, err = gen.Open(found.Dir, a.packages, known.libraries...)
	}
	return known, err
}

func (k knownTypes) search(query string, lookups bool, hosted []string) ([]string, error) {
	if lookups {
		return explain.Search(k.packages, slices.Concat(k.packages.Lookups(), hosted), query)
	}
	tokens, err := k.Tokens()
	if err != nil {
		return nil, err
	}
	tokens = slices.Compact(slices.Sorted(slices.Values(slices.Concat(tokens, hosted))))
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

// explain describes a type, with an example, or one of its fields.
func (k knownTypes) explain(ctx context.Context, typeAndField string) (explain.Explanation, error) {
	word, field := explain.Split(typeAndField)
	if isGoType(word) {
		return explainGoType(ctx, k.dir, word, field)
	}
	request := gen.AddRequest{Packages: k.packages, Dir: k.dir, Module: k.module}
	var source schema.Source = k
	var token string
	if hosted, isHosted := gen.ParseHosted(k.packages, word); isHosted {
		api, r, err := k.describe(ctx, hosted)
		if err != nil {
			return explain.Explanation{}, err
		}
		source, token, request.From = oneAPI{api}, api.Token(r.Name), []*schema.API{api}
	} else {
		err := checkIsToken(k.packages, word)
		if err == nil {
			token, err = k.Resolve(word)
		}
		if err == nil && !k.brief {
			source, err = k.Described(ctx, k.dir, token)
		}
		if err != nil {
			return explain.Explanation{}, err
		}
	}
	files := registry.Project{Dir: k.dir, Libraries: func() ([]registry.Library, error) { return k.libraries, nil }}
	told, err := explain.Explain(k.packages, source, files, token, field)
	if err != nil || told.Field != nil || k.brief {
		return told, err
	}
	example, err := explain.ExampleOf(ctx, k.whereGenerated(request, token), token)
	told.Example = &example
	return told, err
}

// whereGenerated turns a request to the library that has a type, unless the project has it too.
func (k knownTypes) whereGenerated(request gen.AddRequest, token string) gen.AddRequest {
	own, _ := k.Own() // the type has been explained, so its records are whole
	lent, _ := k.Lent(token)
	if len(lent) > 0 && !slices.Contains(own, token) {
		request.Dir, request.Module = lent[0].Dir, lent[0].Module
	}
	return request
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
