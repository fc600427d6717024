package google

import (
	"encoding/json"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// The keys of an object's Private.
const (
	privateName     = "name"     // its relative name
	privateRemnant  = "routes"   // a remnant, for when the schema is gone
	privateExplicit = "explicit" // the arguments with a default that the program set itself
)

// remnant is the little of a schema that it takes to read and delete an object.
type remnant struct {
	Root       string                `json:"root"` // what relative names follow
	Self       string                `json:"self"`
	APIVersion string                `json:"apiVersion,omitempty"`
	Delete     string                `json:"delete,omitempty"` // the verb
	DeletePath string                `json:"deletePath,omitempty"`
	Parameters map[string]string     `json:"parameters,omitempty"` // of delete, by argument
	Operation  schema.OperationStyle `json:"operation,omitempty"`
}

func (k *kind) private(at address, before value.Object) value.Object {
	private := before.Clone()
	private[privateName] = value.String(k.relative(at))
	delete(private, provider.DeleteWarningKey)
	if k.deleter() == nil {
		private[provider.DeleteWarningKey] = value.String(k.forgetting())
	}
	k.remnantOnce.Do(func() {
		data, _ := json.Marshal(k.remnant()) // strings always encode
		k.storedRemnant, _ = value.ParseJSON(data)
	})
	private[privateRemnant] = k.storedRemnant
	return private
}

func (k *kind) remnant() remnant {
	version, self := flatPath(k.api.Methods[k.rest.Get]).Split()
	r := remnant{Root: k.root, Self: self.Source(), APIVersion: k.api.Methods[k.rest.Get].APIVersion}
	m := k.deleter()
	if m == nil {
		return r
	}
	r.Delete, r.Operation, r.Parameters = m.Verb, m.Operation, map[string]string{}
	if path := strings.TrimPrefix(flatPath(m).Source(), version); path != r.Self {
		r.DeletePath = path
	}
	for _, arg := range k.args {
		if m.Query.Find(k.wireName(arg.Name)) != nil {
			r.Parameters[arg.Name] = k.wireName(arg.Name)
		}
	}
	return r
}

// locate returns a stored object's type and address, from Private if the type has left the catalog.
func (c *cloud) locate(token string, object provider.Object) (*kind, address, error) {
	k, err := c.kind(token)
	if err != nil {
		if _, _, missing := c.Schemas.Resource(token); missing != nil {
			k = retired(object.Private)
		}
		if k == nil {
			return nil, nil, err
		}
	}
	at, err := k.addressOf(object)
	return k, at, err
}

// retired returns a type that can only read and delete, or nil.
func retired(private value.Object) *kind {
	var r remnant
	if json.Unmarshal(private[privateRemnant].JSON(), &r) != nil {
		return nil
	}
	// State must not be able to send the token to another host.
	host, _, _ := strings.Cut(strings.TrimPrefix(r.Root, "https://"), "/")
	if !strings.HasPrefix(r.Root, "https://") || !resname.IsGoogleHost(host) {
		return nil
	}
	k := &kind{
		api:  &schema.API{RootURL: r.Root, Methods: map[string]*schema.Method{"get": {Verb: "GET", Path: r.Self, APIVersion: r.APIVersion}}},
		rest: &schema.REST{Get: "get", Create: "get", SelfPath: r.Self, Renamed: r.Parameters},
		root: r.Root, self: resname.ParseTemplate(r.Self), service: resname.Service(host, ""), rules: &quirks.Rules{}, retired: true,
	}
	if r.Delete != "" {
		m := &schema.Method{Verb: r.Delete, Path: r.Self, FlatPath: r.DeletePath, APIVersion: r.APIVersion, Operation: r.Operation}
		for arg, parameter := range r.Parameters {
			k.args = append(k.args, schema.Field{Name: arg, Flags: schema.Parameter})
			m.Query = append(m.Query, schema.Field{Name: parameter})
		}
		k.api.Methods["delete"], k.rest.Delete = m, "delete"
	}
	return k
}
