package provider

import "context"

// Appraiser is a Provider that knows what the deletion of an object destroys. The engine
// takes every object of any other provider to hold data.
type Appraiser interface {
	// Loss says what would be lost with an object. It writes nothing, and asks the cloud
	// only where the answer depends on what is inside the object. It is not called in a plan
	// that deletes and replaces nothing.
	Loss(context.Context, LossRequest) (Loss, error)
	// Containers returns the identities of all the objects, near or far, whose deletion
	// takes this one along: a database's instance and project. It does no I/O.
	Containers(Stored) []string
}

// LossRequest asks about an object that a plan deletes or replaces, or that has vanished.
type LossRequest struct {
	// Stored is the object as it was just read, or as state has it if it has vanished.
	Stored
	// Vanished is set when the object is gone already, so there is nothing to look inside.
	Vanished bool
	// Managed reports whether the stack manages the object with an identity. Such an
	// object is judged by itself, and does not count against what holds it.
	Managed func(identity string) bool
}

// Loss is what goes with an object.
type Loss struct {
	// Data names the stored data, to follow "it destroys": "the data that it holds",
	// "2 objects that this stack does not manage: …". It is empty if there is none.
	Data string
	// Hosts names the package whose objects live inside this one when their provider is set
	// up from its outputs: "kubernetes", for a cluster.
	Hosts string
}

// OwnData is the Data of a Loss for a type that holds data.
const OwnData = "the data that it holds"
