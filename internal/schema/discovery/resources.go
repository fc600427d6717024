package discovery

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
)

// draft is a resource that is being worked out from one collection.
type draft struct {
	*schema.Resource
	api         *schema.API
	correction  quirks.Collection
	create, get *schema.Method
	object      *schema.Object // what get returns
	body        *schema.Object // whose writable fields are arguments; nil if create has no body
	ownName     string         // the placeholder for the resource's id in the path of get
	pathNames   []string       // the document's own names for the parents in the path
}

// readResources makes a resource of each collection that can be created and read.
func (r *reader) readResources() {
	collections := map[string]bool{}
	for key := range r.api.Methods {
		if i := strings.LastIndex(key, "."); i > 0 {
			collections[key[:i]] = true
		}
	}
	var drafts []*draft
	for _, name := range slices.Sorted(maps.Keys(collections)) {
		d := &draft{api: r.api, correction: r.collections[name]}
		d.Resource = &schema.Resource{REST: d.findMethods(name)}
		if d.REST.Create == "" {
			continue
		}
		if err := d.complete(); err != nil {
			r.api.Skipped[name] = err.Error()
			continue
		}
		drafts = append(drafts, d)
	}
	assignNames(drafts)
	for _, d := range drafts {
		r.add(d.Resource)
	}
}

func (d *draft) findMethods(collection string) *schema.REST {
	first := func(names ...string) string {
		for _, name := range names {
			if d.api.Methods[collection+"."+name] != nil {
				return collection + "." + name
			}
		}
		return ""
	}
	noun := upperCamel(singular(lastPart(collection)))
	rest := &schema.REST{
		Collection: collection,
		Create:     first(d.correction.Create, "create", "insert"),
		Get:        first("get", "get"+noun),
		List:       first("list"),
		Delete:     first("delete"),
	}
	for _, name := range []string{"patch", "update", "update" + noun, "replace" + noun} {
		switch key := first(name); {
		case key == "":
		case d.api.Methods[key].Verb == "PATCH":
			rest.Patch = cmp.Or(rest.Patch, key)
		default:
			rest.Put = cmp.Or(rest.Put, key)
		}
	}
	return rest
}

// complete fills in the resource, or says why the collection is none.
func (d *draft) complete() error {
	d.create, d.get = d.api.Methods[d.REST.Create], d.api.Methods[d.REST.Get]
	switch {
	case d.correction.Skip != "":
		return errors.New(d.correction.Skip)
	case d.get == nil:
		return errors.New("it has no get method, so what was created cannot be read back")
	case d.get.Response == "":
		return errors.New("its get method returns nothing")
	case d.get.Operation != "":
		return errors.New("it holds operations, not resources")
	}
	d.object = d.api.Objects[d.get.Response]
	d.Object, d.Doc = d.get.Response, d.object.Doc
	if link := d.object.Fields.Find("selfLink"); link != nil { // in a nested object it may be a reference
		link.Flags = link.Flags&^schema.Required | schema.OutputOnly
	}
	d.findBody()
	d.addBodyArgs()
	if err := d.readPaths(); err != nil {
		return err
	}
	d.addWrapperArgs()
	d.addQueryArgs()
	d.findID()
	d.Args.Sort()
	return nil
}

// findBody sees whether create takes the resource, a wrapper round it or something else.
func (d *draft) findBody() {
	d.body = d.api.Objects[d.create.Request]
	if d.body == nil || d.body == d.object {
		return
	}
	for _, f := range d.body.Fields {
		if f.Type.Ref == d.Object {
			d.REST.Wrapper, d.body = f.Name, d.object
			return
		}
	}
}
