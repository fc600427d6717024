package engine

import "time"

// While the clouds have plenty to do, a short wait costs no throughput, and lets many
// entries share one sync. A chain of steps, or a small stack, never waits.
const (
	plentyOfCalls = 16
	longestGather = 20 * time.Millisecond
)

// gathering reports whether the next write is worth putting off: many calls are under
// way, and under a quarter of all wait for it. The caller holds mu.
func (j *journal) gathering() bool {
	underWay := len(j.snapshot.Intents) - j.queuedIntents
	return underWay >= plentyOfCalls && 3*j.queuedIntents < underWay
}

// gather lets more entries join the queue. The caller holds mu, which is free meanwhile.
func (j *journal) gather() {
	if !j.gathering() {
		return
	}
	enough := make(chan struct{})
	j.enough = enough
	j.mu.Unlock()
	select {
	case <-enough:
	case <-time.After(longestGather):
	}
	j.mu.Lock()
	j.enough = nil
}

// enqueued ends a gathering that a new entry has made pointless. The caller holds mu.
func (j *journal) enqueued(intents int) {
	j.queuedIntents += intents
	if j.enough != nil && !j.gathering() {
		close(j.enough)
		j.enough = nil
	}
}
