// Package importid says which id an object will have, before it is made. It never guesses: the
// id is looked up before each create, and some providers crash on one of the wrong form.
package importid

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Valid reports whether a form names an attribute, and has no stray brace.
func Valid(form string) bool {
	rest := placeholder.ReplaceAllString(form, "")
	return rest != form && !strings.ContainsAny(rest, "{}")
}

// Of fills in a form such as {database}.{name}, and returns nothing if the plan lacks a part. With no form it is the planned id.
func Of(form string, planned value.Object) string {
	complete := true
	id := placeholder.ReplaceAllStringFunc(cmp.Or(form, "{id}"), func(name string) string {
		part := planned[strings.Trim(name, "{}")]
		if part.Kind() != value.KindString || part.IsSecret() || part.Text() == "" {
			complete = false
		}
		return part.Text()
	})
	if !complete {
		return ""
	}
	return id
}
