package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/display"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) outputCommand() *cobra.Command {
	var reveal bool
	cmd := &cobra.Command{
		Use: "output [NAME]", Short: "Print the stack's outputs, or one of them bare", Args: cobra.MaximumNArgs(1),
		Example: "  purlin output\n  purlin output password --show-secrets\n  purlin output --json",
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			stored, err := w.Stack.Load(a.ctx)
			if err != nil {
				return err
			}
			outputs, err := choose("output", stored.Outputs, args)
			if err == nil && reveal {
				outputs, err = w.Stack.Keyring.Vault(stored.Envelope).Open(outputs)
			}
			if err != nil {
				return err
			}
			return a.printValues(outputs, args)
		}),
	}
	showSecretsFlag(cmd, &reveal)
	return cmd
}

func showSecretsFlag(cmd *cobra.Command, reveal *bool) {
	cmd.Flags().BoolVar(reveal, "show-secrets", false, "decrypt secrets and print them in clear")
}

// choose returns the value that args names, or all if it names none.
func choose(kind string, values value.Object, args []string) (value.Object, error) {
	if len(args) == 0 {
		return values, nil
	}
	if chosen, ok := values[args[0]]; ok {
		return value.Object{args[0]: chosen}, nil
	}
	next := "it has none at all"
	if near := diag.Nearest(args[0], values.Keys()); near != "" {
		next = fmt.Sprintf("did you mean %q?", near)
	} else if len(values) > 0 {
		next = "choose from " + strings.Join(values.Keys(), ", ")
	}
	return nil, &diag.Error{Cause: fmt.Errorf("the stack has no %s %q", kind, args[0]), Next: next}
}

// printValues prints the value that args names bare, or else all with their names.
// Secrets that were opened are printed in clear, and sealed ones are masked.
func (a *app) printValues(values value.Object, args []string) error {
	shown := values.Value().Reveal()
	if len(args) > 0 {
		shown = shown.Get(args[0])
	}
	switch {
	case a.json:
		return printJSON(display.Masked(shown))
	case len(args) == 0:
		for _, name := range values.Keys() {
			a.say("%s: %s", name, bare(shown.Get(name), true))
		}
	case isTerminal(os.Stdout):
		a.say("%s", bare(shown, false))
	default:
		fmt.Println(bare(shown, false)) // a script gets every byte
	}
	if len(args) > 0 && shown.HasSecret() {
		fmt.Fprintln(os.Stderr, "note: --show-secrets prints secrets in clear")
	}
	return nil
}

func bare(v value.Value, oneLine bool) string {
	switch {
	case v.IsSecret():
		return secrets.Mask
	case v.Kind() == value.KindString && (!oneLine || !strings.Contains(v.Text(), "\n")):
		return v.Text()
	}
	return v.String()
}

func (a *app) configCommand() *cobra.Command {
	read := func(cmd *cobra.Command) *cobra.Command {
		var reveal bool
		cmd.RunE = a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			if len(args) == 1 {
				args[0] = w.ConfigKey(args[0])
			}
			settings, err := w.Config(func(key string) bool { return reveal && (len(args) == 0 || key == args[0]) })
			if err == nil {
				settings, err = choose("setting", settings, args)
			}
			if err != nil {
				return err
			}
			return a.printValues(settings, args)
		})
		showSecretsFlag(cmd, &reveal)
		return cmd
	}
	return group("config", "Manage a stack's settings, kept in purlin.STACK.yaml, or for a Pulumi project in Pulumi.STACK.yaml",
		a.configSetCommand(),
		read(&cobra.Command{Use: "get KEY", Short: "Print one setting bare", Args: cobra.ExactArgs(1)}),
		read(&cobra.Command{Use: "list", Short: "Print every setting", Args: cobra.NoArgs}),
		&cobra.Command{Use: "rm KEY", Short: "Remove a setting", Args: cobra.ExactArgs(1),
			RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
				return w.SetConfig(a.ctx, w.ConfigKey(args[0]), value.Value{})
			})},
		&cobra.Command{Use: "import", Short: "Copy Pulumi's settings for the stack, once the program is on Purlin's SDK", Args: cobra.NoArgs,
			RunE: a.inWorkspace(a.importConfig)},
	)
}

func (a *app) importConfig(w *workspace.Workspace, _ []string) error {
	copied, err := w.ImportConfig(a.ctx)
	if err == nil {
		a.say("Copied %s. Stack %s no longer needs Pulumi's files.", counted(len(copied), "setting"), a.stack)
	}
	return err
}

func (a *app) configSetCommand() *cobra.Command {
	var secret, plain bool
	cmd := &cobra.Command{
		Use: "set KEY [VALUE]", Short: "Store a setting; with no VALUE it is read from standard input", Args: cobra.RangeArgs(1, 2),
		Example: "  purlin config set google:project my-project\n  purlin config set --secret dbPassword < password.txt",
		RunE: a.inWorkspace(func(w *workspace.Workspace, args []string) error {
			key := w.ConfigKey(args[0])
			text, err := settingText(args)
			if err != nil {
				return err
			}
			if key == "" || !utf8.ValidString(key) || !utf8.ValidString(text) {
				return errors.New("a key must not be empty, and keys and values must be UTF-8 text\nnext: store binary data as base64")
			}
			present, err := w.Config(func(string) bool { return false })
			if err != nil {
				return err
			}
			// Forgetting the flag once must not put a password into version control.
			hide := secret || !plain && (present[key].HasSecret() || workspace.IsCredential(key, text))
			if hide && !secret {
				fmt.Fprintln(os.Stderr, "note: the value is stored as a secret, as it is a credential or was a secret before; --plain stores it in clear")
			}
			return w.SetConfig(a.ctx, key, value.String(text).SecretIf(hide))
		}),
	}
	cmd.Flags().BoolVar(&secret, "secret", false, "encrypt the value")
	cmd.Flags().BoolVar(&plain, "plain", false, "store the value in clear even if the setting was secret")
	cmd.MarkFlagsMutuallyExclusive("secret", "plain")
	return cmd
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
		return "", errors.New("no value was given, and standard input is empty\nnext: give the value after the key, or '' for an empty one")
	}
	text := string(data)
	if line, ok := strings.CutSuffix(text, "\n"); ok && !strings.Contains(line, "\n") {
		text = strings.TrimSuffix(line, "\r") // the end of a single line is not part of it
	}
	return text, err
}

func indented(data []byte) string {
	pretty, err := json.MarshalIndent(json.RawMessage(data), "", "  ")
	if err != nil {
		return string(data)
	}
	return string(pretty)
}
