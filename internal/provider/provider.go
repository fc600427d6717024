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

	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Provider manages the resources of one package under one configuration.
type Provider interface {
	// Check validates inputs, fills in defaults and names, drops output-only
	// fields and puts values in wire form. Any input may be unknown.
	Check(context.Context, CheckRequest) (Checked, error)
	// Plan says what a create, an update or a delete would do. It writes nothing.
	Plan(context.Context, PlanRequest) (Plan, error)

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

	// Version returns what a record of the given type is stamped with. It does no I/O.
	Version(token string) Version
	// Close ends the provider's run, once every other call has returned. It leaves open
	// the connections that its Factory keeps for later runs.
	Close() error
}

// Factory opens a provider for one run. Connections and processes belong to the factory, and
// so outlive the run. The engine holds no lock during the call, and the context bounds the
// opening only. Credentials are best found at first need. In a preview any setting may be unknown.
type Factory func(context.Context, Config) (Provider, error)

// Config is what a provider is made from.
type Config struct {
	// Settings come from the stack's config, or from an explicit provider's
	// arguments. The environment fills in what they lack.
	Settings value.Object
	// ReadOnly is set when the run must not write.
	ReadOnly bool
	// Adopting is set for the trial run of an adoption. Default labels that an object lacks are then left to the next run.
	Adopting bool
	// Run is shared by all the providers of one run. It may be nil.
	Run *Run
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
	// Version is that of the provider that last wrote or read the object. The engine sets it.
	Version Version `json:"version,omitzero"`
}

// SecretID is the ID of an object whose real id is a secret. That is then in the output "id".
const SecretID = "[secret]"

// IDValue returns the id as a program gets it.
func (o *Object) IDValue() value.Value {
	if o.ID == SecretID {
		return o.Outputs["id"].Secret()
	}
	return value.String(o.ID)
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
	// Naming, if set, takes the place of the provider's own way to make a new automatic name.
	Naming autoname.Rule
	// SecretOutputs are marked by the engine. They are for a provider that repeats outputs in ID or Private.
	SecretOutputs []string
	// Plugin is the goal's.
	Plugin value.Object
}

// Checked is an object as it should be. It has no Outputs, and ID and Identity
// are set if they can be told before the create.
type Checked struct {
	Object
	// Unstored holds inputs that the object lacks, such as write-only ones, so that their secrets are masked in text.
	Unstored value.Object
	// Warnings are shown once a run for each distinct text.
	Warnings []string
	// Defaults are those that the existing object was made with, for each setting that its
	// inputs leave to a default. A stack that has recorded none learns them from here.
	Defaults Defaults
}

// LookupRequest asks for an object by the id that a user gave.
type LookupRequest struct {
	URN urn.URN
	ID  string
	// Like is set when a declared resource adopts the object. The result's Inputs
	// then cover just the paths that Like's do, with Like's value where the live
	// one means the same or cannot be read. Without it they are a full set of
	// inputs that Check accepts and Plan finds unchanged.
	Like *Object
	// Suffix is as in CheckRequest.
	Suffix string
	// Plugin and Given are the goal's plugin and inputs, if the object is only read.
	Plugin, Given value.Object
}
