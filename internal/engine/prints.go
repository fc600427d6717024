package engine

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/secrets"
)

const (
	// printPause is how long a program must keep the engine waiting before the user is
	// told that its lines are held.
	printPause = 2 * time.Second
	// mostHeld bounds the bytes of held lines, each of which costs lineCost more.
	mostHeld = 32 << 20
	lineCost = 64

	heldNotice  = "what the program has printed may hold a secret, so it is held until the program ends; if it is stuck, interrupt it"
	guessNotice = "the program did not finish, so its secrets are not all known, and whatever looks like one is masked in its lines"
)

// heldLines is what a program has printed. Until it ends it may yet say that a line holds a secret.
type heldLines struct {
	mu      sync.Mutex
	lines   []string
	size    int
	dropped int
}

// add drops the oldest lines to make room, since the last ones say how a program ended.
func (h *heldLines) add(line string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines, h.size = append(h.lines, line), h.size+len(line)+lineCost
	for h.size > mostHeld {
		h.size -= len(h.lines[0]) + lineCost
		h.lines, h.dropped = h.lines[1:], h.dropped+1
	}
}

func (h *heldLines) isEmpty() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.lines) == 0
}

func (h *heldLines) take() (lines []string, dropped int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	lines, dropped = h.lines, h.dropped
	h.lines, h.size, h.dropped = nil, 0, 0
	return lines, dropped
}

// printRelay shows what the program printed in one pass, once that is over.
type printRelay struct {
	pass *pass
	// told holds the notices of this pass and of earlier ones, which are not repeated.
	told       []string
	quit, over chan struct{}
}

func (p *pass) relayPrints(told []string) *printRelay {
	r := &printRelay{pass: p, told: told, quit: make(chan struct{}), over: make(chan struct{})}
	go r.watch()
	return r
}

// watch looks after a program that is slow or stuck: it says why that seems silent, and
// after an interrupt shows its lines, since an apply goes on waiting for it.
func (r *printRelay) watch() {
	defer close(r.over)
	p, interrupt := r.pass, r.pass.runner.control.stop
	for {
		silent, answered := p.printed.isEmpty(), p.answered.Load()
		select {
		case <-r.quit:
			return
		case <-interrupt:
			interrupt = nil
		case <-time.After(printPause):
		}
		switch {
		case p.heard.Load() != answered: // it was the engine that had work in hand
		case p.runner.control.stopped() && !p.preview:
			r.show(false)
		case !p.runner.control.stopped() && !silent && !slices.Contains(r.told, heldNotice):
			r.told = append(r.told, heldNotice)
			p.runner.events.notice(heldNotice)
		}
	}
}

// stop ends the watch, and returns the notices given so far.
func (r *printRelay) stop() []string {
	close(r.quit)
	<-r.over
	return r.told
}

// flush shows the lines, after stop.
func (r *printRelay) flush() { r.show(r.pass.finished) }

func (r *printRelay) show(finished bool) {
	r.pass.printed.show(finished, r.pass.runner.scrubber, r.pass.runner.events)
}

// show emits the held lines. A program that has not finished may not have got as far as
// marking a secret. Its lines are needed to find out why, so they are masked by guesswork too.
func (h *heldLines) show(finished bool, scrubber *secrets.Scrubber, events *events) {
	lines, dropped := h.take()
	if dropped > 0 {
		events.notice(fmt.Sprintf("the program printed more than can be held, so its first %d lines are left out", dropped))
	}
	guessed := false
	for _, line := range lines {
		if !finished {
			known := scrubber.Scrub(line)
			line = secrets.MaskLikely(known)
			guessed = guessed || line != known
		}
		events.emit(Event{Type: Printed, Text: line})
	}
	if guessed {
		events.notice(guessNotice)
	}
}
