package registry

import "github.com/purlin-iac/purlin/internal/provider"

// Transfer is what a package adds to a move of its resources to another stack. Each part is optional.
type Transfer struct {
	// Apart reports whether two stored objects are known to be on different servers, so that no one provider reaches both.
	Apart func(a, b provider.Object) bool
	// CopyPins gives the project in one folder what another has pinned for the objects. It changes
	// no pin that is there, and returns a warning for each that differs.
	CopyPins func(from, to string, objects []provider.Stored) (warnings []string, err error)
}
