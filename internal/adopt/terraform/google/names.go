package google

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

// TokensFor returns the native types that a Terraform type such as google_compute_instance may stand for, likeliest first.
// It judges by names alone, which will do for a search. An adoption goes by each object's id.
func TokensFor(terraformType string) (tokens []string) {
	if !strings.HasPrefix(terraformType, "google_") {
		return nil
	}
	r := ruleFor(terraformType)
	if parts := grantType.FindStringSubmatch(terraformType); parts != nil {
		return grantTokens(parts[1], parts[2], r)
	}
	if strings.Contains(r.Type, ":") {
		return []string{schema.Google + ":" + r.Type}
	}
	for _, version := range versions()[moduleOf(terraformType, r)] {
		types, _ := version() // the catalog's own APIs load
		types = slices.DeleteFunc(slices.Clone(types), func(t nativeType) bool { return !t.lendsNameTo(terraformType) })
		squashed := strings.ReplaceAll(terraformType, "_", "")
		spelledOut := func(t nativeType) int {
			if name := strings.ToLower(t.resource.Name); strings.HasSuffix(squashed, name) {
				return len(name)
			}
			return 0
		}
		slices.SortFunc(types, func(a, b nativeType) int {
			return cmp.Or(cmp.Compare(spelledOut(b), spelledOut(a)), cmp.Compare(a.resource.Name, b.resource.Name))
		})
		for _, t := range types {
			tokens = append(tokens, t.api.Token(t.resource.Name))
		}
		if len(tokens) > 0 {
			break
		}
	}
	return tokens
}

// grantTokens returns the types that grant a role on a target. The form is member, binding or policy.
func grantTokens(target, form string, r rule) (tokens []string) {
	targets := TokensFor(target)
	if strings.Contains(r.Type, ":") {
		targets = []string{schema.Google + ":" + r.Type}
	}
	for _, token := range targets {
		tokens = append(tokens, token+"Iam"+strings.ToUpper(form[:1])+form[1:])
	}
	return tokens
}
