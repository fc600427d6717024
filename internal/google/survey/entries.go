package survey

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// EntryOf is as in registry.Survey.
func EntryOf(stored provider.Stored) (identity string, list value.Path, ok bool) {
	token, _ := schema.ParseToken(stored.URN.Type())
	api, err := catalog.Load(token.Package, token.Module)
	if err != nil || api == nil || api.Resources[token.Name] == nil { // a survey finds only the catalog's types
		return "", nil, false
	}
	r := api.Resources[token.Name]
	if r.REST.AccessList {
		dataset, _, _ := strings.Cut(stored.Object.Identity, "#") // a grant's own part follows
		return dataset, value.Keys("access"), true
	}
	if r.REST.Part == nil || r.REST.Part.In == "" {
		return "", nil, false
	}
	below, isInParent := strings.CutPrefix(r.REST.SelfPath, r.REST.Part.Read.Path+"/")
	segments := strings.Split(stored.Object.Identity, "/")
	end := len(segments) - strings.Count(below, "/") - 1
	if !isInParent || end < 1 {
		return "", nil, false
	}
	return strings.Join(segments[:end], "/"), value.Keys(strings.Split(r.REST.Part.In, ".")...), true
}
