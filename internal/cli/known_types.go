package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/cli/explain"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// knownTypes are the built-in types, and inside a project those that it has added.
type knownTypes struct {
	*gen.Schemas
	dir, module, quirksDir string
}

func (a *app) knownTypes() (known knownTypes, err error) {
	const anyModule = "myproject" // for examples where there is no module to generate into
	found, err := project.Find(a.dir)
	if errors.Is(err, project.ErrNotFound) {
		known.dir, known.module = os.DevNull, anyModule // it holds no gen folder
		known.Schemas, err = gen.OpenFS(nil)
	} else if err == nil {
		known.dir, known.module, known.quirksDir = found.Dir, cmp.Or(found.Module, anyModule), filepath.Join(found.Dir, workspace.QuirksDir)
		known.Schemas, err = gen.Open(found.Dir)
	}
	return known, err
}

func (k knownTypes) search(query string, lookups bool) ([]string, error) {
	if lookups {
		return explain.Search(catalog.LookupTokens(), query)
	}
	tokens, err := k.Tokens()
	if err != nil {
		return nil, err
	}
	found, err := explain.Search(tokens, query)
	if err != nil {
		if others, _ := explain.Search(catalog.LookupTokens(), query); len(others) > 0 {
			return nil, fmt.Errorf("no type matches %q, but for some that can only be looked up, such as %s\nnext: add --lookups", query, others[0])
		}
	}
	return found, err
}

func (k knownTypes) explain(typeAndField string) (explain.Explanation, error) {
	word, field := explain.Split(typeAndField)
	if err := checkIsToken(word); err != nil {
		return explain.Explanation{}, err
	}
	token, err := k.Resolve(word)
	if err != nil {
		return explain.Explanation{}, err
	}
	return explain.Explain(k, k.quirksDir, token, field)
}

// checkIsToken answers a plain word such as Bucket with what a search finds first.
func checkIsToken(word string) error {
	if strings.Contains(word, ":") {
		return nil
	}
	const most = 3
	next := "run `purlin types WORD` to search the types"
	if found, _ := explain.Search(catalog.Tokens(), word); len(found) > 0 && word != "" {
		next = "did you mean " + strings.Join(found[:min(len(found), most)], " or ") + "? Otherwise " + next
	}
	return &diag.Error{Cause: fmt.Errorf("unknown type %q: a type is written as API/VERSION:Name", word), Next: next}
}
