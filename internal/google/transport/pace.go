package transport

import (
	"context"
	"slices"
	"sync"
	"time"
)

// remembered is how many of the latest waits a Pace goes by.
const remembered = 32

// Pace learns how long one kind of operation takes, so that the polls for the next
// gather where it is likely to end: fewer calls, and less time lost after the end.
// The zero value is ready, and it is safe for concurrent use.
type Pace struct {
	mu     sync.Mutex
	latest []time.Duration
}

// Learn notes the pauses that b made until its operation was seen to have ended.
func (p *Pace) Learn(b *Backoff) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = append(p.latest[max(0, len(p.latest)+1-remembered):], b.spent)
}

// Lead aims b a little short of the quickest recent operation, and waits for as long
// as the first poll should. With nothing learnt it does neither.
func (p *Pace) Lead(ctx context.Context, b *Backoff) error {
	p.mu.Lock()
	if len(p.latest) > 0 {
		b.due = slices.Min(p.latest) * 97 / 100
	}
	p.mu.Unlock()
	if b.due == 0 {
		return nil
	}
	b.First = max(b.First, b.due/50)
	return b.Pause(ctx)
}
