package live

import (
	"container/list"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

// board follows a plan as it is carried out. All of a run's events together cost one
// visit to each step and each dependency.
type board struct {
	tasks map[taskID]*task
	// running has the oldest first, and waiting is in the plan's order.
	running, waiting list.List
	// These count the plan's changes, and so a replacement once.
	total, done, failed int
	// making counts the creates and updates that have not succeeded, which deletions wait for.
	making int
}

type taskID struct {
	urn    urn.URN
	delete bool
}

// task is one call to a cloud. One without an action makes none, but others wait through it.
type task struct {
	urn    urn.URN
	action plan.Action
	order  int
	group  *task // the component that holds it
	// other is the other half of a replacement.
	other *task
	early bool // a deletion that makes way

	waits, waiters []*task
	left           int // of waits
	over           bool

	place   *list.Element
	started time.Time
	status  string
	retries int
}

func newBoard(p *plan.Plan) *board {
	steps := p.All()
	b := &board{tasks: make(map[taskID]*task, len(steps))}
	tasks, byURN := make([]*task, len(steps)), make(map[urn.URN]*plan.Step, len(steps))
	for i, step := range steps {
		tasks[i], byURN[step.URN] = b.add(step, i), step
	}
	for i, step := range steps {
		t := tasks[i]
		parent := byURN[step.Parent]
		for depth := 0; parent != nil && parent.Kind != goal.Component && depth < deepest; depth++ {
			parent = byURN[parent.Parent]
		}
		if parent != nil {
			t.group = b.tasks[taskID{parent.URN, parent.Action == plan.Delete}]
		}
		if t.other != nil {
			t.other.group = t.group
		}
		b.link(t, step)
	}
	for _, t := range tasks {
		if t.action == "" && t.left == 0 {
			b.end(t, true)
		}
	}
	return b
}

func (b *board) add(step *plan.Step, order int) *task {
	deletes := step.Action == plan.Delete
	t := &task{urn: step.URN, order: order, early: step.DeleteFirst}
	b.tasks[taskID{step.URN, deletes}] = t
	if !step.Counts() || step.Action == plan.Same || deletes && (step.Vanished || step.RetainOnDelete) {
		return t
	}
	t.action, t.place = step.Action, b.waiting.PushBack(t)
	if b.total++; !deletes {
		b.making++
	}
	if step.Action == plan.Replace && !step.RetainOnDelete {
		t.other = &task{urn: step.URN, action: plan.Delete, order: order, other: t, early: step.DeleteFirst}
		b.tasks[taskID{step.URN, true}] = t.other
	}
	return t
}

func (b *board) link(t *task, step *plan.Step) {
	deletes, waits := step.Action == plan.Delete, step.After
	if !deletes {
		waits = slices.Concat(step.Waits(), step.Implied, step.After)
	}
	for _, u := range slices.Compact(slices.Sorted(slices.Values(waits))) {
		if first := b.tasks[taskID{u, deletes}]; first != nil && first != t {
			t.waits, first.waiters = append(t.waits, first), append(first.waiters, t)
			t.left++
		}
	}
}

// update applies an event. It reports whether the board shows all of it, so that it needs no line of its own.
func (b *board) update(e engine.Event, now time.Time) (passing bool) {
	t := b.tasks[taskID{e.URN, e.Action == plan.Delete}]
	if t == nil || t.over || t.action == "" {
		return false
	}
	switch e.Type {
	case engine.Started:
		if e.Action == plan.Update && t.other != nil { // it need not be replaced after all
			t.other.over = true
		}
		b.unlist(t)
		t.action, t.started, t.place = e.Action, now, b.running.PushBack(t)
		return true
	case engine.Status:
		retry := strings.HasPrefix(e.Text, "retry ")
		t.status = e.Text
		if retry {
			t.retries++
		}
		return retry || strings.HasPrefix(e.Text, "waiting")
	case engine.Done, engine.Failed:
		b.end(t, e.Type == engine.Done)
	}
	return false
}

// endWithoutCall ends a step that the engine has finished with, though it made no call.
func (b *board) endWithoutCall(u urn.URN, ok bool) {
	if t := b.tasks[taskID{urn: u}]; t != nil && !t.over {
		if t.other != nil && t.other.started.IsZero() {
			t.other.over = true
		}
		b.end(t, ok)
	}
}

// end ends a task, and with it those that only passed its result on, or now cannot run.
func (b *board) end(first *task, ok bool) {
	for ending := []*task{first}; len(ending) > 0; ending = ending[1:] {
		t := ending[0]
		if t.over {
			continue
		}
		t.over = true
		b.unlist(t)
		b.tally(t, ok)
		for _, next := range t.waiters {
			if next.left--; next.started.IsZero() && (!ok || next.left == 0 && next.action == "") {
				ending = append(ending, next)
			}
		}
	}
}

func (b *board) tally(t *task, ok bool) {
	if ok && t.action != "" && t.action != plan.Delete {
		b.making--
	}
	switch {
	case t.action == "":
	case !ok && !t.started.IsZero():
		b.failed++
	case !ok:
	case t.other == nil || t.other.over:
		b.done++
	case t.other.place == nil:
		t.other.place = b.waiting.PushBack(t.other)
	}
}

func (b *board) unlist(t *task) {
	if t.place != nil {
		b.running.Remove(t.place) // a list ignores another's element
		b.waiting.Remove(t.place)
		t.place = nil
	}
}

// deepest bounds each walk through components, or through steps that make no call.
const deepest = 32

// blocker returns a call that t waits for, if it finds one.
func (t *task) blocker() *task {
	for range deepest {
		for len(t.waits) > 0 && t.waits[0].over {
			t.waits = t.waits[1:]
		}
		if len(t.waits) == 0 {
			return nil
		}
		t = t.waits[0]
		if t.action != "" {
			return t
		}
	}
	return nil
}
