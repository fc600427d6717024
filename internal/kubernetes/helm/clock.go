package helm

import (
	"maps"
	"regexp"
	"slices"
	"sync"
)

// The date functions take the present for an argument that is no time.
var (
	callsClock  = inAction(`now|ago|date|dateInZone|date_in_zone|htmlDate|htmlDateInZone|durationRound`)
	callsLookup = inAction(`lookup`)
	callsTpl    = inAction(`tpl`)
)

// inAction matches any of the words after a {{ that is still open. It errs towards a match, and allows
// for the escapes of a template that is quoted in JSON or YAML.
func inAction(words string) func() *regexp.Regexp {
	const quoted = `"(?:\\.|[^"\\\n])*"|` + "`[^`]*`"
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{(?:[^}]|\}[^}]|` + quoted + `)*(?:\b|\\[nrt])(?:` + words + `)\b`)
	})
}

// MayReadClock reports whether a render with the given values, as JSON, may depend on the time.
// Through tpl, any file or value can be a template, and so can what a chart looks up in the cluster.
func (c *Chart) MayReadClock(values []byte) bool {
	texts := append(slices.Collect(maps.Values(c.files)), values)
	found := func(call func() *regexp.Regexp) bool { return slices.ContainsFunc(texts, call().Match) }
	return found(callsClock) || found(callsLookup) && found(callsTpl)
}
