// Package importid says which id an object will have, before it is made. It never guesses: the
// id is looked up before each create, and some providers crash on one of the wrong form.
package importid

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed rules.txt
var rules string

var patterns = sync.OnceValue(func() map[string]string {
	byType := map[string]string{}
	for line := range strings.Lines(rules) {
		if fields := strings.Fields(line); len(fields) == 2 && fields[0] != "#" {
			byType[fields[0]] = fields[1]
		}
	}
	return byType
})

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Of returns the id that follows from the planned attributes of a type such as postgresql_role, or nothing.
func Of(typeName string, planned value.Object) string {
	pattern, listed := patterns()[typeName]
	if !listed {
		pattern = "{id}"
	}
	complete := true
	id := placeholder.ReplaceAllStringFunc(pattern, func(name string) string {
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
