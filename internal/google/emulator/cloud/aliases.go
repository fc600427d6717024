package cloud

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
)

// unalias respells a name that starts with another way to name a resource.
func (c *call) unalias(name string) string {
	s := strings.SplitN(name, "/", 5)
	if len(s) < 4 || s[0] != "projects" || s[1] != "-" && !isNumber(s[3]) {
		return name
	}
	if r := c.API.Rules.Kinds[s[2]]; r == nil || !r.AnyProject {
		return name
	}
	for key := range c.store.Members(keyOf(c.API.Name, s[2]), "", "") {
		o := read[object](c.tx, key)
		if (s[1] == "-" || s[1] == o.Project) && (s[3] == o.UID || s[3] == lastSegment(o.Name)) {
			return strings.Join(append([]string{o.Name}, s[4:]...), "/")
		}
	}
	return name
}

func qualified(name, qualifier string) string {
	if qualifier == "" {
		return name
	}
	return name + "@" + route.Segment(qualifier)
}

// qualify adds the call's qualifier to a name. It can be left out where only one has the name.
func (c *call) qualify(name string) string {
	parameter, key := c.Kind.Rules.Qualifier, keyOf(c.API.Name, name)
	if parameter == "" {
		return name
	}
	sharing := slices.Collect(c.store.Keys(key + "@"))
	if c.Query.Get(parameter) == "" && len(sharing) == 1 && c.store.Get(key) == nil {
		return nameOf(sharing[0])
	}
	return qualified(name, c.Query.Get(parameter))
}
