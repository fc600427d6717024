// Package provider is the contract between the engine and a cloud. A provider
// turns property trees into calls; it knows no state store and prints nothing.
//
// Every method may be called concurrently. Errors for users are diag.Errors with
// a field and a next step, joined when there are several; the engine adds the
// resource. A provider keeps the secret marks that it is given and adds those
// that its schema calls for.
package provider

import (
	"context"

	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Provider manages the resources of one package under one configuration.
type Provider interface {
	// Check validates inputs, fills in defaults and names, drops output-only
	// fields and puts values in wire form. Any input may be unknown.
	Check(context.Context, CheckRequest) (Checked, error)
	// Diff says what it takes to go from the live object to checked inputs. It
	// fails for a change that the API offers no way to make.
	Diff(context.Context, DiffRequest) (Diff, error)
	// Preview predicts a create or an update, and writes nothing.
	Preview(context.Context, PreviewRequest) (Preview, error)

	// Read returns the object as it is now, or nil if it is gone. Outputs are the
	// fresh read. Inputs are the stored ones, with the live value wherever that is
	// no longer what our own write of the field left. So drift is the difference
	// between stored and returned Inputs. Nil needs the service's word that the object
	// is missing: a missing route is an error. The engine asks twice before it believes it.
	Read(context.Context, Stored) (*Object, error)
	// Lookup reads by id an object that is not in state. It is nil if there is none.
	Lookup(context.Context, LookupRequest) (*Object, error)

	// Create, Update and Delete return once the change is complete. An error made
	// by Failed has a known outcome. After any other the engine keeps the intent
	// open, and the next run calls Recover.
	Create(context.Context, Mutation) (Object, error)
	Update(context.Context, Mutation) (Object, error)
	Delete(context.Context, Mutation) error
	// Recover settles a mutation whose outcome is unknown, and returns the object
	// of ours that exists afterwards, or nil. Its Inputs are those really in force.
	// The lost request may still be on its way, so a create that may have been
	// sent is driven to its end rather than declared absent. Recover never claims
	// an object that the mutation did not make, and may itself be cut short and
	// called again.
	Recover(context.Context, Mutation) (*Object, error)
}

// BulkReader is a Provider that reads many objects in fewer calls than one each.
type BulkReader interface {
	// ReadAll returns, in order, what Read would for each object.
	ReadAll(context.Context, []Stored) []ReadResult
}

// ReadResult is the outcome of one read.
type ReadResult struct {
	Object *Object
	Err    error
}

// Missing reports whether the read found nothing.
func (r ReadResult) Missing() bool { return r.Object == nil && r.Err == nil }

// Factory configures a provider. It does no I/O: credentials and connections are
// found at first need. In a preview any setting may be unknown.
type Factory func(Config) (Provider, error)

// Config is what a provider is made from.
type Config struct {
	// Settings come from the stack's config, or from an explicit provider's
	// arguments. The environment fills in what they lack.
	Settings value.Object
	// ReadOnly is set when the run must not write.
	ReadOnly bool
}

// Object is what state keeps of one thing in a cloud.
type Object struct {
	// ID is what users see, and what Lookup takes.
	ID string `json:"id,omitempty"`
	// Identity is equal for two objects exactly when they are the same thing in
	// the cloud, whatever the API version. It is empty while that is unknown.
	// Neither it nor ID may derive from a secret: Check refuses such inputs.
	Identity string       `json:"identity,omitempty"`
	Inputs   value.Object `json:"inputs,omitempty"`
	// Outputs are the read after the last write, plus the arguments it lacks.
	Outputs value.Object `json:"outputs,omitempty"`
	// Private is the provider's own: a field manager, the route to delete by.
	Private value.Object `json:"private,omitempty"`
	// AutoNamed is set when Purlin or the server chose the name.
	AutoNamed bool `json:"autoNamed,omitempty"`
	// Needs lists the objects that this one refers to.
	Needs []Need `json:"needs,omitempty"`
	// Problem says why the object is unhealthy. While it is set the engine plans
	// an update even if no input changed. Read clears it once it no longer holds.
	Problem string `json:"problem,omitempty"`
}

// Need is a reference to another object. If the program declares that object, the
// engine orders the two even without DependsOn.
type Need struct {
	Identity string `json:"identity"`
	// Bound is set when the referrer blocks the other's deletion or does not
	// outlive it. It must then be taken out and made again if the other is
	// deleted before its replacement, so set it on evidence only.
	Bound bool `json:"bound,omitempty"`
}

// Stored is an object in state. Its type is URN.Type().
type Stored struct {
	URN    urn.URN
	Object Object
}

// CheckRequest holds a program's inputs for one resource.
type CheckRequest struct {
	URN    urn.URN
	Inputs value.Object
	// Old is the existing object, whose automatic name and field manager are kept.
	// It is nil for a create, and for the second check of a replacement.
	Old *Object
	// Suffix is seven hex digits for a new automatic name or field manager.
	Suffix string
}

// Checked is an object as it should be. It has no Outputs, and ID and Identity
// are set if they can be told before the create.
type Checked struct {
	Object
	// Warnings are shown once a run for each distinct text.
	Warnings []string
	// Defaults are those that the existing object was made with, for each setting that its
	// inputs leave to a default. A stack that has recorded none learns them from here.
	Defaults Defaults
}

// DiffRequest compares the result of Read with that of Check.
type DiffRequest struct {
	URN      urn.URN
	Old, New Object
}

// Diff lists changed inputs. Values that mean the same to the service are no change.
type Diff struct {
	Changes []Change
	// Warnings are shown with the step.
	Warnings []string
	// Clash says why a replacement could not exist beside the old object, if that is
	// certain and the reason is not its name. The old one is then deleted first.
	Clash string
	// Destroys names the stored data that an update with these changes would destroy, if
	// any, as Loss.Data does.
	Destroys string
}

// Change is one changed input.
type Change struct {
	value.Change
	// Replace is set when the object must be made anew, or must if an unknown New
	// turns out to differ.
	Replace bool
	// Note adds to the line in the plan, such as who changed the field.
	Note string
}

// PreviewRequest describes a planned create (Old is nil) or update.
type PreviewRequest struct {
	URN     urn.URN
	Old     *Object
	New     Object
	Changes []Change
	// Vacating is set when an object in state holds New's identity, and will be
	// gone by the time of the create.
	Vacating bool
	// Quick is set when the apply follows unasked, so that checks which cost a
	// request for each object can be left to it.
	Quick bool
}

// Preview is a prediction.
type Preview struct {
	// Outputs holds only what is certain; the apply stops if a prediction that a
	// later resource used proves wrong. An absent top-level output is unknown.
	Outputs value.Object
	// Missing holds, by identity, the needs that do not exist, each with the error
	// to report unless the same plan makes it.
	Missing  map[string]error
	Warnings []string
	// Destroys is as in Diff, for a create that changes an existing object, as a patch's does.
	Destroys string
}

// LookupRequest asks for an object by the id that a user gave.
type LookupRequest struct {
	URN urn.URN
	ID  string
	// Like is set when a declared resource adopts the object. The result's Inputs
	// then cover just the paths that Like's do, with Like's value where the live
	// one means the same or cannot be read. Without it they are a full set of
	// inputs that Check accepts and Diff finds unchanged.
	Like *Object
	// Suffix is as in CheckRequest.
	Suffix string
}
