package engine

import (
	"cmp"
	"time"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
)

// timeoutOf returns how long a write may take: what the program says, else what the provider knows of the type, else the default.
func timeoutOf(p provider.Provider, subject *state.Record) time.Duration {
	var usual time.Duration
	if timer, ok := p.(provider.Timer); ok {
		usual = timer.Timeout(subject.URN.Type())
	}
	return cmp.Or(subject.Timeout, usual, DefaultTimeout)
}
