package gen

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
)

// describe returns the best description of a whole API. One that is supplied now
// wins. The catalog wins over the record, unless that is newer or the user's own.
// Whatever was added before is kept, even if the winner no longer has it.
func (c *change) describe(ctx context.Context, pkg, module string) (*schema.API, error) {
	dir := codegen.Dir(pkg, module)
	stored, recorded := c.schemas[dir]
	if supplied := c.supplied[dir]; supplied != nil {
		if recorded {
			return overlay(supplied, stored.API), nil
		}
		return supplied, nil
	}
	entry, builtIn := catalogEntry(pkg, module)
	if !builtIn {
		return stored.API, nil
	}
	api, err := catalog.Load(pkg, module)
	if err != nil {
		return nil, err
	}
	var prose *schema.API
	if !c.FactsOnly {
		prose = readPinnedDocument(ctx, entry)
	}
	if !recorded {
		return api.WithDocs(prose), nil
	}
	if api = keepTokens(api.WithDocs(prose), stored.API); prose == nil {
		api = api.WithDocs(stored.API) // the comments stay, on a machine that lacks their source
	}
	if stored.Supplied || stored.API.Revision > api.Revision {
		return overlay(stored.API, api), nil
	}
	return overlay(api, stored.API), nil
}

func catalogEntry(pkg, module string) (catalog.Entry, bool) {
	for _, entry := range catalog.Entries() {
		if entry.Package == pkg && entry.Module() == module {
			return entry, true
		}
	}
	return catalog.Entry{}, false
}

// readPinnedDocument returns the document that the entry was made from, or nil
// if it is not in the module cache. It downloads nothing.
func readPinnedDocument(ctx context.Context, entry catalog.Entry) *schema.API {
	if entry.Document == "" {
		return nil
	}
	ask := exec.CommandContext(ctx, "go", "env", "GOMODCACHE")
	ask.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	cache, err := ask.Output()
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(pinnedPath(strings.TrimSpace(string(cache)), entry))
	if err != nil {
		return nil
	}
	api, _ := discovery.Read(data) // comments can be made from the facts instead
	return api
}

func pinnedPath(moduleCache string, entry catalog.Entry) string {
	return filepath.Join(moduleCache, catalog.GoogleModule+"@"+catalog.GoogleVersion, entry.Document)
}
