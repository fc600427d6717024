package quirks

import (
	_ "embed" // for recorded.yaml
	"slices"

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

// Written reports whether the built-in rules say how the types of an API, such as compute, behave.
// A file that only mends the Discovery document, or lists holdings, does not.
func Written(api string) bool {
	if facts, _ := builtInFile(extracted + api); facts != nil {
		return true
	}
	f, err := builtInFile(api)
	if err != nil || f == nil || api == common {
		return false
	}
	return slices.ContainsFunc(f.everySection(), func(s rawSection) bool { return !s.All.IsZero() || len(s.Types) > 0 })
}
