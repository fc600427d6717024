package transport

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	attemptTimeout = 3 * time.Minute
	// unreachableFor is short because a wrong address seldom mends itself.
	unreachableFor = 5 * time.Second
)

// SleepFunc waits for a time, or until the context ends.
type SleepFunc func(context.Context, time.Duration) error

// Sleep is the SleepFunc that uses the clock.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Backoff spaces the tries of one task: each pause is half as long again as the
// last, with jitter.
type Backoff struct {
	First, Longest time.Duration
	Budget         time.Duration // for all pauses together; 0 leaves it to the context
	Sleep          SleepFunc
	Status         func(string) // told of each retry; may be nil

	pause, spent time.Duration
	retries      int
	// excused is the part of spent that does not count against Budget, and horizon is its limit under a deadline.
	excused, horizon time.Duration
	// due is when a Pace expects the end. The pauses lead there, and only then start to grow.
	due time.Duration
}

// Spent reports whether the budget is used up.
func (b *Backoff) Spent() bool { return b.Budget > 0 && b.spent >= b.Budget }

// Pause waits before the next poll.
func (b *Backoff) Pause(ctx context.Context) error { return b.wait(ctx, b.next()) }

// After reports a failure and waits to try again. If there is no time for that it
// returns an error that wraps the failure.
func (b *Backoff) After(ctx context.Context, failure error) error {
	pause := b.next()
	if e, ok := errors.AsType[*Error](failure); ok {
		pause = max(pause, e.RetryAfter)
	}
	b.retries++
	if !b.allows(ctx, failure, pause) {
		return fmt.Errorf("gave up after try %d: %w", b.retries, failure)
	}
	if b.Status != nil && ctx.Err() == nil {
		b.Status(fmt.Sprintf("retry %d in %s: %v", b.retries, pause.Round(10*time.Millisecond), failure))
	}
	if err := b.wait(ctx, pause); err != nil {
		return fmt.Errorf("%w after try %d: %w", err, b.retries, failure)
	}
	return nil
}

func (b *Backoff) next() time.Duration {
	if b.spent < b.due {
		return min(b.due-b.spent, b.due/2+1, b.Longest)
	}
	b.pause = min(max(b.First, b.pause*3/2), b.Longest)
	return b.pause - rand.N(b.pause/4+1)
}

func (b *Backoff) wait(ctx context.Context, pause time.Duration) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	b.spent += pause
	return b.Sleep(ctx, pause)
}
