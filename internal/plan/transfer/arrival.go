package transfer

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Report tells the user what a move does.
type Report struct {
	From      string     `json:"from"` // PROJECT/STACK
	To        string     `json:"to"`
	Resources []Resource `json:"resources"`
	// Crossings are the dependencies that neither stack will know of.
	Crossings []Crossing `json:"crossings"`
	Warnings  []string   `json:"warnings"`
}

// Resource is one record of a move.
type Resource struct {
	From urn.URN   `json:"from"`
	To   urn.URN   `json:"to"`
	Kind goal.Kind `json:"kind"`
	// Copied is set for a provider that the source keeps too.
	Copied bool `json:"copied,omitempty"`
	Secret bool `json:"secret,omitempty"`
	// Object is as the source stores it.
	Object provider.Object `json:"-"`
}

// Crossing is a dependency between the two stacks. Each URN is as it will be.
type Crossing struct {
	Resource  urn.URN `json:"resource"`
	DependsOn urn.URN `json:"dependsOn"`
}

// arrival is the cargo being fitted into its target.
type arrival struct {
	*Cargo
	target  Side
	current map[urn.URN]*state.Record // the target's
	// urns and keys give a record of the source its place in the target.
	urns map[state.Key]urn.URN
	keys map[state.Key]state.Key
}

// Arrival returns the entry by which a target takes the cargo in. The secrets in it are as the cargo
// has them. Open decrypts those of the target, and is called only to compare two providers.
func (c *Cargo) Arrival(target Side, open state.Convert) (state.Entry, *Report, error) {
	if err := checkSettled(target); err != nil {
		return state.Entry{}, nil, err
	}
	a := &arrival{Cargo: c, target: target, current: target.Current(), urns: map[state.Key]urn.URN{}, keys: map[state.Key]state.Key{}}
	report := &Report{From: c.source.Label(), To: target.Label(), Crossings: a.crossings(), Warnings: []string{}}
	meta, err := a.meta(report)
	if err := errors.Join(err, a.assignKeys(open), a.checkObjects()); err != nil {
		return state.Entry{}, nil, err
	}
	entry := state.Entry{Meta: &meta}
	for _, r := range c.Records {
		to := a.urnOf(r.Key)
		report.Resources = append(report.Resources, Resource{
			From: r.URN, To: to, Kind: r.Kind, Copied: !c.leaves[r.Key], Secret: r.HasSecret(), Object: c.source.Records[r.Key].Object,
		})
		if a.current[to] == nil {
			entry.Put = append(entry.Put, a.rehome(r))
			entry.Notes = append(entry.Notes, state.Note{URN: to, Action: "move", Fields: []string{"from stack " + report.From}})
		}
	}
	return entry, report, nil
}

func (a *arrival) inTarget(u urn.URN) urn.URN { return u.In(a.target.Name, a.target.Project) }

// urnOf returns a record's URN in the target. One whose parent is not there goes to the top of the stack.
func (a *arrival) urnOf(key state.Key) urn.URN {
	if known := a.urns[key]; known != "" {
		return known
	}
	r := a.source.Records[key]
	u := a.inTarget(r.URN)
	if parent := a.source.Records[r.Parent]; parent != nil {
		if now := a.parentOf(r); now != a.inTarget(parent.URN) {
			u = urn.New(a.target.Name, a.target.Project, now, u.Type(), u.Name())
		}
	}
	a.urns[key] = u
	return u
}

// parentOf returns the URN of a record's parent in the target, if it has one there.
func (a *arrival) parentOf(r *state.Record) urn.URN {
	if r.Parent == 0 {
		return ""
	}
	if a.has(r.Parent) {
		return a.urnOf(r.Parent)
	}
	if namesake := a.current[a.inTarget(a.source.Records[r.Parent].URN)]; namesake != nil {
		return namesake.URN
	}
	return ""
}

// assignKeys gives each record a new key, or that of the target's own copy of it, and refuses names that are taken.
func (a *arrival) assignKeys(open state.Convert) error {
	var problems []error
	last, taken := a.target.LastKey(), map[urn.URN]urn.URN{}
	for _, r := range a.Records {
		u := a.urnOf(r.Key)
		if other := taken[u]; other != "" {
			problems = append(problems, &diag.Error{
				Resource: r.URN, Cause: fmt.Errorf("without their parents, it and %s would have one name", other),
				Next: "move their parents too, or rename one with `purlin state mv RESOURCE NAME`",
			})
		}
		taken[u] = r.URN
		if namesake := a.current[u]; namesake != nil {
			a.keys[r.Key] = namesake.Key
			problems = append(problems, a.checkNamesake(r, namesake, open))
			continue
		}
		last++
		a.keys[r.Key] = last
	}
	return errors.Join(problems...)
}

// checkNamesake accepts a record of the target in place of r only if both are the same provider, or both only read.
func (a *arrival) checkNamesake(r, namesake *state.Record, open state.Convert) error {
	cause := fmt.Errorf("stack %s has a resource of that type and name", a.target.Label())
	switch {
	case r.Kind != namesake.Kind:
	case r.Kind == goal.External:
		return nil
	case r.Kind == goal.Provider:
		settings, err := open(namesake.Object.Inputs)
		if err != nil {
			return err
		}
		if value.Equal(settings.Value(), r.Object.Inputs.Value()) && len(differing(r.Defaults, namesake.Defaults)) == 0 {
			return nil
		}
		cause = fmt.Errorf("stack %s has a provider of that name with other settings", a.target.Label())
	}
	return &diag.Error{Resource: r.URN, Cause: cause, Next: "rename one of the two with `purlin state mv RESOURCE NAME`, and in its program"}
}

// checkObjects refuses an object that the target manages under any name.
func (a *arrival) checkObjects() error {
	held := map[string]urn.URN{}
	for _, r := range a.target.Records {
		if r.Exists() {
			held[fingerprint(r)] = r.URN
		}
	}
	delete(held, "")
	var problems []error
	for _, r := range a.Records {
		// The source's own record is taken, since its secrets are still sealed.
		if holder := held[fingerprint(a.source.Records[r.Key])]; r.Exists() && holder != "" {
			problems = append(problems, &diag.Error{
				Resource: r.URN, Cause: fmt.Errorf("stack %s manages %s already, as %s", a.target.Label(), r.Object.ID, holder.Label()),
				Next: "forget it in one of the two stacks with `purlin state rm`",
			})
		}
	}
	return errors.Join(problems...)
}

// fingerprint is equal for records of one object, and empty if that cannot be told. An id
// alone is not enough: two files with the same content may share one.
func fingerprint(r *state.Record) string {
	object := r.Object
	if object.Identity != "" || object.ID == "" {
		return object.Identity
	}
	return fmt.Sprintf("%q %q %q %s", r.URN.Type(), object.ID, object.Version.Location, object.Inputs.AppendJSON(nil))
}

func (a *arrival) rehome(r *state.Record) *state.Record {
	next := *r
	next.Key, next.URN, next.Provider, next.Parent = a.keys[r.Key], a.urnOf(r.Key), a.keys[r.Provider], a.keys[r.Parent]
	if parent := a.current[a.parentOf(r)]; parent != nil {
		next.Parent = parent.Key
	}
	next.Dependencies = nil
	for _, key := range r.Dependencies {
		if a.has(key) {
			next.Dependencies = append(next.Dependencies, a.keys[key])
		}
	}
	slices.Sort(next.Dependencies)
	if r.Kind == goal.Managed {
		next.ArrivedFrom = a.source.Label()
	}
	return &next
}

func (a *arrival) crossings() []Crossing {
	crossings := []Crossing{}
	for _, r := range a.source.Sorted() {
		for _, key := range slices.Compact(slices.Sorted(slices.Values(r.Edges()))) {
			other := a.source.Records[key]
			if key == r.Parent && other.Kind == goal.Component {
				continue // the new URN shows that
			}
			if a.has(r.Key) && !a.has(key) {
				crossings = append(crossings, Crossing{a.urnOf(r.Key), other.URN})
			}
			if !a.leaves[r.Key] && a.leaves[key] {
				crossings = append(crossings, Crossing{r.URN, a.urnOf(key)})
			}
		}
	}
	return crossings
}

// differing returns, sorted, the keys to which both give a value, and not the same.
func differing(a, b map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(key string) bool { return b[key] == "" || a[key] == b[key] })
}
