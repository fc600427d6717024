package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) typesCommand() *cobra.Command {
	var lookups bool
	cmd := &cobra.Command{
		Use: "types [WORD...]", Short: "Search the resource types, by token or by product name",
		Example: examples(
			"purlin types bucket", "purlin types cloud run", "purlin types compute/v1 firewall", "purlin types --lookups image",
			"purlin types tofu:hashicorp/tls",
		),
		RunE: func(_ *cobra.Command, words []string) error {
			known, err := a.knownTypes()
			if err != nil {
				return err
			}
			found, err := known.find(a.ctx, words, lookups)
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
			told, err := known.explain(a.ctx, known.withPackage(args[0]))
			if err != nil {
				return err
			}
			return a.report(told, told.Text())
		},
	}
}
