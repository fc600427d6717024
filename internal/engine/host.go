package engine

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

func newHost(st *Stack, config func() (value.Object, error), scrubber *secrets.Scrubber, events *events) *provider.Host {
	printed := new(heldLines)
	return &provider.Host{
		Project: st.Project, Stack: st.Name, Config: config, Conceal: scrubber.Learn, Print: printed.add,
		ShowPrinted: func(finished bool) { printed.show(finished, scrubber, events) },
	}
}
