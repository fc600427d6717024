// Package discovery reads Google's Discovery documents into the schema model.
// The same bytes always give the same API, and what a document gets wrong about
// its own shape is mended by the rules of package quirks. How a service behaves
// is the provider's business.
package discovery

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/schema"
)

// reader holds one document and the API that is being made of it.
type reader struct {
	doc         *document
	collections map[string]quirks.Collection
	api         *schema.API
	expanding   map[string]bool // the schemas that are no objects and are being spelled out
	expanded    map[string]schema.Type
	taken       map[string]bool // the names of the types so far, in lower case
}

// Read turns a Discovery document into an API, descriptions included.
func Read(data []byte) (*schema.API, error) { return ReadWith(data, &quirks.Library{}) }

// ReadWith is Read for a project, whose own rules may name, skip or describe collections.
func ReadWith(data []byte, rules *quirks.Library) (*schema.API, error) {
	doc, err := decode(data)
	if err != nil {
		return nil, unusable(err)
	}
	collections, err := rules.Collections(doc.Name, doc.Version)
	if err != nil {
		return nil, err
	}
	api, err := read(doc, collections)
	if err != nil {
		return nil, unusable(err)
	}
	return api, nil
}

func unusable(cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("not a usable Discovery document: %w", cause),
		Next:  "get the document again from https://SERVICE.googleapis.com/$discovery/rest?version=VERSION",
	}
}

func read(doc *document, collections map[string]quirks.Collection) (*schema.API, error) {
	r := reader{doc: doc, taken: map[string]bool{}, expanding: map[string]bool{}, expanded: map[string]schema.Type{}, api: &schema.API{
		Package: schema.Google, Name: doc.Name, Version: doc.Version, Revision: doc.Revision,
		RootURL: doc.RootURL, ServicePath: doc.ServicePath,
		Resources: map[string]*schema.Resource{}, Objects: map[string]*schema.Object{},
		Methods: map[string]*schema.Method{}, Skipped: map[string]string{},
	}}
	r.collections = collections
	if err := r.readObjects(); err != nil {
		return nil, err
	}
	if err := quirks.MendObjects(r.api); err != nil {
		return nil, err
	}
	if err := r.readMethods("", doc.collection); err != nil {
		return nil, err
	}
	r.readResources()
	if err := r.readLifecycles(); err != nil {
		return nil, err
	}
	r.readPolicies()
	r.readLookups()
	return r.api, r.readShapes()
}
