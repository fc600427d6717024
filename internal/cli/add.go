package cli

import (
	"errors"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) addCommand() *cobra.Command {
	request := gen.AddRequest{Packages: a.packages, Notice: notice}
	var flags addFlags
	cmd := &cobra.Command{
		Use: "add TYPE...", Short: "Generate Go code for resource types",
		Example: examples(
			"purlin add storage/v1:Bucket core/v1:ConfigMap",
			"purlin add tofu:hashicorp/tls:PrivateKey tofu:hashicorp/tls:LookupPublicKey",
			"purlin add tofu:hashicorp/tls@4.3.0",
			"purlin add --from compute-api.json compute/v1:Network",
			"purlin add --from crds.yaml",
			"purlin add --from cluster cert-manager.io/v1:Certificate",
		),
		RunE: func(_ *cobra.Command, args []string) error { return a.add(request, flags, args) },
	}
	cmd.Flags().StringVar(&flags.from, "from", "",
		"take the types from a Discovery document or a file of CRDs, at this `path or URL`; the word cluster asks the stack's cluster")
	cmd.Flags().StringVar(&flags.allowHost, "allow-host", "",
		"agree that this `host` outside googleapis.com, named in the document, gets your Google token")
	cmd.Flags().BoolVar(&flags.regenerate, "again", false, "also generate anew every type that the project has")
	cmd.Flags().BoolVar(&flags.own, "own", false, "generate a type even if a library of the project has it")
	factsOnlyFlag(cmd, &request.FactsOnly)
	cmd.Flags().BoolVar(&request.Describe, "descriptions", false, "from now on, give fields the API's own descriptions")
	cmd.MarkFlagsMutuallyExclusive("facts-only", "descriptions")
	return cmd
}

type addFlags struct {
	from, allowHost string
	regenerate, own bool
}

func (a *app) add(request gen.AddRequest, flags addFlags, args []string) error {
	switches := request.FactsOnly || request.Describe
	if len(args) == 0 && flags.from == "" && !flags.regenerate && !switches {
		return &diag.Error{Cause: errors.New("no type was given"), Next: "find one with `purlin types WORD`"}
	}
	for _, word := range args {
		if err := checkIsToken(a.packages, word); err != nil && flags.from == "" {
			return err
		}
	}
	found, err := project.FindOwn(a.dir)
	if err != nil {
		return err
	}
	known, err := a.knownTypes()
	if err != nil {
		return err
	}
	request.Dir, request.Module = found.Dir, found.Module
	for _, word := range args {
		request.Types = append(request.Types, known.withPackage(word))
	}
	return a.addTo(found, known, request, flags)
}

func (a *app) addTo(found *project.Project, known knownTypes, request gen.AddRequest, flags addFlags) (err error) {
	switches := request.FactsOnly || request.Describe
	if flags.from == "" && !flags.own && len(request.Types) > 0 {
		request.Types, err = a.withoutLent(found, request.Types)
		if err != nil || len(request.Types) == 0 && !flags.regenerate && !switches {
			return err
		}
	}
	if err := a.describeFrom(flags.from, flags.allowHost, &request); err != nil {
		return err
	}
	if flags.regenerate {
		had, err := known.Own()
		if err != nil {
			return err
		}
		request.Types = append(request.Types, had...)
	}
	added, err := gen.Add(a.ctx, request)
	if err != nil {
		return err
	}
	if len(added.Types) == 0 && switches {
		a.say("Recorded that in %s, and generated its code anew.", gen.Folder)
		return nil
	}
	a.sayAdded(added)
	return a.fitRuntime(found)
}

// describeFrom gives the request the descriptions that --from names.
func (a *app) describeFrom(from, allowHost string, request *gen.AddRequest) (err error) {
	if from == "" {
		return nil
	}
	for _, entry := range a.packages.Listed {
		if server := entry.Types.Server; server != nil && server.Word == from {
			return a.describeFromServer(entry, request)
		}
	}
	if !strings.Contains(from, "://") {
		from = a.path(from)
	}
	request.From, err = gen.ReadFrom(a.ctx, a.packages, request.Dir, from, allowHost)
	return err
}

func (a *app) describeFromServer(entry *registry.Entry, request *gen.AddRequest) error {
	return a.inWorkspace(func(w *workspace.Workspace, words []string) (err error) {
		var settings value.Object
		if !a.sandbox {
			settings, err = w.Settings.OfProvider(entry)
			if err != nil {
				return err
			}
		}
		request.From, request.Types, err = entry.Types.Server.Read(a.ctx, w.Packages.Env(entry), settings, words)
		return err
	})(nil, request.Types)
}

func (a *app) sayAdded(added gen.Added) {
	if len(added.Types) == 0 {
		a.say("The project has no types to generate.\n")
		return
	}
	a.say("Added %s. Import:\n", strings.Join(added.Types, ", "))
	taken := map[string]bool{}
	for _, pkg := range added.Packages {
		name := pkg.Name
		if taken[name] { // a second version of one API
			name += path.Base(pkg.ImportPath)
		}
		taken[name] = true
		a.say("  %s %q", name, pkg.ImportPath)
	}
}

func notice(text string) { remark("%s", text) }
