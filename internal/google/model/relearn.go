package model

import (
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// trace is what was seen around one step of an update. A step of an earlier run has an empty one.
type trace struct {
	Before   value.Object // the read that its call was built on
	Answer   value.Object
	NextRead int // the index of the first read after the call
}

// learned returns the baseline after an update: new for the fields that it has written, and as it was for all others.
func (u *Update) learned(live value.Object, ignored []Edit) Baseline {
	if u.kind.Routes.Staged(u.Old.Inputs) || u.kind.Routes.Staged(u.New.Inputs) { // such a call sends every input
		return u.compare.Observer().FirstBaseline(u.inForce(live, ignored), nil, live)
	}
	l, base := u.compare.Observer().learner(u.New.Inputs), maps.Clone(u.base)
	for i, s := range u.Steps[:min(u.Done+1, len(u.Steps))] {
		for _, e := range s.Edits {
			path := u.kind.unit(e.Path, u.New.Inputs)
			failed := i == u.Done && (!u.Shows(e, live) || e.New.IsNull() || value.Equal(e.Old, e.New))
			learnedApart := s.Element != nil && !inList(s.Element.list.Path)
			if learnedApart || failed || slices.ContainsFunc(ignored, func(other Edit) bool { return path.Covers(other.Path) }) {
				continue
			}
			base.forget(path)
			l.learn(base, path, u.New.Inputs.At(path), u.sighting(i, path, func(read value.Object) bool { return u.Shows(e, read) }))
		}
	}
	for _, rule := range u.kind.Rules.Lists {
		list, ok := l.compare.membersAt(rule.Path)
		if ok && !slices.ContainsFunc(ignored, func(e Edit) bool { return rule.Path.Covers(e.Path) }) {
			u.learnElements(l, list, base)
		}
	}
	return base
}

// sighting returns what a step saw of a path. Reads may trail the write, so the first that is current counts.
func (u *Update) sighting(step int, path value.Path, current func(read value.Object) bool) sighting {
	t := u.Traces[step]
	if t.Before == nil {
		t.Before = u.Old.Outputs
	}
	read := u.Reads[len(u.Reads)-1]
	if i := slices.IndexFunc(u.Reads[t.NextRead:], current); i >= 0 {
		read = u.Reads[t.NextRead+i]
	}
	return sighting{t.Before.At(path), t.Answer.At(path), read.At(path)}
}

// learnElements renews the echo of a list for the elements that had a call of their own.
func (u *Update) learnElements(l learner, list members, base Baseline) {
	calls := map[int]*elementCall{}
	for i, s := range u.Steps[:u.Done] {
		if s.Element != nil && s.Element.list == list.List && !s.Element.want.IsNull() {
			calls[i] = s.Element
		}
	}
	if len(calls) == 0 {
		return
	}
	wanted, old := u.New.Inputs.At(list.Path), base.at(list.Path)
	sent, shown := elements(wanted), elements(wanted)
	for i, j := range l.compare.match(list.Path, wanted, old.sent) {
		if e := old.at(value.Index(j)); j >= 0 && !e.shown.IsNull() {
			sent[i], shown[i] = e.sent, e.shown
		}
	}
	for step, call := range calls {
		i := slices.IndexFunc(wanted.Items(), func(element value.Value) bool { return value.Equal(element, call.want) })
		path := list.Path.Append(value.Index(i))
		seen := u.sighting(step, list.Path, func(read value.Object) bool {
			return l.compare.holds(path, call.want, list.twin(call.want, read.At(list.Path)))
		})
		if element := list.twin(call.want, seen.read); !element.IsNull() {
			sent[i] = call.want
			shown[i] = orElse(l.shown(path, call.want, sighting{before: list.twin(call.want, seen.before), read: element}), call.want)
		}
	}
	base.forget(list.Path)
	base.put(list.Path, echo{value.List(sent...), value.List(shown...)})
}
