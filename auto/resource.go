package auto

import (
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// URN is a resource's address, as the purlin command shows and takes it.
type URN string

// Type returns the resource's type token, such as google-native:storage/v1:Bucket.
func (u URN) Type() string { return urn.URN(u).Type() }

// Name returns the name that the program gave the resource.
func (u URN) Name() string { return urn.URN(u).Name() }

// Matches reports whether pattern is the resource's name, type, TYPE::NAME or URN. A type
// may lack its package, and * stands for any text.
func (u URN) Matches(pattern string) bool { return plan.Matches(pattern, urn.URN(u)) }

// Resource is one cloud object of a stack.
type Resource struct {
	URN URN
	// ID is the object's id in its cloud.
	ID string
	// Inputs are its arguments and Outputs its fields as last read, by their wire names.
	Inputs, Outputs Value
	// Protect and Retain are the options Protect and RetainOnDelete.
	Protect, Retain bool
	// Replaced marks an old copy that a failed run left for the next one to delete.
	Replaced bool
}

func resourcesOf(stored *state.Snapshot) (resources []Resource) {
	for _, r := range stored.Sorted() {
		if r.Exists() {
			resources = append(resources, Resource{URN: URN(r.URN), ID: r.Object.ID, Inputs: wrap(r.Object.Inputs.Value()),
				Outputs: wrap(r.Object.Outputs.Value()), Protect: r.Protect, Retain: r.Retain, Replaced: r.Doomed})
		}
	}
	return resources
}
