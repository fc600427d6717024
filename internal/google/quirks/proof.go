package quirks

import (
	_ "embed" // for recorded.yaml
	"io/fs"

	"github.com/purlin-iac/purlin/internal/textfile"
)

//go:embed recorded.yaml
var recorded []byte

// Recorded returns the types of an API module, such as compute/v1, that match
// recordings of the real service. The provider's tests hold the list to that.
func Recorded(module string) []string {
	var types map[string][]string
	if textfile.DecodeYAML("recorded.yaml", recorded, &types) != nil {
		return nil
	}
	return types[module]
}

// Written reports whether an API, such as compute, has a built-in quirk file.
func Written(api string) bool {
	_, err := fs.Stat(builtIn, "data/"+api+".yaml")
	return err == nil && api != common
}
