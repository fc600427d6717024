package pulumi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
)

// importOptions is how each runtime's programs write the import option.
var importOptions = map[string]string{
	"go":     "pulumi.Import(pulumi.ID(%q))",
	"nodejs": "{ import: %q }",
	"bun":    "{ import: %q }",
	"python": "opts=pulumi.ResourceOptions(import_=%q)",
	"dotnet": "new CustomResourceOptions { ImportId = %q }",
	"java":   "CustomResourceOptions.builder().importId(%q).build()",
	"yaml":   "options: { import: %q }",
}

// inPulumiTerms replaces the phrases of advice that only fit Purlin's SDK.
var inPulumiTerms = strings.NewReplacer(
	"the Timeout option", "the customTimeouts option",
	"with `purlin import`", "with the import option",
	"use IgnoreChanges", "use ignoreChanges",
	"in IgnoreChanges", "in ignoreChanges",
	"to DependsOn", "to dependsOn",
	"resource RetainOnDelete", "resource retainOnDelete",
	", or take a newer description of the API with `purlin add --from`", "",
	", or give the API's description to `purlin add --from`", "",
)

var addAgain = regexp.MustCompile("^run `purlin add [^`]*` again$")

// Advise implements workspace.ForeignProject.
func (s *stack) Advise(problem *diag.Error) string {
	if exists, ok := errors.AsType[*provider.ExistsError](problem.Cause); ok {
		option := fmt.Sprintf(cmp.Or(importOptions[s.project.Runtime.Name], "import: %q"), exists.ID)
		takeOver := "to take it over, declare it with the option " + option + ", and run `purlin up`"
		if problem.Resource == "" { // nothing is declared yet
			return takeOver
		}
		return "give it another name; or " + takeOver
	}
	return inPulumiTerms.Replace(addAgain.ReplaceAllString(problem.Next, "update Purlin"))
}
