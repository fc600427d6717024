package engine

import (
	"regexp"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

func newHost(st *Stack, config func() (value.Object, error), scrubber *secrets.Scrubber, events *events) *provider.Host {
	printed := new(heldLines)
	return &provider.Host{
		Project: st.Project, Stack: st.Name, Config: config, Conceal: scrubber.Learn, Print: printed.add,
		ShowPrinted: func(caution provider.Caution) {
			if caution == provider.MadeSecrets && printed.keepTraces() {
				events.notice(withheldNotice)
			}
			printed.show(caution == provider.AllKnown, scrubber, events)
		},
	}
}

const withheldNotice = "a handler of a type with secret outputs never returned, so those are not known, " +
	"and what the handlers printed is left out apart from the places in a stack trace"

// keepTraces drops each line but the files and lines of Go's stack traces, and reports whether it dropped any.
func (h *heldLines) keepTraces() (dropped bool) {
	place := regexp.MustCompile(`^\t\S+\.go:\d+( \+0x[0-9a-f]+)?$`)
	lines, _ := h.take()
	for _, line := range lines {
		if place.MatchString(line) {
			h.add(line)
		} else {
			dropped = true
		}
	}
	return dropped
}
