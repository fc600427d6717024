package model

import (
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// Step is one call of an update.
type Step struct {
	Name    string // the same in a later run, for recovery
	Setter  *quirks.Setter
	Element *elementCall
	Part    PartCall
	Edits   []Edit // those that are complete once it is
}

// steps groups edits into calls: the general update, then the removals that must
// go apart from additions, then each setter, then each element of a list.
func (d Differ) steps(edits []Edit, before, after value.Object) []Step {
	general, removals := Step{Name: "update"}, Step{Name: "removals"}
	apart := d.kind.Rules.Update.RemoveApart
	adds := slices.ContainsFunc(edits, func(e Edit) bool { return apart.Cover(e.Path) && !e.New.IsNull() })
	for _, e := range edits {
		switch {
		case e.Route.way != byUpdate:
		case adds && apart.Cover(e.Path) && e.New.IsNull():
			removals.Edits = append(removals.Edits, e)
		default:
			general.Edits = append(general.Edits, e)
		}
	}
	steps := []Step{general, removals}
	for i := range d.kind.Rules.Setters {
		setter := &d.kind.Rules.Setters[i]
		name := setter.Method + " " + strconv.Quote(setter.Sets[0].Path.String()) // one method may serve many
		steps = append(steps, Step{Name: name, Setter: setter, Edits: only(edits, func(e Edit) bool { return e.Route.setter == setter })})
	}
	steps = slices.DeleteFunc(steps, func(s Step) bool { return len(s.Edits) == 0 })
	for i := range d.kind.Rules.Lists {
		list := &d.kind.Rules.Lists[i]
		own := only(edits, func(e Edit) bool { return e.Route.way == byElement && d.kind.Routes.listAround(e.Path) == list })
		for len(own) > 0 { // a list inside another has a place in each element
			m := members{d.kind, d.compare, placed(list, own[0].Path)}
			if calls := m.steps(before.At(m.Path), after.At(m.Path)); len(calls) > 0 {
				calls[len(calls)-1].Edits = only(own, func(e Edit) bool { return m.Path.Covers(e.Path) })
				steps = append(steps, calls...)
			}
			own = only(own, func(e Edit) bool { return !m.Path.Covers(e.Path) })
		}
	}
	return append(steps, partSteps(d.kind, edits, before, after)...)
}

func only(edits []Edit, wanted func(Edit) bool) []Edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e Edit) bool { return !wanted(e) })
}
