package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) configCommand() *cobra.Command {
	var isPath bool
	scope := new(settingsScope)
	read := func(cmd *cobra.Command) *cobra.Command {
		var reveal bool
		cmd.RunE = a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			if len(args) == 1 {
				path, err := settingPath(w, args[0], isPath)
				if err != nil {
					return err
				}
				return a.printSetting(w, scope, path, reveal)
			}
			return a.listSettings(w, scope, reveal)
		})
		showSecretsFlag(cmd, &reveal)
		return a.withScope(scope, cmd)
	}
	return group("config", "Manage a stack's settings and secrets",
		a.configSetCommand(),
		read(withPathFlag(&cobra.Command{Use: "get KEY", Short: "Print one setting bare", Args: cobra.ExactArgs(1),
			Example: examples("purlin config get google:project", "purlin config get dbPassword --show-secrets")}, &isPath)),
		read(&cobra.Command{Use: "list", Short: "Print every setting", Args: cobra.NoArgs,
			Example: examples("purlin config list --stack prod")}),
		acceptYes(a.withScope(scope, withPathFlag(&cobra.Command{Use: "rm KEY", Short: "Remove a setting", Args: cobra.ExactArgs(1),
			Example: examples("purlin config rm replicas"),
			RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
				path, err := settingPath(w, args[0], isPath)
				if err != nil {
					return err
				}
				return a.storeSetting(w, scope, path, value.Value{})
			})}, &isPath))),
		acceptYes(&cobra.Command{Use: "import", Short: "Copy Pulumi's settings for the stack, once the program is on Purlin's SDK",
			Args:    cobra.NoArgs,
			Example: examples("purlin config import --stack prod"), RunE: a.inWorkspace(a.importConfig)}),
	)
}

// sealed asks Workspace.Config to decrypt nothing.
func sealed(string) bool { return false }

func (a *app) importConfig(w *workspace.Workspace, _ []string) error {
	copied, err := w.Settings.Import(a.ctx)
	if err == nil {
		a.say("Copied %s. Stack %s no longer needs Pulumi's files.", counted(len(copied), "setting"), a.stack)
	}
	return err
}

func (a *app) configSetCommand() *cobra.Command {
	var secret, plain, isPath bool
	scope := new(settingsScope)
	cmd := &cobra.Command{
		Use: "set KEY [VALUE]", Short: "Store a setting; with no VALUE it is read from standard input", Args: cobra.RangeArgs(1, 2),
		Example: examples("purlin config set google:project my-project", "purlin config set --secret dbPassword < password.txt"),
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			path, err := settingPath(w, args[0], isPath)
			if err != nil {
				return err
			}
			text, err := settingText(args)
			if err != nil {
				return err
			}
			if path.Top() == "" || !utf8.ValidString(args[0]) || !utf8.ValidString(text) {
				return &diag.Error{
					Cause: errors.New("a key must not be empty, and keys and values must be UTF-8 text"),
					Next:  "store binary data as base64",
				}
			}
			present, err := scope.read(w, sealed)
			if err != nil {
				return err
			}
			hide := secret
			if !secret && !plain { // forgetting the flag once must not put a password into version control
				if why := whySecret(w, path, text, present.At(path)); why != "" {
					hide = true
					scope.noteSecret(why)
				}
			}
			return a.storeSetting(w, scope, path, settingLeaf(path, text, hide))
		}),
	}
	cmd.Flags().BoolVar(&secret, "secret", false, "encrypt the value")
	cmd.Flags().BoolVar(&plain, "plain", false, "store the value in clear even if it looks secret, was secret or is read as a secret")
	cmd.MarkFlagsMutuallyExclusive("secret", "plain")
	return acceptYes(a.withScope(scope, withPathFlag(cmd, &isPath)))
}

// whySecret gives the reason to encrypt a setting unasked, or "".
func whySecret(w *workspace.Workspace, path value.Path, text string, present value.Value) string {
	key := path.Top()
	name, _ := path[len(path)-1].Key()
	switch {
	case present.HasSecret():
		return "it was a secret before"
	case w.Packages.Registry.IsCredential(key, text):
		return "it is a credential"
	case len(path) > 1 && secrets.LooksSecret(name, text):
		return "it looks like one"
	case !w.Stack.IsProgramSetting(key): // google:credentials may be a mere path
		return ""
	case program.ReadsAsSecret(w.Project.Dir, key):
		return "the program reads it as one"
	case secrets.LooksSecret(key, text):
		return "it looks like one"
	}
	return ""
}

func settingText(args []string) (string, error) {
	if len(args) == 2 {
		return args[1], nil
	}
	if isTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, "Value: ")
		defer fmt.Fprintln(os.Stderr)
		typed, err := term.ReadPassword(int(os.Stdin.Fd()))
		return string(typed), err
	}
	const limit = value.MaxBytes / 4 // the file must still hold it once it is sealed
	data, err := io.ReadAll(io.LimitReader(os.Stdin, limit+1))
	switch {
	case len(data) > limit:
		return "", fmt.Errorf("the value is over the limit of %d MiB", limit>>20)
	case len(data) == 0 && err == nil:
		return "", &diag.Error{
			Cause: errors.New("no value was given, and standard input is empty"),
			Next:  "give the value after the key, or '' for an empty one",
		}
	}
	text := string(data)
	if line, ok := strings.CutSuffix(text, "\n"); ok && !strings.Contains(line, "\n") {
		text = strings.TrimSuffix(line, "\r") // the end of a single line is not part of it
	}
	return text, err
}
