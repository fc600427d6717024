package google

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// trace is what was seen around one step of an update. A step of an earlier run has an empty one.
type trace struct {
	before   value.Object // the read that its call was built on
	answer   value.Object
	nextRead int // the index of the first read after the call
}

// learned returns the baseline after an update: new for the fields that it has written, and as it was for all others.
func (u *update) learned(live value.Object, ignored []edit) baseline {
	if u.staged(u.old.Inputs) || u.staged(u.new.Inputs) { // such a call sends every input
		return u.firstBaseline(u.inForce(live, ignored), nil, live)
	}
	l, base := u.learner(u.new.Inputs), maps.Clone(u.base)
	for i, s := range u.steps[:min(u.done+1, len(u.steps))] {
		for _, e := range s.edits {
			path := u.unit(e.Path, u.new.Inputs)
			failed := i == u.done && (!u.shows(e, live) || e.New.IsNull() || value.Equal(e.Old, e.New))
			if s.element != nil || failed || slices.ContainsFunc(ignored, func(other edit) bool { return path.Covers(other.Path) }) {
				continue
			}
			base.forget(path)
			l.learn(base, path, u.new.Inputs.At(path), u.sighting(i, path, func(read value.Object) bool { return u.shows(e, read) }))
		}
	}
	for _, rule := range u.rules.Lists {
		list, ok := l.membersAt(rule.Path)
		if ok && !slices.ContainsFunc(ignored, func(e edit) bool { return rule.Path.Covers(e.Path) }) {
			u.learnElements(l, list, base)
		}
	}
	return base
}

// sighting returns what a step saw of a path. Reads may trail the write, so the first that is current counts.
func (u *update) sighting(step int, path value.Path, current func(read value.Object) bool) sighting {
	t := u.traces[step]
	if t.before == nil {
		t.before = u.old.Outputs
	}
	read := u.reads[len(u.reads)-1]
	if i := slices.IndexFunc(u.reads[t.nextRead:], current); i >= 0 {
		read = u.reads[t.nextRead+i]
	}
	return sighting{t.before.At(path), t.answer.At(path), read.At(path)}
}

// learnElements renews the echo of a list for the elements that had a call of their own.
func (u *update) learnElements(l learner, list members, base baseline) {
	calls := map[int]*elementCall{}
	for i, s := range u.steps[:u.done] {
		if s.element != nil && s.element.list == list.List && !s.element.want.IsNull() {
			calls[i] = s.element
		}
	}
	if len(calls) == 0 {
		return
	}
	wanted, old := u.new.Inputs.At(list.Path), base.at(list.Path)
	sent, shown := elements(wanted), elements(wanted)
	for i, j := range l.match(list.Path, wanted, old.sent) {
		if e := old.at(value.Index(j)); j >= 0 && !e.shown.IsNull() {
			sent[i], shown[i] = e.sent, e.shown
		}
	}
	for step, call := range calls {
		i := slices.IndexFunc(wanted.Items(), func(element value.Value) bool { return value.Equal(element, call.want) })
		path := list.Path.Append(value.Index(i))
		seen := u.sighting(step, list.Path, func(read value.Object) bool {
			return l.holds(path, call.want, list.twin(call.want, read.At(list.Path)))
		})
		if element := list.twin(call.want, seen.read); !element.IsNull() {
			sent[i] = call.want
			shown[i] = orElse(l.shown(path, call.want, sighting{before: list.twin(call.want, seen.before), read: element}), call.want)
		}
	}
	base.forget(list.Path)
	base.put(list.Path, echo{value.List(sent...), value.List(shown...)})
}
