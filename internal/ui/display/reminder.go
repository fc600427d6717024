package display

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// A log that is silent for long looks hung, and some CI systems end its job.
const (
	reminderPause = 30 * time.Second
	mostReminders = 10
)

type callID struct {
	urn    urn.URN
	action plan.Action
}

type call struct {
	// last is its start, or its latest status.
	last    engine.Event
	started time.Time
}

// follow keeps track of the calls under way. The caller holds the lock.
func (t *Text) follow(e engine.Event) {
	switch id := (callID{e.URN, e.Action}); e.Type {
	case engine.Started:
		if t.reminder == nil {
			t.running, t.reminder = map[callID]*call{}, time.AfterFunc(reminderPause, func() { t.write(t.remind) })
		}
		t.running[id] = &call{e, time.Now()}
	case engine.Status:
		if c := t.running[id]; c != nil {
			c.last = e
		}
	case engine.Done, engine.Failed:
		delete(t.running, id)
	}
}

// remind lists the calls that have run for a while, longest first.
func (t *Text) remind(p *page) {
	if len(t.running) == 0 {
		t.reminder = nil
		return
	}
	t.reminder.Reset(reminderPause)
	long := slices.DeleteFunc(slices.Collect(maps.Values(t.running)), func(c *call) bool { return time.Since(c.started) < reminderPause/2 })
	slices.SortFunc(long, func(a, b *call) int { return cmp.Or(a.started.Compare(b.started), cmp.Compare(a.last.URN, b.last.URN)) })
	for _, c := range long[:min(len(long), mostReminders)] {
		v, status := VerbsOf(c.last.Action), c.last.Text
		if status != "" {
			status = ": " + status
		}
		p.line(Faint, "  %s %s  still %s after %s%s", v.Sign, labelOf(c.last), v.Doing, time.Since(c.started).Round(time.Second), status)
	}
	if len(long) > mostReminders {
		p.line(Faint, "    and %d more", len(long)-mostReminders)
	}
}
