package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	adopt "github.com/purlin-iac/purlin/internal/adopt/pulumi"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/pulumi"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) stateExportCommand() *cobra.Command {
	var format string
	var reveal, force bool
	cmd := &cobra.Command{
		Use: "export [FILE]", Short: "Write the state as JSON, with its secrets still encrypted", Args: cobra.MaximumNArgs(1),
		Example: examples("purlin state export backup.json", "purlin state export --format pulumi export.json"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			stored, err := a.loadForExport(w, force)
			if err != nil {
				return err
			}
			var data []byte
			switch {
			case format == "pulumi":
				data, err = a.pulumiExport(w, reveal)
			case format != "purlin":
				err = &diag.Error{Cause: fmt.Errorf("there is no export format %q", format), Next: "use purlin or pulumi"}
			case reveal:
				err = &diag.Error{
					Cause: errors.New("an export in this format keeps its secrets encrypted"),
					Next:  "leave out --show-secrets, or add --format pulumi",
				}
			default:
				data, err = stored.Export()
			}
			if err != nil {
				return err
			}
			if len(args) == 1 && args[0] != "-" {
				return textfile.Write(a.path(args[0]), data, 0o600)
			}
			if _, err := os.Stdout.WriteString(display.Clean(string(data))); err != nil {
				return fmt.Errorf("writing the export: %w", err)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&force, "force", false, "export even the copy that stack migrate has left behind, or a file that has lost its log")
	cmd.Flags().StringVar(&format, "format", "purlin", "the file's `format`: purlin, or pulumi for one that pulumi stack import takes")
	showSecretsFlag(cmd, &reveal)
	return cmd
}

// loadForExport returns the stack's state, or with force one that is not fit for use.
func (a *app) loadForExport(w *workspace.Workspace, force bool) (*state.Snapshot, error) {
	if force {
		return w.Store.Salvage(a.ctx)
	}
	return w.Stack.Load(a.ctx)
}

// pulumiExport returns the stack in the form of `pulumi stack export`.
func (a *app) pulumiExport(w *workspace.Workspace, inClear bool) ([]byte, error) {
	resources, err := adopt.Export(a.ctx, w.Stack, pulumi.Dialects(w))
	if err != nil {
		return nil, err
	}
	sealing := checkpoint.Secrets{InClear: inClear}
	hasSecret := func(r checkpoint.Resource) bool { return r.Inputs.Value().HasSecret() || r.Outputs.Value().HasSecret() }
	if slices.ContainsFunc(resources, hasSecret) {
		sealing.Cipher, err = exportCipher(w, inClear)
		if err != nil {
			return nil, err
		}
	}
	return checkpoint.Marshal(resources, sealing)
}

// exportCipher takes an empty phrase, which protects nothing, only from one who asked for that.
func exportCipher(w *workspace.Workspace, inClear bool) (*passphrase.Cipher, error) {
	phrase, err := passphrase.FromEnv(os.Getenv)
	switch _, set := os.LookupEnv(passphrase.Variable); {
	case err != nil:
		return nil, err
	case phrase != "" || set:
	case inClear:
		w.Stack.Events(engine.Event{Type: engine.Notice,
			Text: "warning: " + passphrase.Variable + " is not set, so Pulumi will import this export under the empty passphrase"})
	default:
		return nil, &diag.Error{
			Cause: errors.New("the stack has secrets, and there is no passphrase to encrypt them with"),
			Next:  "set " + passphrase.Variable + " to the Pulumi stack's passphrase",
		}
	}
	return passphrase.New(phrase)
}
