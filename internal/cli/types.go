package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/explain"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) typesCommand() *cobra.Command {
	var lookups bool
	cmd := &cobra.Command{
		Use: "types [WORD...]", Short: "Search the resource types, by token or by product name",
		Example: examples("purlin types bucket", "purlin types cloud run", "purlin types compute/v1 firewall", "purlin types --lookups image"),
		RunE: func(_ *cobra.Command, words []string) error {
			known, err := a.knownTypes()
			if err != nil {
				return err
			}
			found, err := known.search(strings.Join(words, " "), lookups)
			if err != nil {
				return err
			}
			return a.report(found, strings.Join(found, "\n"))
		},
	}
	cmd.Flags().BoolVar(&lookups, "lookups", false, "search instead the types that can only be looked up")
	return cmd
}

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use: "explain TYPE[.FIELD]", Short: "Show a type's fields, what changing each one does, and an example", Args: cobra.ExactArgs(1),
		Example: examples("purlin explain storage/v1:Bucket", "purlin explain apps/v1:Deployment.spec.template"),
		RunE: func(_ *cobra.Command, args []string) error {
			known, err := a.knownTypes()
			if err != nil {
				return err
			}
			told, err := known.explain(args[0])
			if err != nil {
				return err
			}
			if told.Field == nil {
				example, err := explain.ExampleOf(a.ctx, known.dir, known.module, told.Token)
				if err != nil {
					return err
				}
				told.Example = &example
			}
			return a.report(told, told.Text())
		},
	}
}

// knownTypes are the built-in types, and inside a project those that it has added.
type knownTypes struct {
	*gen.Schemas
	dir, module, quirksDir string
}

func (a *app) knownTypes() (known knownTypes, err error) {
	const anyModule = "myproject" // for examples where there is no module to generate into
	found, err := project.Find(a.dir)
	if errors.Is(err, project.ErrNotFound) {
		known.dir, known.module = os.DevNull, anyModule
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
	token, err := k.Resolve(word)
	if err != nil {
		return explain.Explanation{}, err
	}
	return explain.Explain(k, k.quirksDir, token, field)
}
