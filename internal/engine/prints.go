package engine

import (
	"slices"
	"time"
)

// printPause is how long a planning program must keep the engine waiting before what
// it has printed is shown.
const printPause = time.Second

// printRelay shows what a program prints while it is planned. A line is best held back,
// since the pass may be run again, or may yet learn that the line holds a secret. But a
// program that is slow or stuck must be heard before it ends.
type printRelay struct {
	pass *pass
	// shown holds the lines shown in all passes, and repeats counts those from earlier ones.
	shown      []string
	repeats    map[string]int
	quit, over chan struct{}
}

func (p *pass) relayPrints(shown []string) *printRelay {
	r := &printRelay{pass: p, shown: shown, repeats: map[string]int{}, quit: make(chan struct{}), over: make(chan struct{})}
	for _, line := range shown {
		r.repeats[line]++
	}
	go r.watch()
	return r
}

func (r *printRelay) watch() {
	defer close(r.over)
	for {
		held, answered := r.held(), r.pass.answered.Load()
		select {
		case <-r.quit:
			return
		case <-time.After(printPause):
		}
		if r.pass.heard.Load() == answered { // the engine had no goal in hand all that time
			r.show(held)
		}
	}
}

// stop ends the watch, and returns all the lines shown so far.
func (r *printRelay) stop() []string {
	close(r.quit)
	<-r.over
	return r.shown
}

// flush shows the rest, after stop.
func (r *printRelay) flush() { r.show(r.held()) }

func (r *printRelay) held() int {
	r.pass.mu.Lock()
	defer r.pass.mu.Unlock()
	return len(r.pass.printed)
}

func (r *printRelay) show(count int) {
	r.pass.mu.Lock()
	lines := slices.Clip(r.pass.printed[:count])
	r.pass.printed = r.pass.printed[count:]
	r.pass.mu.Unlock()
	for _, line := range lines {
		if r.repeats[line]--; r.repeats[line] < 0 {
			r.shown = append(r.shown, line)
			r.pass.emit(Event{Type: Printed, Text: line})
		}
	}
}
