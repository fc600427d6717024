package cloud

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// Object is a stored resource.
type Object struct {
	API        string         `json:"api"`        // compute
	Collection string         `json:"collection"` // its word in the URL: reservations
	Name       string         `json:"name"`       // the URL after the version: projects/p/zones/z/reservations/r
	Body       map[string]any `json:"body"`       // as a read through the version that last wrote it
}

// Objects returns what clients and their deployments have created, by API and name.
// It leaves out what the services made by themselves, such as the default network.
func (c *Cloud) Objects() (objects []Object, err error) {
	err = c.transact(func(t *tx) error {
		for key := range t.store.Keys("") {
			if !isObjectKey(key) {
				continue
			}
			o := read[object](t, key)
			if o.Seeded || o.Owner != "" {
				continue
			}
			api, err := t.apis.Load(o.API + "/" + o.Version)
			if err != nil {
				return err
			}
			shown := Object{API: o.API, Collection: o.Word, Name: o.Name}
			body := api.Codec.Render(o.Type, o.Body)
			if kind := api.KindOf(o.Name); kind != nil && kind.Object == o.Type {
				body = t.present(api, kind, o)
			}
			if err := recode(body, &shown.Body, json.Unmarshal); err != nil {
				return err
			}
			objects = append(objects, shown)
		}
		return nil
	})
	return objects, err
}

func recode(from, to any, decode func([]byte, any) error) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return decode(data, to)
}

// Edit sets fields of a resource by dotted path, as its service or another client
// might, with no checks. Nil removes a field. Its fingerprint and etag change.
func (c *Cloud) Edit(name string, fields map[string]any) error {
	var values tree.Object
	if err := recode(fields, &values, tree.Decode); err != nil {
		return err
	}
	return c.transact(func(t *tx) error {
		stored, err := t.named(name)
		if err != nil {
			return err
		}
		for o := stored; o != nil; o = o.Next {
			o.Revision++
			for _, path := range tree.Keys(values) {
				tree.Set(o.Body, path, values[path])
			}
			for _, lock := range []string{"etag", "fingerprint", "labelFingerprint"} {
				if o.Body[lock] != nil && values[lock] == nil {
					o.Body[lock] = o.lock(lock)
				}
			}
		}
		t.save(stored)
		return nil
	})
}

// Remove deletes a resource at once, with no checks.
func (c *Cloud) Remove(name string) error {
	return c.transact(func(t *tx) error {
		o, err := t.named(name)
		if err == nil {
			t.remove(o.key())
		}
		return err
	})
}

// named finds the one resource whose API and name, joined by a slash, end in the given segments.
func (t *tx) named(name string) (*object, error) {
	if t.store.Get(name) != nil && isObjectKey(name) {
		return read[object](t, name), nil
	}
	var found []string
	for key := range t.store.Keys("") {
		if isObjectKey(key) && strings.HasSuffix(key, "/"+name) {
			found = append(found, key)
		}
	}
	switch len(found) {
	case 0:
		return nil, wire.NotFound(name)
	case 1:
		return read[object](t, found[0]), nil
	}
	return nil, wire.Invalid("name", name, fmt.Sprintf("It could be %s or %s; give more of it.", found[0], found[1]))
}
