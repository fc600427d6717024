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

// endpoint returns a package's server, or nil if it has none to keep to.
func (s *session) endpoint(name string) *Endpoint {
	if find := s.pkg(name).Endpoint; find != nil {
		return find()
	}
	return nil
}

// checkEndpoints refuses a run whose calls would go to another server than the stack's objects are on.
func (s *session) checkEndpoints() error {
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(s.base.Endpoints)) {
		if endpoint := s.endpoint(name); endpoint != nil {
			problems = append(problems, endpoint.Check(s.base.Endpoints[name]))
		}
	}
	return errors.Join(problems...)
}

// lacksEndpoint reports whether a package has a server to record, and the stack has recorded none.
func (s *session) lacksEndpoint(name string) bool {
	endpoint := s.endpoint(name)
	return endpoint != nil && endpoint.Name != "" && s.base.Endpoints[name] == ""
}

// findEndpoints returns the servers to record, by package, given the steps of a plan. A stack
// that has objects already, from an adoption or an earlier release, must find them there.
func (s *session) findEndpoints(steps []*plan.Step) (map[string]string, error) {
	found := map[string]string{}
	names := map[string]bool{}
	for _, r := range s.base.Records {
		names[goal.PackageOf(r.URN.Type())] = r.Exists() || names[goal.PackageOf(r.URN.Type())]
	}
	for _, step := range steps {
		names[goal.PackageOf(step.URN.Type())] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if !s.lacksEndpoint(name) {
			continue
		}
		endpoint, witnesses := s.endpoint(name), s.witnesses(name)
		present, missing := s.countPresent(witnesses)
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
func (s *session) witnesses(name string) (records []*state.Record) {
	const enough = 32
	for _, r := range s.base.Sorted() {
		settled := r.Exists() && s.base.Intents[r.Key] == nil && !s.req.Selection.Held[r.URN]
		if settled && len(records) < enough && goal.PackageOf(r.URN.Type()) == name {
			records = append(records, r)
		}
	}
	return records
}

// countPresent reads records. One that cannot be read is neither present nor missing.
func (s *session) countPresent(records []*state.Record) (present, missing int) {
	s.prefetch(records)
	for _, r := range records {
		switch live, err := s.liveAsStored(r); {
		case live != nil:
			present++
		case err == nil:
			missing++
		}
	}
	return present, missing
}
