package policy

import (
	"errors"
	"fmt"
	"path"

	"github.com/purlin-iac/purlin/internal/diag"
)

// narrowingOptions are the flags of Pulumi's CLI that limit or redirect a run. It takes each from PULUMI_OPTION_NAME too.
var narrowingOptions = []string{
	"TARGET", "TARGET_DEPENDENTS", "TARGET_REPLACE", "EXCLUDE", "EXCLUDE_DEPENDENTS", "EXCLUDE_PROTECTED", "REPLACE",
	"CONFIG", "CONFIG_FILE", "CWD", "PLAN", "POLICY_PACK", "EXPECT_NO_CHANGES", "PREVIEW_ONLY",
}

// CheckEnvironment refuses the variables under which Pulumi would work on another stack, or do less than Purlin is about to.
func CheckEnvironment(getenv func(string) string, stack string) error {
	var problems []error
	for _, name := range []string{"PULUMI_STACK", "PULUMI_OPTION_STACK"} {
		if named := getenv(name); named != "" && path.Base(named) != stack {
			problems = append(problems, &diag.Error{
				Cause: fmt.Errorf("%s names the stack %q, but this run is on %s", name, named, stack),
				Next:  "choose the stack with --stack, and unset the variable if it is wrong",
			})
		}
	}
	for _, option := range narrowingOptions {
		if given := getenv("PULUMI_OPTION_" + option); given != "" && given != "false" {
			problems = append(problems, &diag.Error{
				Cause: fmt.Errorf("PULUMI_OPTION_%s is set, and Purlin does not take Pulumi's flags", option),
				Next:  "unset it, and see `purlin up --help` for Purlin's own flags",
			})
		}
	}
	return errors.Join(problems...)
}
