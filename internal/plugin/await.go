package plugin

import (
	"context"
	"fmt"
	"time"

	"github.com/purlin-iac/purlin/internal/provider"
)

// Fate is what became of an earlier run's write.
type Fate int

const (
	// Lost is a write that may have been made, and whose reply this machine should have and has not.
	Lost Fate = iota
	// Elsewhere is one of which this machine knows nothing. It may even be under way still.
	Elsewhere
	// NeverSent is one that the plugin did not see and never will.
	NeverSent
	// Replied is one whose reply is here.
	Replied
)

// Await tells what became of a mutation that was to go through Keep. While that is still under way it waits, and says so.
func (p *Plugin) Await(ctx context.Context, m provider.Mutation) (fate Fate, reply []byte, err error) {
	if len(m.Progress) == 0 {
		return NeverSent, nil, nil
	}
	t, ok := ticketOf(m.RequestID, m.Progress)
	if !ok {
		return Lost, nil, nil
	}
	file, err := p.logs.open(t.log)
	if file == nil {
		return Elsewhere, nil, err
	}
	defer file.Close()

	log := &logReader{file: file, id: t.id}
	for {
		// The order matters: once the keeper is known to be gone, what is read next is all that there will be.
		lives, err := keeperLives(file.Name())
		if err == nil {
			err = log.catchUp()
		}
		if err != nil {
			return Lost, nil, err
		}
		if fate, known := log.fate(lives); known {
			fate, reply = opened(fate, t, log.sealed)
			return fate, reply, nil
		}
		if log.taken {
			p.waiting()
		}
		select {
		case <-ctx.Done():
			return Lost, nil, fmt.Errorf("the provider %s is still at work on the call that an earlier run began: %w", p.name, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

func (r *logReader) fate(keeperLives bool) (fate Fate, known bool) {
	switch {
	case r.sealed != "":
		return Replied, true
	case r.complete && !r.taken:
		return NeverSent, true
	}
	return Lost, r.lost || !keeperLives
}

// opened counts a damaged reply as a lost one.
func opened(fate Fate, t ticket, sealed string) (Fate, []byte) {
	if fate != Replied {
		return fate, nil
	}
	reply, err := unseal(t.key, t.id, sealed)
	if err != nil {
		return Lost, nil
	}
	return Replied, reply
}

// Why says what became of the reply to a write that it does not settle.
func (f Fate) Why() string {
	switch f {
	case Elsewhere:
		return "its reply is not on this machine; a run on the one that began it may settle it unaided"
	case Replied:
		return "the provider's reply to it made no sense"
	}
	return "its reply was lost"
}
