package google

import (
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// step is one call of an update.
type step struct {
	name    string // the same in a later run, for recovery
	setter  *quirks.Setter
	element *elementCall
	edits   []edit // those that are complete once it is
}

// steps groups edits into calls: the general update, then the removals that must
// go apart from additions, then each setter, then each element of a list.
func (c comparer) steps(edits []edit, before, after value.Object) []step {
	general, removals := step{name: "update"}, step{name: "removals"}
	apart := c.rules.Update.RemoveApart
	adds := slices.ContainsFunc(edits, func(e edit) bool { return apart.Cover(e.Path) && !e.New.IsNull() })
	for _, e := range edits {
		switch {
		case e.route.way != byUpdate:
		case adds && apart.Cover(e.Path) && e.New.IsNull():
			removals.edits = append(removals.edits, e)
		default:
			general.edits = append(general.edits, e)
		}
	}
	steps := []step{general, removals}
	for i := range c.rules.Setters {
		setter := &c.rules.Setters[i]
		name := setter.Method + " " + strconv.Quote(setter.Sets[0].Path.String()) // one method may serve many
		steps = append(steps, step{name: name, setter: setter, edits: only(edits, func(e edit) bool { return e.route.setter == setter })})
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return len(s.edits) == 0 })
	for i := range c.rules.Lists {
		list := &c.rules.Lists[i]
		own := only(edits, func(e edit) bool { return e.route.way == byElement && c.listAround(e.Path) == list })
		if len(own) == 0 {
			continue
		}
		if calls := (members{c, list}).steps(before.At(list.Path), after.At(list.Path)); len(calls) > 0 {
			calls[len(calls)-1].edits = own
			steps = append(steps, calls...)
		}
	}
	return steps
}

func only(edits []edit, wanted func(edit) bool) []edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !wanted(e) })
}
