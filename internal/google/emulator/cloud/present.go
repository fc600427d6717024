package cloud

import (
	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
)

// present returns a resource as a version of its API shows it.
func (t *tx) present(api *route.API, kind *route.Kind, o *object) tree.Object {
	body := o.Body
	if computed := kind.Rules.Reads[api.Version]; computed != nil {
		shown := *o
		shown.Body = tree.Clone(body)
		t.scope(&shown).assign(computed, overwrite)
		body = shown.Body
	}
	shown := api.Codec.Render(kind.Object, body)
	showReturned(api, kind, body, shown)
	for _, path := range kind.Rules.KeptZeros {
		if v := tree.Get(body, path); v != nil && tree.Get(shown, path) == nil {
			tree.Set(shown, path, v)
		}
	}
	for field, word := range kind.Rules.Children {
		tree.Set(shown, field, t.presentChildren(api, o, word))
	}
	return shown
}

func (t *tx) presentChildren(api *route.API, parent *object, word string) any {
	var list []any
	for key := range t.store.Members(keyOf(api.Name, word), parent.key()+"/", "") {
		if kind := api.KindOf(nameOf(key)); kind != nil {
			list = append(list, t.present(api, kind, read[object](t, key)))
		}
	}
	if list == nil {
		return nil
	}
	return list
}
