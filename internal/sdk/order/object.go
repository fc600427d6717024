// Package order works out which Kubernetes objects of a manifest or a chart wait for which. It does no I/O.
package order

import (
	"cmp"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk"
)

// Object is one that is to be declared.
type Object struct {
	// Group is "core" for the kinds that have none.
	Group, Kind string
	// Home is the namespace that the object will be in, if that is known yet.
	Home    string
	Content map[string]any
}

// Compare sorts objects into the order in which they are declared.
func Compare(a, b Object) int { return cmp.Compare(a.stage(), b.stage()) }

// IsGround reports whether the object is a Namespace or a CRD, which waits for nothing.
func (e Object) IsGround() bool { return e.stage() == first }

func (e Object) groupKind() string { return e.Kind + "." + e.Group }

// get returns the value at a path of keys, or nil.
func (e Object) get(path string) any {
	var node any = e.Content
	for key := range strings.SplitSeq(path, ".") {
		fields, _ := node.(map[string]any)
		node = fields[key]
	}
	return node
}

func (e Object) text(path string) string {
	text, _ := sdk.Literal(e.get(path))
	return text
}
