package cli

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/google/googleentry"
)

// completionTimeout is as long as a shell is kept waiting for a remote store.
const completionTimeout = 2 * time.Second

// A completer lists what may stand in the place of a word. It is silent about what it
// cannot read, and it never writes, asks, decrypts or starts a server.
type completer func(typed string) []string

// addCompletions tells the shell what each command's arguments and flags may be.
func (a *app) addCompletions(root *cobra.Command) {
	stacks, resources, keys := a.fromStack(stackNames), a.fromStack(resourceNames), a.fromStack(settingKeys)
	first := map[string]cobra.CompletionFunc{
		"explain": offer(a.typesOrFields), "import": offer(a.typeNames(false)), "output": offer(a.fromStack(outputNames)),
		"config get": offer(keys), "config set": offer(keys), "config rm": offer(keys), "stack rm": offer(stacks),
		"stack new": offer(stacks), "stack endpoint": offer(func(string) []string { return []string{googleentry.Itself} }),
		"state show": offer(resources), "state mv": offer(resources), "state resolve": offer(resources),
		"new": folders, "state export": files, "state import": files, "stack migrate": files, "adopt pulumi": files,
	}
	every := map[string]completer{"add": a.typeNames(true), "state rm": resources, "state unprotect": resources}
	flags := map[string]cobra.CompletionFunc{
		"stack": offer(stacks), "target": offer(resources), "exclude": offer(resources), "dir": folders, "data": folders,
		"out": files, "plan": files, "from": files, "start-disabled": offer(serviceNames), "to-stack": offer(stacks), "to-dir": folders,
	}
	formats := map[string][]string{
		"preview":      {"text", "json", "markdown", "document"},
		"state export": {"purlin", "pulumi"}, "graph": {"html", "svg", "dot", "mermaid"},
	}
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	eachCommand(root, func(cmd *cobra.Command) {
		path := strings.TrimPrefix(cmd.CommandPath(), "purlin ")
		if complete := first[path]; complete != nil {
			cmd.ValidArgsFunction = onlyFirst(complete)
		} else if list := every[path]; list != nil {
			cmd.ValidArgsFunction = offer(list)
		}
		// Registering fails for a flag that the command lacks, or inherits.
		for name, complete := range flags {
			_ = cmd.RegisterFlagCompletionFunc(name, complete)
		}
		_ = cmd.RegisterFlagCompletionFunc("format", offer(func(string) []string { return formats[path] }))
	})
}

func files(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

func folders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func onlyFirst(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

// offer passes on the words that fit. It drops any that a shell could take for more than
// text, since a name in shared state is someone else's, and shells expand what they complete.
func offer(list completer) cobra.CompletionFunc {
	unsafe := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune("`$\\\"'<>|&;()", r) }
	return func(_ *cobra.Command, args []string, typed string) (words []string, directive cobra.ShellCompDirective) {
		directive = cobra.ShellCompDirectiveNoFileComp
		for _, word := range list(typed) {
			if strings.HasPrefix(word, typed) && !strings.ContainsFunc(word, unsafe) && !slices.Contains(args, word) {
				words = append(words, word)
				if strings.HasSuffix(word, ":") {
					directive |= cobra.ShellCompDirectiveNoSpace
				}
			}
		}
		slices.Sort(words)
		return slices.Compact(words), directive
	}
}
