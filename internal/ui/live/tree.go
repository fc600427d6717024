package live

import (
	"cmp"
	"container/list"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Under this width a row leaves out the words that its sign and its clock imply.
const roomy = 60

// branches holds the tasks that a frame shows, under their components. The top is nil.
type branches map[*task][]*task

// row is a task or a component, and the lines that lead to it.
type row struct {
	*task
	lead string
}

// tree returns at most so many lines: the longest running first, then those that wait.
func (b *board) tree(now time.Time, width, room int, withWaiting bool) []line {
	if room < 1 {
		return nil
	}
	waiting := &b.waiting
	if !withWaiting {
		waiting = list.New()
	}
	shown, more := choose(&b.running, waiting, room)
	if more != "" {
		shown, more = choose(&b.running, waiting, room-1)
	}
	rows := shown.rows(nil, "")
	labels, column := labelsFor(rows, max(width*11/20, min(width*2/3, roomy/2)))
	var lines []line
	for i, r := range rows {
		l := labels[i]
		if r.action != "" {
			l = append(l, span{strings.Repeat(" ", column-l.width()+2), display.Plain})
			l = append(l, b.progress(r.task, now, width >= roomy)...)
		}
		lines = append(lines, l)
	}
	if more != "" {
		lines = append(lines, line{{"  … " + more, display.Faint}})
	}
	return lines
}

// choose fills the room with tasks and their components, and words what is left out.
func choose(running, waiting *list.List, room int) (shown branches, more string) {
	shown = branches{}
	var left []string
	for i, tasks := range []*list.List{running, waiting} {
		count := tasks.Len()
		for e := tasks.Front(); e != nil && len(left) == 0; e = e.Next() {
			t, _ := e.Value.(*task)
			used := shown.add(t, room)
			if used == 0 {
				break
			}
			room, count = room-used, count-1
		}
		if count > 0 {
			left = append(left, fmt.Sprintf("%d more %s", count, []string{"running", "waiting"}[i]))
		}
	}
	return shown, strings.Join(left, ", ")
}

// add places t, and returns the rows that took, or none if there is no room.
func (shown branches) add(t *task, room int) int {
	path := []*task{t}
	for group := t.group; group != nil && shown[group] == nil && len(path) <= room; group = group.group {
		path = append(path, group)
	}
	switch {
	case len(path) <= room:
		for _, member := range path {
			shown[member.group] = append(shown[member.group], member)
		}
		return len(path)
	case room > 0 && len(shown) == 0: // a step matters more than its components
		shown[nil] = []*task{t}
		return room
	}
	return 0
}

func (shown branches) rows(group *task, lead string) (rows []row) {
	members := shown[group]
	slices.SortStableFunc(members, func(a, b *task) int { return cmp.Compare(a.order, b.order) })
	for i, t := range members {
		fork, stem := "├ ", "│ "
		switch {
		case group == nil:
			fork, stem = "  ", "  "
		case i == len(members)-1:
			fork, stem = "└ ", "  "
		}
		rows = append(append(rows, row{t, lead + fork}), shown.rows(t, lead+stem)...)
	}
	return rows
}

// labelsFor names the rows in the fullest way that fits them all in so many cells.
func labelsFor(rows []row, cells int) (labels []line, column int) {
	labels = make([]line, len(rows))
	for _, name := range []func(urn.URN) string{urn.URN.Label, kindAndName, urn.URN.Name} {
		column = 0
		for i, r := range rows {
			labels[i] = r.label(inline(name(r.urn)))
			column = max(column, labels[i].width())
		}
		if column <= cells {
			return labels, column
		}
	}
	cells = max(1, cells)
	for i, r := range rows {
		name := abridge(inline(r.urn.Name()), cells-r.label("").width())
		labels[i] = r.label(name).cut(cells)
	}
	return labels, cells
}

func kindAndName(u urn.URN) string {
	token := u.Type()
	return token[strings.LastIndexByte(token, ':')+1:] + " " + strconv.Quote(u.Name())
}

func (r row) label(name string) line {
	lead, verbs := span{r.lead, display.Faint}, display.VerbsOf(r.action)
	switch {
	case r.action == "":
		return line{lead, {name, display.Bold}}
	case r.other != nil && r.action == plan.Delete:
		name += " (old)"
	case r.other != nil && r.action == plan.Create:
		name += " (new)"
	}
	if r.started.IsZero() {
		return line{lead, {verbs.Sign + " " + name, display.Faint}}
	}
	return line{lead, {verbs.Sign + " ", verbs.Color}, {name, display.Plain}}
}

// progress says how long a task has run, and what it waits for.
func (b *board) progress(t *task, now time.Time, wordy bool) line {
	if t.started.IsZero() {
		return line{{b.obstacle(t, wordy), display.Faint}}
	}
	verbs := display.VerbsOf(t.action)
	l := line{{clock(now.Sub(t.started)), verbs.Color}}
	if wordy {
		l[0].text = verbs.Doing + " " + l[0].text
	}
	switch {
	case strings.HasPrefix(t.status, "retry "):
		return append(l, span{"  " + withoutRequest(inline(t.status)), display.Yellow})
	case t.retries > 0:
		l = append(l, span{fmt.Sprintf("  retried %d×", t.retries), display.Yellow})
	}
	if t.status != "" {
		l = append(l, span{"  " + inline(t.status), display.Faint})
	}
	return l
}

// withoutRequest drops the method and URL from a retry's status, to leave room for its cause.
func withoutRequest(status string) string {
	retry, failure, _ := strings.Cut(status, ": ")
	if request, cause, found := strings.Cut(failure, ": "); found && strings.Contains(request, "://") {
		return retry + ": " + cause
	}
	return status
}

func (b *board) obstacle(t *task, wordy bool) string {
	first := t.blocker()
	switch {
	case t.action == plan.Delete && !t.early && b.making > 0:
		return "after the other steps"
	case first == nil && t.other != nil && !t.other.started.IsZero() && !t.other.over:
		return "after the old one"
	case first == nil:
		return "queued"
	}
	text := "after " + inline(first.urn.Name())
	if wordy {
		text = "after " + inline(kindAndName(first.urn))
	}
	if t.left > 1 {
		text += fmt.Sprintf(" and %d more", t.left-1)
	}
	return text
}
