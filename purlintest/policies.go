package purlintest

import (
	"io/fs"

	"github.com/purlin-iac/purlin/internal/policy"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// withoutPolicies returns a project's files less its policies folder, or nil if nothing is left.
func withoutPolicies(files fs.FS) fs.FS {
	if files == nil || !workspace.HasProjectFiles(policiesHidden{files}) {
		return nil
	}
	return policiesHidden{files}
}

type policiesHidden struct{ files fs.FS }

func (h policiesHidden) Open(name string) (fs.File, error) {
	if name == policy.Dir {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return h.files.Open(name)
}
