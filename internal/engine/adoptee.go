package engine

import (
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Reader asks one provider about objects that the stack does not manage. It is safe for concurrent use until its edit ends.
type Reader struct {
	// Defaults say where the provider puts a resource that does not say so itself.
	Defaults provider.Defaults
	// Stored are the settings that state may keep of an explicit provider, and Withheld names the others.
	Stored   value.Object
	Withheld []string

	s       *session
	through *instance
}

// Reader returns one for a package's default provider if settings is nil, and otherwise for an explicit one with those.
func (e *Editor) Reader(pkg string, settings value.Object) (r *Reader, err error) {
	s := e.s
	if err := s.endpoints.check(); err != nil {
		return nil, err
	}
	r = &Reader{s: s}
	var where place
	if settings == nil {
		if r.through, err = s.providers.byDefault(pkg); err == nil {
			where, err = s.providers.placeDefault(pkg)
		}
	} else {
		g := goal.Goal{URN: urn.New(s.stack.Name, s.stack.Project, "", goal.ProviderType+pkg, "adopted"), Inputs: settings}
		r.Stored, r.Withheld = s.providers.storable(g)
		where = s.providers.placeExplicit(g.URN, settings.Clone(), nil)
		r.through, err = s.providers.instances.open(pkg, where.settings, false)
	}
	r.Defaults = where.defaults
	return r, s.scrubber.ScrubError(err)
}

// Find reads an object that must exist, with a full set of inputs.
func (r *Reader) Find(u urn.URN, id string) (*provider.Object, error) {
	object, err := r.s.finder.find(r.through, provider.LookupRequest{URN: u, ID: id})
	return object, r.s.scrubber.ScrubError(err)
}

// FindListed is Find for those objects that the provider can read together. It gives nil for the others.
func (r *Reader) FindListed(requests []provider.LookupRequest) []*provider.Object {
	bulk, ok := r.through.provider.(provider.BulkFinder)
	if !ok {
		return make([]*provider.Object, len(requests))
	}
	for i := range requests {
		requests[i].Suffix = plan.Suffix(r.s.base.Snapshot, requests[i].URN)
	}
	objects := bulk.LookupListed(r.s.control.askCtx, requests)
	for i, object := range objects {
		if object != nil {
			objects[i] = conceal(r.s.scrubber, r.through.stamped(requests[i].URN, *object))
		}
	}
	return objects
}

// Check returns a new resource's inputs as the provider completes them.
func (r *Reader) Check(u urn.URN, inputs value.Object) (_ value.Object, err error) {
	r.s.scrubber.Learn(inputs.Value())
	var checked provider.Checked
	request := provider.CheckRequest{URN: u, Inputs: inputs, Suffix: plan.Suffix(r.s.base.Snapshot, u)}
	r.s.control.calls.Do(func() { checked, err = r.through.provider.Check(r.s.control.askCtx, request) })
	return checked.Inputs, r.s.scrubber.ScrubError(err)
}
