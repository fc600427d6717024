package gen

import (
	"github.com/purlin-iac/purlin/internal/schema"
)

// describe returns the best description of a whole API. One that is supplied now
// wins. The package's own wins over the record, unless that is newer or the user's own.
// Whatever was added before is kept, even if the winner no longer has it.
func (c *change) describe(pkg, module string) (*schema.API, error) {
	dir := c.Packages.Naming(pkg).Dir(module)
	stored, recorded := c.schemas[dir]
	if supplied := c.supplied[dir]; supplied != nil {
		if recorded {
			return overlay(supplied, stored.API), nil
		}
		return supplied, nil
	}
	api, err := c.Packages.Load(pkg, module)
	if err != nil || api == nil {
		return stored.API, err
	}
	if prose := c.prose[dir]; prose != nil {
		api = api.WithDocs(prose)
	}
	if !recorded {
		return api, nil
	}
	api = c.keepTokens(api, stored.API)
	if stored.Supplied || stored.API.Revision > api.Revision {
		return overlay(stored.API, api), nil
	}
	return overlay(api, stored.API), nil
}

// wholeOf returns the untrimmed description of an API in the folder, as far as it is known.
func (c *change) wholeOf(dir string) (*schema.API, error) {
	if api := c.whole[dir]; api != nil {
		return api, nil
	}
	stored := c.schemas[dir].API
	return c.describe(stored.Package, stored.Module())
}

func (c *change) keepTokens(newer, added *schema.API) *schema.API {
	if keep := c.Packages.Types(newer.Package).KeepTokens; keep != nil {
		return keep(newer, added)
	}
	return newer
}
