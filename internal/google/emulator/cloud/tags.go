package cloud

import (
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// tagBindings serves the bindings of tag values to resources, which have no get.
type tagBindings struct {
	tx        *tx
	req       *request
	committer *committer
}

// collection returns the name under which a resource's bindings are, and the resource as the service spells it.
func (b *tagBindings) collection(parent string) (name, spelled string, err error) {
	const manager = "//cloudresourcemanager.googleapis.com/"
	if !b.req.API.Codec.Matches(`//[-a-z0-9.]+\.googleapis\.com/.+`, parent) {
		return "", "", wire.Invalid("parent", parent, "Give a full resource name, such as "+manager+"projects/123.")
	}
	if own, ok := strings.CutPrefix(parent, manager); ok {
		parent = manager + withProject(own, b.tx.number)
	}
	return "tagBindings/" + route.Segment(parent) + "/", parent, nil
}

func (b *tagBindings) bind() (tree.Object, error) {
	collection, parent, err := b.collection(tree.Text(b.req.Body["parent"]))
	if err != nil {
		return nil, err
	}
	name := tree.Text(b.req.Body["tagValue"])
	tagValue := read[object](b.tx, keyOf(b.req.API.Name, name))
	if tagValue == nil || tagValue.Word != "tagValues" {
		return nil, wire.Invalid("tagValue", name, "No such tag value exists.")
	}
	for key := range b.tx.store.Keys(keyOf(b.req.API.Name, collection)) {
		if other := read[object](b.tx, key); other.Hidden["tagKey"] == tagValue.Body["parent"] {
			return nil, wire.Errorf(http.StatusConflict, "The resource already has '%s', a value of the same tag key.", other.Body["tagValue"]).
				With("ALREADY_EXISTS", "alreadyExists")
		}
	}
	o := newObject(b.req.API, b.req.Kind, collection+name, tree.Object{"name": collection + name, "parent": parent, "tagValue": name})
	o.Refs, o.Hidden = []string{tagValue.key()}, tree.Object{"tagKey": tagValue.Body["parent"]}
	return b.committer.commit(creating, o, nil)
}

func (b *tagBindings) list() (tree.Object, error) {
	collection, _, err := b.collection(b.req.Query.Get("parent"))
	if err != nil {
		return nil, err
	}
	p, err := newPage(b.req)
	if err != nil {
		return nil, err
	}
	for key := range b.tx.store.Keys(keyOf(b.req.API.Name, collection)) {
		if key > p.after && !p.offer(key, read[object](b.tx, key).Body) {
			break
		}
	}
	return p.reply(b.req, "tagBindings", p.items), nil
}

func (b *tagBindings) unbind() (tree.Object, error) {
	parent, id, _ := strings.Cut(strings.TrimPrefix(b.req.name, "tagBindings/"), "/tagValues/")
	collection, _, err := b.collection(strings.ReplaceAll(parent, "%2F", "/"))
	if err != nil {
		return nil, err
	}
	o := read[object](b.tx, keyOf(b.req.API.Name, collection+"tagValues/"+id))
	if o == nil {
		return nil, wire.NotFound(b.req.name)
	}
	return b.committer.commit(deleting, o, o)
}
