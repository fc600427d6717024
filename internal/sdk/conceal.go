package sdk

import (
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// processRun is the run that has this process to itself, and so has its prints relayed.
var processRun atomic.Pointer[Context]

// concealNow tells the engine of a secret as soon as it is marked, if it can, and reports
// whether it did. The program may have printed it, and may fail before it is used.
func concealNow(secret template) bool {
	c := processRun.Load()
	if c == nil || len(secret.holes) > 0 {
		return false
	}
	request := &wire.Conceal{Secrets: secret.tree.Secret()}
	_, err := c.ask(&request.Call, wire.FromProgram{Conceal: request})
	return err == nil
}

// conceal returns once the engine knows the secrets among a computation's arguments. The
// runtime masks nothing itself: the engine scrubs all that a program prints or reports.
func (l *loop) conceal(args []cell) error {
	var secrets []value.Value
	for _, arg := range args {
		if arg.hasSecret() {
			secrets = append(secrets, arg.value.SecretIf(arg.secret))
		}
	}
	if secrets == nil {
		return nil
	}
	request := &wire.Conceal{Secrets: value.List(secrets...)}
	_, err := l.ctx.ask(&request.Call, wire.FromProgram{Conceal: request})
	return err
}
