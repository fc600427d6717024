package cli

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
)

// invocation returns the arguments that a line of shell gives purlin, if it runs it.
func invocation(line string) (args []string, runs bool) {
	found := regexp.MustCompile(`(?:^|[ (])purlin ([^|<>&)#]*)`).FindStringSubmatch(line)
	if found == nil {
		return nil, false
	}
	for _, word := range regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`).FindAllString(found[1], -1) {
		args = append(args, strings.Trim(word, `'"`))
	}
	return args, true
}

// parse does all that cobra does before it runs a command, and checks any type that is named.
func parse(args []string) (path string, err error) {
	cmd, rest, err := new(app).root().Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err != nil {
		return "", err
	}
	words := cmd.Flags().Args()
	err = errors.Join(cmd.ValidateArgs(words), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
	if strings.Contains(cmd.Use, "TYPE") && len(words) > 0 && !cmd.Flags().Changed("from") {
		builtIn, openErr := gen.OpenFS(nil, builtin.Registry())
		_, typeErr := knownTypes{Schemas: builtIn, packages: builtin.Registry(), brief: true}.explain(context.Background(), words[0])
		err = errors.Join(err, openErr, typeErr)
	}
	return cmd.CommandPath(), err
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	t.Setenv(install.MirrorVariable, tofutest.Mirror(t))
	eachCommand(new(app).root(), func(cmd *cobra.Command) {
		shown := false
		for line := range strings.SplitSeq(cmd.Example, "\n") {
			if args, runs := invocation(line); runs {
				path, err := parse(args)
				if err != nil {
					t.Errorf("%s: %q: %v", cmd.CommandPath(), line, err)
				}
				shown = shown || strings.HasPrefix(path+" ", cmd.CommandPath()+" ")
			}
		}
		if !shown {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	})
}

func TestABadExampleWouldBeCaught(t *testing.T) {
	for _, line := range []string{"purlin upp", "purlin up --yse", "purlin state lst", "purlin state mv a",
		"purlin add storage/v1:Buckt", "purlin preview --out f --destroy"} {
		args, _ := invocation(line)
		if _, err := parse(args); err == nil {
			t.Errorf("%q passes", line)
		}
	}
}

func TestEveryFormatFlagCompletesWhatItsHelpNames(t *testing.T) {
	eachCommand(new(app).root(), func(cmd *cobra.Command) {
		flag := cmd.Flags().Lookup("format")
		if flag == nil {
			return
		}
		complete, _ := cmd.GetFlagCompletionFunc("format")
		words, _ := complete(cmd, nil, "")
		if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(flag.Usage, word) }) {
			t.Errorf("%s --format completes %v, and its help is %q", cmd.CommandPath(), words, flag.Usage)
		}
	})
}
