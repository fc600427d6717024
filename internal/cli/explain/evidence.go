package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// evidenceText lists under each source the facts that it gives, each with the fields that it holds for.
func (e Explanation) evidenceText(fields []Field) string {
	bySource := map[string]map[string][]string{}
	note := func(all []registry.Evidence, paths ...string) {
		for _, one := range all {
			if bySource[one.Source] == nil {
				bySource[one.Source] = map[string][]string{}
			}
			bySource[one.Source][one.Fact] = append(bySource[one.Source][one.Fact], paths...)
		}
	}
	if e.Field == nil {
		note(e.Evidence)
	}
	for _, f := range fields {
		note(f.Evidence, f.Path)
	}
	if len(bySource) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\n\nEvidence:")
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		b.WriteString("\n  " + source)
		for _, fact := range slices.Sorted(maps.Keys(bySource[source])) {
			b.WriteString("\n    " + fact)
			if paths := bySource[source][fact]; len(paths) > 0 {
				b.WriteString(": " + strings.Join(paths, ", "))
			}
		}
	}
	return b.String()
}
