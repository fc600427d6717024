package plugin

import (
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
)

const (
	timeoutVariable = "PURLIN_PLUGIN_TIMEOUT"

	slowAfter       = 20 * time.Second
	exitNewsWait    = 2 * time.Second
	shutdownWait    = time.Second
	keeperStartWait = 30 * time.Second
	pollInterval    = 25 * time.Millisecond
	// logLifetime is how long replies are kept that no run has come for.
	logLifetime = 30 * 24 * time.Hour
	// maxMessage is far above gRPC's default of 4 MB, which the schemas of large providers exceed.
	maxMessage = 1 << 30
)

// limits say how long a plugin may take.
type limits struct {
	// Start is for the handshake, Ping for a sign of life, and Answer for a call that is no write.
	Start, Ping, Answer time.Duration
	// Overtime is the least that a write may go on after the run has stopped waiting for it.
	Overtime time.Duration
}

func limitsFor(timeout time.Duration, setting string) (limits, error) {
	if timeout == 0 && setting != "" {
		var err error
		if timeout, err = time.ParseDuration(setting); err != nil || timeout <= 0 {
			return limits{}, &diag.Error{
				Source: timeoutVariable, Cause: fmt.Errorf("%q is no length of time", setting), Next: "write it like 90s or 30m",
			}
		}
	}
	usual := limits{Start: time.Minute, Ping: 30 * time.Second, Answer: 5 * time.Minute, Overtime: 10 * time.Second}
	if timeout == 0 {
		return usual, nil
	}
	return limits{Start: timeout, Ping: timeout, Answer: timeout, Overtime: min(timeout, usual.Overtime)}, nil
}

// forWrite returns how long the keeper lets a write go on. A create that is merely slower than
// its timeout gets as long again, since cutting it short would lose the id of its object.
func (l limits) forWrite(deadline time.Time, hasDeadline bool) time.Duration {
	if !hasDeadline {
		return 24 * time.Hour
	}
	left := time.Until(deadline)
	return left + max(left, l.Overtime)
}
