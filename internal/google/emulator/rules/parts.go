package rules

import (
	_ "embed"
	"fmt"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

//go:embed parts.yaml
var partsFile []byte

// PartMethod is a method that acts on one part of a resource, such as addPeering. A list
// that the resource's schema lacks is kept all the same, and only Show reveals it.
type PartMethod struct {
	Behaviour string // a routine of package cloud, in place of all below

	// One of these names the list.
	Add    string // it gains the elements, and refuses one that it has
	Put    string // it gains the elements, each in place of its namesake
	Patch  string // each element is merged into its namesake
	Remove string
	Show   string // the reply has its elements

	Element  any         // a template for the element, or a list of them; for Show, of what each is shown as
	By       []string    // the fields that identify an element; a plain value stands for the only one
	Links    string      // the field of an element that must name a resource; a dot for a plain value
	Defaults tree.Object // for an element that is added
	Required []string    // likewise
	Into     string      // for Show: the field of the reply

	Set   tree.Object // fields of the resource that it writes, in place of a list
	Reply tree.Object // the answer of a method that only reads

	// These serve something that is kept under a name of its own, although it is in no ordinary collection.
	Keep     any    // a template for what it stores
	Fetch    bool   // it reads that; a Reply is then the answer while nothing is stored
	Drop     bool   // it deletes that
	At       string // a template for the name, if that is not the call's path
	Once     bool   // for Keep: it refuses to overwrite
	Children string // for Fetch: a list of the reply that shows what is stored under the name
}

var parts = sync.OnceValues(func() (byAPI map[string]map[string]*PartMethod, err error) {
	if err := yaml.UnmarshalStrict(partsFile, &byAPI, exactNumbers); err != nil {
		return nil, fmt.Errorf("the emulator's rules for parts: %w", err)
	}
	return byAPI, nil
})

// Parts returns, by API and then by method, the methods that act on parts.
func Parts() (map[string]map[string]*PartMethod, error) { return parts() }
