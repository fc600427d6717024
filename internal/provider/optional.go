package provider

import (
	"context"
	"time"

	"github.com/purlin-iac/purlin/internal/value"
)

// BulkReader is a Provider that reads many objects in fewer calls than one each.
type BulkReader interface {
	// ReadAll returns, in order, what Read would for each object. It makes its
	// requests through Run.Each, which keeps them within the run's limit.
	ReadAll(context.Context, []Stored) []ReadResult
}

// BulkFinder is a Provider that looks many objects up in fewer calls than one each.
type BulkFinder interface {
	// LookupListed returns, in order, what Lookup would for each request, none of which has a Like. It gives
	// nil for any that it saves no call on, or does not find. It makes its requests through Run.Each.
	LookupListed(context.Context, []LookupRequest) []*Object
}

// ReadResult is the outcome of one read.
type ReadResult struct {
	Object *Object
	Err    error
}

// Missing reports whether the read found nothing.
func (r ReadResult) Missing() bool { return r.Object == nil && r.Err == nil }

// StateObserver is a Provider whose resources can overlap, so that it must know all of
// a stack's to judge one.
type StateObserver interface {
	// ObserveStored is told of each object in state before anything is planned. It does no I/O.
	ObserveStored(Stored)
}

// Nester is a Provider whose objects can lie inside each other. For any other, the
// engine assumes that an object lies inside each of its bound Needs.
type Nester interface {
	// Containers returns the identities of all the objects, near or far, whose deletion
	// takes this one along: a database's instance and project. It does no I/O.
	Containers(Stored) []string
}

// Timer is a Provider that knows how long the writes of some types can take.
type Timer interface {
	// Timeout returns the limit of a write for which the program gives none, or zero for the engine's. It does no I/O.
	Timeout(token string) time.Duration
}

// Invoker is a Provider that has data sources or functions.
type Invoker interface {
	// Invoke writes nothing. Its arguments hold no unknown.
	Invoke(context.Context, InvokeRequest) (value.Object, error)
}

// InvokeRequest calls the data source or function that a token names.
type InvokeRequest struct {
	Token     string
	Arguments value.Object
	Plugin    value.Object // as in CheckRequest
}

// Lister is a Provider that can find what exists, managed or not.
type Lister interface {
	// List returns every object of a type. For a type that cannot be listed
	// its error wraps errors.ErrUnsupported.
	List(context.Context, ListRequest) ([]Listed, error)
}

// ListRequest asks for the objects of the type that a token names.
type ListRequest struct {
	Token string
	// Within holds the inputs that say where to look: a project, a parent, a namespace.
	// The provider's defaults stand in for those that it lacks.
	Within value.Object
}

// Listed is an object that List found. Its fields are those of the Object that Lookup would return.
type Listed struct{ ID, Identity string }
