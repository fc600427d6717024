package workspace

import "github.com/purlin-iac/purlin/internal/schema"

// Find implements schema.Finder.
func (open lazySchemas) Find(token string) (*schema.API, *schema.Resource, error) {
	schemas, err := open()
	if err != nil {
		return nil, nil, err
	}
	return schemas.Find(token)
}
