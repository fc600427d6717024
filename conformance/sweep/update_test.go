package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// edit is a new value for one input.
type edit struct {
	path value.Path
	to   value.Value
}

// update makes one edit: the recipe's, or else the plainest that the type has a route for.
func (l *life) update() error {
	e, err := l.chooseEdit()
	if e == nil {
		return err
	}
	before, err := l.ask(l.made)
	if err != nil {
		return err
	}
	l.made.inputs = l.made.inputs.With(e.path, e.to)
	if err := l.Up(l.t.Context(), plan.Update, l.made.inputs); err != nil {
		return fmt.Errorf("%s: %w", e.path, err)
	}
	after, err := l.ask(l.made)
	if err != nil {
		return err
	}
	if l.shows(before, *e) || !l.shows(after, *e) {
		return fmt.Errorf("%s was to become %s, and the emulator went from %s to %s", e.path, e.to, before.At(e.path), after.At(e.path))
	}
	l.notes = append(l.notes, "updated")
	return l.settled()
}

func (l *life) shows(live value.Value, e edit) bool {
	if l.r.Lifecycle.IsIAM() {
		return strings.Contains(string(live.JSON()), secondMember(l.r))
	}
	return holds(live.At(e.path), e.to)
}

// holds allows for what a server adds to a value, and for numbers that come back as text.
func holds(live, want value.Value) bool {
	for key, inner := range want.Fields() {
		if !holds(live.Get(key), inner) {
			return false
		}
	}
	for _, item := range want.Items() {
		if !slices.ContainsFunc(live.Items(), func(have value.Value) bool { return holds(have, item) }) {
			return false
		}
	}
	if want.Kind() == value.KindObject || want.Kind() == value.KindList {
		return live.Kind() == want.Kind()
	}
	return strings.Trim(string(live.JSON()), `"`) == strings.Trim(string(want.JSON()), `"`)
}

// chooseEdit returns nil and no error only for a type that has no update.
func (l *life) chooseEdit() (*edit, error) {
	for text, written := range l.recipe(l.r).Update {
		path, pathErr := value.ParsePath(text)
		to, err := l.resolve(written)
		return &edit{path, to}, errors.Join(pathErr, err)
	}
	switch second := value.List(value.String(secondMember(l.r))); l.r.Lifecycle {
	case schema.IAMBinding:
		return &edit{value.Keys("members"), second}, nil
	case schema.IAMPolicy:
		return &edit{value.Keys("bindings"), bindings(second)}, nil
	case schema.IAMMember, schema.Service, schema.Version:
		l.notes = append(l.notes, "have no update")
		return nil, nil
	}
	return l.plainEdit()
}

func (l *life) plainEdit() (*edit, error) {
	effects, err := lifecycle.Effects(catalog.Source(), &quirks.Library{}, l.api.Token(l.r.Name))
	if err != nil {
		return nil, err
	}
	live, err := l.ask(l.made)
	if err != nil {
		return nil, err
	}
	edits := l.edits(nil, l.r.Args, live)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.rank(), b.rank()) })
	refused := false
	for _, e := range edits {
		if strings.HasPrefix(string(effects(e.path)), string(provider.Updates)) {
			return &e, nil
		}
		refused = refused || effects(e.path) == provider.Refused
	}
	switch {
	case l.r.REST.Patch+l.r.REST.Put == "":
		l.notes = append(l.notes, "have no update")
	case refused:
		return nil, errors.New("the provider has no route from any input to the update method")
	default:
		l.notes = append(l.notes, "have an update method but no readable input that can change")
	}
	return nil, nil
}

// rank puts first the edits that no other field has to agree with.
func (e edit) rank() int {
	if at := slices.Index([]string{"description", "displayName", "labels", "title"}, e.path.Top()); at >= 0 {
		return at
	}
	return 10 * len(e.path)
}

// edits lists a new value for each input that a read would show.
func (l *life) edits(at value.Path, fields schema.Fields, live value.Value) (edits []edit) {
	const deepest = 3
	for _, f := range fields {
		path := at.Append(value.Key(f.Name))
		if f.Flags.Has(schema.OutputOnly|schema.InputOnly|schema.Parameter|schema.Lock|schema.Identifier|schema.Secret) ||
			slices.Contains([]string{"name", "kind", "apiVersion", "id", "selfLink", "parent", l.r.REST.IDField}, f.Name) ||
			at == nil && l.api.Objects[l.r.Object].Fields.Find(f.Name) == nil {
			continue
		}
		if f.Type.Kind == schema.Struct && l.made.inputs.At(path).Kind() == value.KindObject && len(path) < deepest {
			edits = append(edits, l.edits(path, l.fields(f.Type), live)...)
		} else if to := l.other(f.Type, live.At(path), len(path)); !to.IsNull() {
			edits = append(edits, edit{path, to})
		}
	}
	return edits
}

// other returns a value of a type that is not the present one, or null if it finds none.
func (l *life) other(t schema.Type, now value.Value, depth int) value.Value {
	for variant := 2; variant < 5 && depth < 6; variant++ {
		v := l.sample(t, variant, 0)
		switch t.Kind {
		case schema.Struct:
			for _, f := range l.fields(t) {
				if f.Flags.Has(schema.OutputOnly | schema.InputOnly | schema.Immutable | schema.Lock | schema.Secret) {
					continue
				}
				if inner := l.other(f.Type, now.Get(f.Name), depth+1); !inner.IsNull() {
					return v.With(value.Keys(f.Name), inner)
				}
			}
			return value.Value{}
		case schema.List:
			if item := l.other(*t.Elem, now.At(value.Path{value.Index(0)}), depth); !item.IsNull() {
				v = value.List(item)
			}
		}
		if !holds(now, v) {
			return v
		}
	}
	return value.Value{}
}
