// Package schema is the one model of an API and its resource types. The
// discovery and openapi readers produce it; the generator, the providers and the
// emulator consume it. It holds facts and does no I/O. Its JSON form is stored in
// the catalog and in a project's gen folder. Nobody changes a loaded API.
package schema

import (
	"slices"
	"strings"
)

// API is one version of one API, such as a Google service or a Kubernetes group.
type API struct {
	Package  string `json:"package"`
	Name     string `json:"name"`    // compute; core, apps, gateway.networking.k8s.io
	Version  string `json:"version"` // alpha; v1
	Revision string `json:"revision,omitempty"`

	Resources map[string]*Resource `json:"resources,omitempty"` // by the last part of the token
	// Objects holds every object type that the API refers to, those of other
	// Kubernetes groups included. Inline objects are given names by the reader.
	Objects map[string]*Object `json:"objects,omitempty"`

	RootURL     string             `json:"rootUrl,omitempty"`
	ServicePath string             `json:"servicePath,omitempty"`
	Methods     map[string]*Method `json:"methods,omitempty"` // by collection and name: reservations.resize
	// Skipped gives, for each collection that can be created but is no resource, the reason.
	Skipped map[string]string `json:"skipped,omitempty"`
}

// Module returns the middle part of the API's tokens, such as compute/alpha.
func (a *API) Module() string { return a.Name + "/" + a.Version }

// Token returns the full token of one of the API's resource types.
func (a *API) Token(name string) string { return a.Package + ":" + a.Module() + ":" + name }

// Fields returns the fields of a key of Objects, or none.
func (a *API) Fields(object string) Fields {
	if o := a.Objects[object]; o != nil {
		return o.Fields
	}
	return nil
}

// Host returns the host of RootURL.
func (a *API) Host() string {
	host, _, _ := strings.Cut(strings.TrimPrefix(a.RootURL, "https://"), "/")
	return host
}

// Source finds the schema of a type by its full token. It is safe for concurrent use.
type Source interface {
	Resource(token string) (*API, *Resource, error)
}

// Resource is one type that a program can declare.
type Resource struct {
	Name   string `json:"name"`
	Doc    string `json:"doc,omitempty"`
	Object string `json:"object"` // what a read returns; its fields are the outputs
	// Args are the top-level inputs: the writable fields of Object, and parameters
	// of the calls. Each is an output too; where Object has a field of the same
	// name, that field's type and live value win.
	Args Fields `json:"args,omitempty"`

	Lifecycle Lifecycle `json:"lifecycle,omitempty"`

	REST *REST `json:"rest,omitempty"` // for Google
	Kube *Kube `json:"kube,omitempty"` // for Kubernetes

	Hosted *Hosted `json:"hosted,omitempty"` // for a plugin
}

// Object is a named structure.
type Object struct {
	Name string `json:"name"` // the API's own name, without any qualifier of its module
	// Module is set when the type belongs to another module than the API that
	// holds it, as ObjectMeta does to meta/v1.
	Module string `json:"module,omitempty"`
	Doc    string `json:"doc,omitempty"`
	Fields Fields `json:"fields,omitempty"`
	Open   bool   `json:"open,omitempty"` // fields that are not listed are kept too
}

// Fields is a list of fields sorted by name.
type Fields []Field

// Find returns the field with the given wire name, or nil.
func (fs Fields) Find(name string) *Field {
	for i := range fs {
		if fs[i].Name == name {
			return &fs[i]
		}
	}
	return nil
}

// Sort puts the fields in the order that Fields promises.
func (fs Fields) Sort() {
	slices.SortFunc(fs, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
}

// Field is a member of an object, an argument or a parameter.
type Field struct {
	Name    string `json:"name"`
	Type    Type   `json:"type"`
	Flags   Flags  `json:"flags,omitempty"`
	Default string `json:"default,omitempty"`
	Doc     string `json:"doc,omitempty"` // the vendor's words; never in the catalog
}

// Flags are facts about a field.
type Flags uint32

// The flags. Their values are stored, so new ones go at the end.
const (
	OutputOnly Flags = 1 << iota
	InputOnly
	Required // on an argument: the program must set it, since nothing defaults it
	Immutable
	Identifier
	Unordered
	Deprecated
	Secret
	Constant  // always Default, and filled in for the user: apiVersion, kind
	Lock      // an etag or fingerprint: never an argument, the provider supplies it
	Parameter // an argument that is no field of the body: project, requestId
	Computed  // the provider picks a value if the program sets none; one that cannot be set is OutputOnly
	WriteOnly // it is sent and never read back; unlike an InputOnly field, it is not kept in state
	Nullable  // an explicit null is a value of its own, and differs from leaving the field out
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Kind is the shape of a type.
type Kind string

// The kinds of type.
const (
	Bool        Kind = "bool"
	Int         Kind = "int" // a JSON string on Google's wire when Format is int64 or uint64
	Float       Kind = "float"
	String      Kind = "string"
	Bytes       Kind = "bytes" // base64 on the wire
	List        Kind = "list"
	Map         Kind = "map"
	Struct      Kind = "struct"
	IntOrString Kind = "intOrString"
	Any         Kind = "any" // free-form JSON
)

// Type describes the values of a field.
type Type struct {
	Kind     Kind     `json:"kind"`
	Format   string   `json:"format,omitempty"` // int32, int64, google-duration, quantity, …
	Ref      string   `json:"ref,omitempty"`    // for Struct: a key of API.Objects
	Elem     *Type    `json:"elem,omitempty"`   // for List and Map
	Enum     []string `json:"enum,omitempty"`
	Pattern  string   `json:"pattern,omitempty"`  // a regular expression for the whole value
	ListKeys []string `json:"listKeys,omitempty"` // the fields that identify a list's elements
	// Set is for a List whose elements have no order and no repeats.
	Set bool `json:"set,omitempty"`
	// Block is for a Struct, or a List or Map of them, that its provider takes as nested blocks.
	Block bool `json:"block,omitempty"`
}

// Innermost returns the type inside any lists and maps.
func (t Type) Innermost() Type {
	for t.Elem != nil {
		t = *t.Elem
	}
	return t
}

// Reach adds to seen the key of each object that the fields lead to, at any
// depth. It does not follow a field that has any of the flags in except.
func (a *API) Reach(fields Fields, except Flags, seen map[string]bool) {
	for pending := []Fields{fields}; len(pending) > 0; pending = pending[1:] {
		for _, f := range pending[0] {
			if key := f.Type.Innermost().Ref; key != "" && !seen[key] && !f.Flags.Has(except) {
				seen[key] = true
				pending = append(pending, a.Fields(key))
			}
		}
	}
}
