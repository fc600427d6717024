package cli

import (
	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
)

func (a *app) newCommand() *cobra.Command {
	var module string
	cmd := &cobra.Command{
		Use: "new DIR", Short: "Make a project that builds at once, offline", Args: cobra.ExactArgs(1),
		Example: examples("purlin new hello", "purlin new platform --library example.com/acme/platform"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("library") {
				return a.newLibrary(args[0], module)
			}
			made, err := a.newProject(a.path(args[0]), false)
			if err != nil {
				return err
			}
			a.say("Made the project %s in %s. In that folder, try it with no account:\n\n  purlin up --sandbox", made.Name, args[0])
			return nil
		},
	}
	cmd.Flags().StringVar(&module, "library", "", "make a library of components for other projects, with this module `path`")
	return cmd
}

func (a *app) newLibrary(dir, module string) error {
	made, err := project.NewLibrary(a.path(dir), module)
	if err == nil {
		err = a.addStarterTypes(made, false)
	}
	if err == nil {
		a.say("Made the library %s in %s. A project uses it like any Go module.", module, dir)
	}
	return err
}

func (a *app) newProject(dir string, factsOnly bool) (*project.Project, error) {
	made, err := project.New(dir)
	if err == nil {
		err = a.addStarterTypes(made, factsOnly)
	}
	return made, err
}

func (a *app) addStarterTypes(made *project.Project, factsOnly bool) error {
	_, err := gen.Add(a.ctx, gen.AddRequest{
		Packages: a.packages, Dir: made.Dir, Module: made.Module, Types: project.StarterTypes, FactsOnly: factsOnly, Starter: true,
	})
	return err
}

func (a *app) sdkCommand() *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use: "sdk", Short: "Refresh the project's copy of the runtime, and its generated code", Args: cobra.NoArgs,
		Example: examples("purlin sdk", "purlin sdk --full"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			found, err := project.FindOwn(a.dir)
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("full") {
				full = found.HasFullRuntime()
			}
			wrote, err := writeRuntime(found, full)
			if err != nil {
				return err
			}
			if _, err := gen.Add(a.ctx, gen.AddRequest{Packages: a.packages, Dir: found.Dir, Module: found.Module}); err != nil {
				return err
			}
			a.say("Wrote %s to %s.", wrote, project.RuntimeDir)
			goWork, err := found.ShareRuntime()
			if err == nil && goWork != "" {
				a.say("%s now names one copy of the runtime, as the go command and your editor need.", goWork)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&full, "full", false, "also write the packages auto and purlintest; a full copy stays full until --full=false")
	return cmd
}

// writeRuntime renews a project's copy of the runtime, and says what that holds.
func writeRuntime(p *project.Project, full bool) (wrote string, err error) {
	if full {
		return "the runtime, auto and purlintest", p.WriteFullRuntime(internal.Source())
	}
	return "the runtime", p.WriteRuntime()
}
