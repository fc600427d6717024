// Package repair works out the changes that users make to state by hand. Each
// function returns one journal entry, or says why it will not; none does I/O.
package repair

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Resources returns the records, and after them the goals of unfinished creates.
func Resources(s *state.Snapshot) []*state.Record {
	all := s.Sorted()
	for _, intent := range s.OpenIntents() {
		if s.Records[intent.Key] == nil {
			all = append(all, intent.Goal)
		}
	}
	return all
}

// find returns the records that a pattern matches. Only one with a * may match
// several resources, so that a shared name never takes more than was meant.
func find(among []*state.Record, pattern string) ([]*state.Record, error) {
	var found []*state.Record
	var all, matched []urn.URN
	for _, r := range among {
		all = append(all, r.URN)
		if plan.Matches(pattern, r.URN) {
			found, matched = append(found, r), append(matched, r.URN)
		}
	}
	slices.Sort(matched)
	matched = slices.Compact(matched)
	if len(matched) == 0 {
		return nil, plan.NoMatch(pattern, all)
	}
	if len(matched) > 1 && !strings.Contains(pattern, "*") {
		return nil, ambiguous(pattern, matched)
	}
	return found, nil
}

func ambiguous(pattern string, matched []urn.URN) error {
	var list strings.Builder
	for _, u := range matched {
		list.WriteString("\n" + string(u))
	}
	return &diag.Error{Cause: fmt.Errorf("%q matches several resources:%s", pattern, &list), Next: "give one of these URNs, or TYPE::NAME"}
}

func one(among []*state.Record, pattern string) (*state.Record, error) {
	found, err := find(among, pattern)
	if err != nil {
		return nil, err
	}
	for _, r := range found {
		if r.URN != found[0].URN {
			return nil, ambiguous(pattern, []urn.URN{found[0].URN, r.URN})
		}
	}
	return found[max(0, slices.IndexFunc(found, func(r *state.Record) bool { return !r.Doomed }))], nil
}

// One returns the current record of the one resource that a pattern matches.
func One(s *state.Snapshot, pattern string) (*state.Record, error) { return one(Resources(s), pattern) }

// OpenIntent returns the intent of the one unfinished resource that a pattern matches.
func OpenIntent(s *state.Snapshot, pattern string) (*state.Intent, error) {
	var subjects []*state.Record
	for _, intent := range s.OpenIntents() {
		subjects = append(subjects, s.Subject(intent))
	}
	if len(subjects) == 0 {
		return nil, errors.New("no step is unfinished, so there is nothing to resolve")
	}
	r, err := one(subjects, pattern)
	if err != nil {
		return nil, err
	}
	return s.Intents[r.Key], nil
}

func findAll(among []*state.Record, patterns []string) (map[state.Key]*state.Record, error) {
	resources, chosen := newIndex(among), map[state.Key]*state.Record{}
	for _, pattern := range patterns {
		matching := resources.Matching(pattern)
		if len(matching) == 0 {
			matching = among // so that the error suggests a name
		}
		found, err := find(matching, pattern)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			chosen[r.Key] = r
		}
	}
	return chosen, nil
}

// Remove forgets resources. Force allows protected ones.
func Remove(s *state.Snapshot, patterns []string, force bool) (state.Entry, error) {
	patterns, departed := splitDeparted(s, s.Departed, patterns)
	chosen, err := findAll(Resources(s), patterns)
	if err != nil {
		return state.Entry{}, err
	}
	var problems []error
	for _, r := range Resources(s) {
		switch {
		case chosen[r.Key] != nil && r.Protect && !force:
			problems = append(problems, &diag.Error{Resource: r.URN, Cause: errors.New("it is protected"), Next: "add --force"})
		case chosen[r.Key] == nil && chosen[r.Provider] != nil:
			problems = append(problems, &diag.Error{Resource: chosen[r.Provider].URN,
				Cause: fmt.Errorf("it still manages %s", r.URN.Label()), Next: "forget that resource too"})
		}
	}
	return forgetDeparted(s, departed, s.Forget(slices.Sorted(maps.Keys(chosen))...)), errors.Join(problems...)
}

// Unprotect lifts Protect.
func Unprotect(s *state.Snapshot, patterns []string) (entry state.Entry, err error) {
	chosen, err := findAll(s.Sorted(), patterns)
	for _, key := range slices.Sorted(maps.Keys(chosen)) {
		if r := *chosen[key]; r.Protect {
			r.Protect = false
			entry.Put, entry.Notes = append(entry.Put, &r), append(entry.Notes, state.Note{URN: r.URN, Action: "unprotect"})
		}
	}
	if err == nil && len(entry.Put) == 0 {
		err = errors.New("none of these resources is protected")
	}
	return entry, err
}

// Move gives a resource a new name, or a new URN of the same stack and type.
func Move(s *state.Snapshot, pattern, to string) (state.Entry, error) {
	r, err := One(s, pattern)
	if err != nil {
		return state.Entry{}, err
	}
	refuse := func(cause, next string) (state.Entry, error) {
		return state.Entry{}, &diag.Error{Resource: r.URN, Cause: errors.New(cause), Next: next}
	}
	if !strings.HasPrefix(to, "urn:") {
		to = strings.TrimSuffix(string(r.URN), r.URN.Name()) + to
	}
	next, err := urn.Parse(to)
	switch {
	case err != nil:
		return state.Entry{}, err
	case len(s.Intents) > 0:
		return refuse("an earlier run did not finish", "settle it with `purlin refresh` first")
	case next.Stack() != r.URN.Stack() || next.Project() != r.URN.Project() || next.Type() != r.URN.Type() && r.Kind != goal.Component:
		return refuse("the new URN has another stack, project or type",
			"to move it to another stack, give --to-stack in place of the URN")
	case s.Current()[next] != nil:
		return refuse(next.Label()+" is in the stack already", "choose another name")
	}
	moved := *r
	moved.URN = next
	return state.Entry{Put: []*state.Record{&moved},
		Notes: []state.Note{{URN: next, Action: "move", Fields: []string{"from " + r.URN.Name()}}}}, nil
}

// Replace makes an export a stack's state, in place of old if that is not nil.
// Without force it refuses to lose track of an object.
func Replace(old, exported *state.Snapshot, stack, project string, force bool) (state.Entry, error) {
	entry := exported.Replacing(old, stack, project)
	result := state.NewSnapshot()
	result.Apply(entry)
	problems := []error{result.Check()}
	if force {
		return entry, problems[0]
	}
	if exported.Transfer != nil {
		return entry, &diag.Error{
			Cause: errors.New("the export was made during a move between stacks, so both may have the resources; nothing was changed"),
			Next:  "import another export; or add --force, and then forget them in one of the two with `purlin state rm`",
		}
	}
	if old == nil {
		return entry, problems[0]
	}
	problems = append(problems, old.CheckNoTransfer(stack))
	kept := map[[2]string]bool{}
	for _, r := range Resources(exported) {
		if r.Exists() {
			kept[[2]string{r.Object.Identity, r.Object.ID}] = true
		}
	}
	for _, r := range Resources(old) {
		if r.Exists() && !kept[[2]string{r.Object.Identity, r.Object.ID}] {
			problems = append(problems, &diag.Error{Resource: r.URN,
				Cause: errors.New("the export lacks it, so it would be left in the cloud unmanaged; nothing was changed"),
				Next:  "import a newer export, or add --force"})
		}
	}
	return entry, errors.Join(problems...)
}
