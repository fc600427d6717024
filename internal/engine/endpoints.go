package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
)

// Endpoint is the server that a package's calls go to in this run.
type Endpoint struct {
	// Name is what the stack records. It is empty for a stand-in, which is never recorded.
	Name string
	// Check fails unless the run may manage objects that are on the recorded server.
	Check func(recorded string) error
	// Advice says what to do if a stack that has recorded no server does not find its objects on this one.
	Advice string
}

// endpoints keeps each package's calls to the server that has the stack's objects.
type endpoints struct {
	packages *packages
	base     *baseline
	held     *heldBack
	reads    *reads
}

// of returns a package's server, or nil if it has none to keep to.
func (es *endpoints) of(name string) *Endpoint {
	if find := es.packages.orEmpty(name).Endpoint; find != nil {
		return find()
	}
	return nil
}

// check refuses a run whose calls would go to another server than the stack's objects are on.
func (es *endpoints) check() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(es.base.Endpoints)) {
		if endpoint := es.of(name); endpoint != nil {
			problems = append(problems, endpoint.Check(es.base.Endpoints[name]))
		}
	}
	return errors.Join(problems...)
}

// unrecorded reports whether a package has a server to record, and the stack has recorded none.
func (es *endpoints) unrecorded(name string) bool {
	endpoint := es.of(name)
	return endpoint != nil && endpoint.Name != "" && es.base.Endpoints[name] == ""
}

// toRecord returns the servers to record, by package, given the steps of a plan. A stack
// that has objects already, from an adoption or an earlier release, must find them there.
func (es *endpoints) toRecord(steps []*plan.Step) (map[string]string, error) {
	found := map[string]string{}
	names := map[string]bool{}
	for _, r := range es.base.Records {
		names[goal.PackageOf(r.URN.Type())] = true
	}
	for _, step := range steps {
		names[goal.PackageOf(step.URN.Type())] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !es.unrecorded(name) {
			continue
		}
		endpoint, witnesses := es.of(name), es.witnesses(name)
		present, missing := es.countPresent(witnesses)
		uses := func(step *plan.Step) bool { return step.Counts() && goal.PackageOf(step.URN.Type()) == name }
		switch {
		case missing > present: // a few kinds, such as an enabled service, are on every server
			return nil, &diag.Error{Next: endpoint.Advice, Cause: plan.Refuse(plan.Elsewhere,
				"%d of the %d objects that were looked for are not on %s, and the stack has not recorded where it lives",
				missing, missing+present, endpoint.Name)}
		case present > 0, len(witnesses) == 0 && slices.ContainsFunc(steps, uses):
			found[name] = endpoint.Name
		}
	}
	return found, nil
}

// witnesses returns some of a package's records whose objects should exist.
func (es *endpoints) witnesses(name string) (records []*state.Record) {
	const enough = 32
	for _, r := range es.base.Sorted() {
		settled := r.Exists() && es.base.Intents[r.Key] == nil && !es.held.has(r.URN)
		if settled && len(records) < enough && goal.PackageOf(r.URN.Type()) == name {
			records = append(records, r)
		}
	}
	return records
}

// countPresent reads records. One that cannot be read is neither present nor missing.
func (es *endpoints) countPresent(records []*state.Record) (present, missing int) {
	es.reads.prefetch(records)
	for _, r := range records {
		switch live, err := es.reads.liveAsStored(r); {
		case live != nil:
			present++
		case err == nil:
			missing++
		}
	}
	return present, missing
}
