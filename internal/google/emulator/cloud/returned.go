package cloud

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// showReturned puts back the structs that rendering left out as input-only, where the rules say that they return.
func showReturned(api *route.API, kind *route.Kind, stored, shown tree.Object) {
	if len(kind.Rules.Returned) == 0 {
		return
	}
	// Both walks meet the holders of those structs in the same order.
	var structs []tree.Object
	api.Codec.Walk(kind.Object, stored, func(parent tree.Object, f *schema.Field, path string) {
		if slices.Contains(kind.Rules.Returned, path) {
			sent, _ := parent[f.Name].(tree.Object)
			structs = append(structs, sent)
		}
	})
	api.Codec.Walk(kind.Object, shown, func(parent tree.Object, f *schema.Field, path string) {
		if !slices.Contains(kind.Rules.Returned, path) {
			return
		}
		if structs[0] != nil {
			parent[f.Name] = api.Codec.Render(f.Type.Ref, structs[0])
		}
		structs = structs[1:]
	})
}

// dropVanishing removes the structs that the service does not keep when they hold nothing.
func dropVanishing(kind *route.Kind, body tree.Object) {
	for _, path := range kind.Rules.Vanishing {
		fields, _ := tree.Get(body, path).(tree.Object)
		holdsSomething := slices.ContainsFunc(tree.Keys(fields), func(name string) bool { return !tree.Empty(fields[name]) })
		if !holdsSomething {
			tree.Set(body, path, nil)
		}
	}
}
