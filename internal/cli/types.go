package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/explain"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) typesCommand() *cobra.Command {
	var lookups bool
	cmd := &cobra.Command{
		Use: "types [WORD...]", Short: "List the resource types whose tokens hold every word", Example: "  purlin types bucket\n  purlin types compute/v1 firewall",
		RunE: func(_ *cobra.Command, words []string) error {
			known, err := a.knownTypes()
			if err != nil {
				return err
			}
			if lookups {
				known.tokens = catalog.LookupTokens()
			}
			var matching []string
			for _, token := range known.tokens {
				if holdsAll(token, words) {
					matching = append(matching, token)
				}
			}
			switch {
			case len(matching) == 0:
				return errors.New("no type matches\nnext: try a shorter word")
			case a.json:
				return printJSON(matching)
			}
			a.say("%s", strings.Join(matching, "\n"))
			return nil
		},
	}
	cmd.Flags().BoolVar(&lookups, "lookups", false, "list instead the types that can only be looked up")
	return cmd
}

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use: "explain TYPE[.FIELD]", Short: "Show a type's fields, and what changing each one does", Args: cobra.ExactArgs(1),
		Example: "  purlin explain storage/v1:Bucket\n  purlin explain compute/v1:Reservation.specificReservation",
		RunE: func(_ *cobra.Command, args []string) error {
			known, err := a.knownTypes()
			if err != nil {
				return err
			}
			word, field := explain.Split(args[0])
			token, err := known.resolve(word)
			if err != nil {
				return err
			}
			told, err := explain.Explain(known.schemas, known.quirksDir, token, field)
			if err != nil {
				return err
			}
			if a.json {
				return printJSON(told)
			}
			a.say("%s", told.Text())
			return nil
		},
	}
}

type knownTypes struct {
	tokens    []string
	resolve   func(word string) (string, error)
	schemas   schema.Source
	quirksDir string
}

// knownTypes returns the built-in types, and inside a project those that it has added.
func (a *app) knownTypes() (knownTypes, error) {
	found, err := project.Find(a.dir)
	if errors.Is(err, project.ErrNotFound) {
		return knownTypes{tokens: catalog.Tokens(), resolve: catalog.Resolve, schemas: catalog.Source()}, nil
	}
	if err != nil {
		return knownTypes{}, err
	}
	schemas, err := gen.Open(found.Dir)
	if err != nil {
		return knownTypes{}, err
	}
	tokens, err := schemas.Tokens()
	return knownTypes{tokens, schemas.Resolve, schemas, filepath.Join(found.Dir, workspace.QuirksDir)}, err
}

func holdsAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(strings.ToLower(text), strings.ToLower(word)) {
			return false
		}
	}
	return true
}
