package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
)

// examples lays out the command lines that end a command's help.
func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// group returns a command that only holds others, and shows an example of each. Unlike
// cobra's default, it fails for a word that names none of them.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	var first []string
	for _, sub := range commands {
		for line := range strings.SplitSeq(sub.Example, "\n") {
			if strings.Contains(line, "purlin "+use) {
				first = append(first, line)
				break
			}
		}
	}
	cmd.Example = strings.Join(first, "\n")
	return cmd
}

// section puts commands under a heading of the root's help.
func section(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// eachCommand visits a command and all below it.
func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

// adviseOnMisuse gives cobra's complaints about flags and arguments a next step.
func adviseOnMisuse(root *cobra.Command) {
	advise := func(cmd *cobra.Command, err error) error {
		return &diag.Error{Cause: err, Next: fmt.Sprintf("see `%s --help`", cmd.CommandPath())}
	}
	root.SetFlagErrorFunc(advise)
	eachCommand(root, func(cmd *cobra.Command) {
		check := cmd.Args
		if check == nil {
			return
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			switch {
			case check(cmd, args) == nil:
				return nil
			case cmd.HasSubCommands():
				return advise(cmd, unknownCommand(cmd, args[0]))
			}
			return advise(cmd, fmt.Errorf("the usage is `%s`, and it got %s", strings.TrimSuffix(cmd.UseLine(), " [flags]"),
				counted(len(args), "argument")))
		}
	})
}

func unknownCommand(parent *cobra.Command, word string) error {
	var names []string
	for _, sub := range parent.Commands() {
		names = append(names, sub.Name())
	}
	if near := diag.Nearest(word, names); near != "" {
		return fmt.Errorf("unknown command %q for %q; did you mean %q?", word, parent.CommandPath(), near)
	}
	return fmt.Errorf("unknown command %q for %q", word, parent.CommandPath())
}

// addBuiltIns adds cobra's own commands now, so that they can have examples too.
func addBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	eachCommand(root, func(cmd *cobra.Command) {
		switch path := cmd.CommandPath(); {
		case path == "purlin help":
			cmd.Example = examples("purlin help up", "purlin help state show")
		case path == "purlin completion":
			cmd.Short = "Print the script that makes a shell complete types, stacks and resources"
			cmd.Example = examples("source <(purlin completion bash)", "purlin completion fish | source")
		case strings.HasPrefix(path, "purlin completion "):
			cmd.Example = examples(path + " > purlin." + cmd.Name())
		}
	})
}
