package sweep

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
)

type stage string

// outcome is how far a type got. Its notes say what its stages amounted to.
type outcome struct {
	failed stage
	err    error
	notes  []string
}

// life is one resource on its way through the stages.
type life struct {
	*world
	*made
	r     *schema.Resource
	notes []string
}

func (w *world) live(r *schema.Resource) outcome {
	if r.Lifecycle == schema.Generated {
		return w.generatedTwice(r)
	}
	l := &life{world: w, r: r}
	for _, s := range []struct {
		name stage
		run  func() error
	}{{"create", l.begin}, {"plan", l.settled}, {"update", l.update}, {"import", l.adopt}, {"delete", l.end}} {
		if err := s.run(); err != nil {
			if l.made != nil {
				_ = l.Destroy(w.t.Context()) // only so that it is not in the next type's way
			}
			return outcome{failed: s.name, err: err}
		}
	}
	return outcome{notes: l.notes}
}

func (l *life) begin() (err error) {
	if l.made, err = l.create(l.r); err != nil {
		return err
	}
	if there, err := l.exists(); err != nil || !there {
		return errors.Join(err, errors.New("the emulator does not have it"))
	}
	return nil
}

func (l *life) settled() error { return l.Settled(l.t.Context(), l.made.inputs) }

func (l *life) adopt() error {
	twin := l.declare(l.r)
	if err := twin.Import(l.t.Context(), l.Object.ID); err != nil {
		return err
	}
	if twin.Object.Identity != l.Object.Identity {
		return fmt.Errorf("it was imported as %s, not %s", twin.Object.Identity, l.Object.Identity)
	}
	return nil
}

func (l *life) end() error {
	if err := l.Destroy(l.t.Context()); err != nil {
		return err
	}
	if l.r.Lifecycle == schema.Singleton {
		l.notes = append(l.notes, "always exist")
		return nil
	}
	if l.r.REST.Delete == "" && !l.r.Lifecycle.IsIAM() {
		l.notes = append(l.notes, "only dropped from state, as the API has no delete")
		return nil
	}
	if there, err := l.exists(); err != nil || there {
		return errors.Join(err, errors.New("the emulator still has it"))
	}
	return nil
}

// exists asks the emulator. A grant exists while the policy has its member.
func (l *life) exists() (bool, error) {
	live, err := l.ask(l.made)
	if err != nil || live.IsNull() {
		return false, err
	}
	text := string(live.JSON())
	if l.r.REST.AccessList { // it names a member by the address alone
		return strings.Contains(text, strings.TrimPrefix(member(l.r), "user:")), nil
	}
	if l.r.Lifecycle.IsIAM() {
		return strings.Contains(text, member(l.r)) || strings.Contains(text, secondMember(l.r)), nil
	}
	if gone := l.recipe(l.r).Gone; gone != "" {
		matched, err := regexp.MatchString(gone, text)
		return !matched, err
	}
	return true, nil
}
