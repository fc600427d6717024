package lifecycle

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func (p iam) validate(inputs value.Object) error {
	var problems []error
	list := p.listArg()
	for _, arg := range []string{"condition", "role", list} {
		if inputs[arg].HasSecret() {
			return secretInID(arg)
		}
	}
	if inputs == nil || inputs[list].IsUnknown() {
		return nil
	}
	if inputs[list].IsZero() {
		return fieldError(list, "name who is granted, or remove the resource from the program",
			"it is empty, and Purlin writes no empty policy or binding")
	}
	for i, binding := range p.bindings(inputs) {
		prefix, members := "", list
		if p.form() == schema.IAMPolicy {
			prefix = fmt.Sprintf("bindings[%d].", i)
			members = prefix + "members"
		}
		problems = append(problems, validateBinding(binding, prefix, members)...)
	}
	return errors.Join(problems...)
}

func validateBinding(binding value.Value, prefix, members string) (problems []error) {
	role := binding.Get("role")
	isRole := strings.Contains(role.Text(), "roles/") && !strings.ContainsAny(role.Text(), " \t\n")
	if !role.IsUnknown() && !isRole {
		problems = append(problems, fieldError(prefix+"role", "write it like roles/viewer or projects/P/roles/R", "%s is not a role", role))
	}
	if c := binding.Get("condition"); !c.IsNull() && !c.HasUnknown() && (c.Get("title").IsZero() || c.Get("expression").IsZero()) {
		problems = append(problems, fieldError(prefix+"condition", "set both", "a condition needs a title and an expression"))
	}
	if list := binding.Get("members"); !list.IsUnknown() && list.IsZero() {
		problems = append(problems, fieldError(members, "name who is granted, or remove the binding", "it is empty"))
	}
	for _, member := range binding.Get("members").Items() {
		kind, rest, _ := strings.Cut(member.Text(), ":")
		everyone := member.Text() == "allUsers" || member.Text() == "allAuthenticatedUsers"
		if !member.IsUnknown() && !everyone && (rest == "" || kind == "deleted" || strings.ContainsAny(member.Text(), " \t\n")) {
			problems = append(problems, fieldError(members, "write it like user:NAME@example.com or serviceAccount:EMAIL",
				"%s is not a member that can be granted a role", member))
		}
	}
	return problems
}
