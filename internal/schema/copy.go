package schema

import (
	"maps"
	"slices"
)

// WithDocs returns a copy of the API that has the descriptions of source, another
// reading of the same document. With a nil source the copy holds facts only.
func (a *API) WithDocs(source *API) *API {
	if source == nil {
		source = &API{}
	}
	out := *a
	out.Resources, out.Objects, out.Methods = maps.Clone(a.Resources), maps.Clone(a.Objects), maps.Clone(a.Methods)
	for key, old := range a.Resources {
		resource, from := *old, valueOrZero(source.Resources[key])
		resource.Doc, resource.Args = from.Doc, old.Args.withDocs(from.Args)
		out.Resources[key] = &resource
	}
	for key, old := range a.Objects {
		object, from := *old, valueOrZero(source.Objects[key])
		object.Doc, object.Fields = from.Doc, old.Fields.withDocs(from.Fields)
		out.Objects[key] = &object
	}
	for key, old := range a.Methods {
		method := *old
		method.PathParams, method.Query = old.PathParams.withDocs(nil), old.Query.withDocs(nil)
		out.Methods[key] = &method
	}
	return &out
}

func (fs Fields) withDocs(source Fields) Fields {
	out := slices.Clone(fs)
	for i := range out {
		out[i].Doc = valueOrZero(source.Find(out[i].Name)).Doc
	}
	return out
}

func valueOrZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}
