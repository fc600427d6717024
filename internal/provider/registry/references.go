package registry

import "github.com/purlin-iac/purlin/internal/value"

// Reference is an input that may name another object. One path can have several, of which the first that exists counts.
type Reference struct {
	Path value.Path
	// Identity is that object's, and Output the output of it that the input equals.
	Identity string
	Output   value.Path
}
