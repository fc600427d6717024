package terraform

import (
	"encoding/json"
	"os"
	"path/filepath"
)

func isLocalFile(instance *Instance) bool {
	return instance.Provider.Source() == "hashicorp/local"
}

// relocate returns an instance's attributes for its provider. Terraform ran that in the configuration's folder and Purlin
// runs it in the project's, so a relative path to a local file is made to lead to the same file from there.
func relocate(instance *Instance, from, to string) json.RawMessage {
	original := instance.stored.attributes
	var attributes map[string]json.RawMessage
	if !isLocalFile(instance) || json.Unmarshal(original, &attributes) != nil {
		return original
	}
	from, to = realPath(from), realPath(to)
	for _, name := range []string{"filename", "source"} {
		path := instance.Text(name)
		if path == "" || filepath.IsAbs(path) || from == to {
			continue
		}
		path = filepath.Join(from, path)
		if _, err := os.Stat(path); err != nil {
			continue // it may have been copied to the project
		}
		if relative, err := filepath.Rel(to, path); err == nil {
			path = relative
		}
		attributes[name], _ = json.Marshal(filepath.ToSlash(path)) // text always has a JSON form
	}
	moved, _ := json.Marshal(attributes) // and so has what was just decoded
	return moved
}

// realPath resolves links, behind which .. leads elsewhere.
func realPath(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
