// Package googletypes is the part of Google's registry entry that `purlin add` uses. It is
// apart from package googleentry so that the provider's own tests can generate from it.
package googletypes

import (
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
)

// Types returns where Google's schemas come from, and how they become code.
func Types() registry.Types {
	types := registry.FromCatalog(schema.Google)
	types.Naming = schema.Naming{Folder: "google"}
	types.Describes = func(r *schema.Resource) bool { return r.REST != nil }
	types.Prose = readPinnedDocument
	types.Methods = methodsOf
	types.KeepTokens = keepTokens
	types.Amend = func(api *schema.API, project registry.Project) (*schema.API, error) {
		return Rules(project).ForCode(api)
	}
	types.Parse = parse
	return types
}

// Rules returns the built-in rules, with the files of a project and its libraries laid over them.
func Rules(project registry.Project) *quirks.Library {
	switch {
	case project.FS != nil:
		return &quirks.Library{Dir: quirks.Folder, FS: project.FS}
	case project.Dir != "":
		shared := func() ([]string, error) { return project.LibraryFolders(quirks.Folder) }
		return &quirks.Library{Dir: filepath.Join(project.Dir, quirks.Folder), Shared: shared}
	}
	return &quirks.Library{}
}
