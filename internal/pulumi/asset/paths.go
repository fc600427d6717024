package asset

import (
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// AsPaths returns inputs in which each of some assets, if it is one local file, has given way to
// the input that takes its path. It leaves the others, and their faults, to Inline.
func AsPaths(inputs value.Object, dir string, pathInputs map[string]string) value.Object {
	r := reader{dir: dir}
	for name, pathInput := range pathInputs {
		given := inputs[name]
		if !property.IsContent(given) || given.HasUnknown() {
			continue
		}
		path, err := r.path(given)
		if err != nil || path == "" || isFolder(path) {
			continue
		}
		if path, err = filepath.Abs(path); err == nil {
			inputs = inputs.With(value.Keys(name), value.Value{}).With(value.Keys(pathInput), value.String(path).SecretIf(given.HasSecret()))
		}
	}
	return inputs
}
