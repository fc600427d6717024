// Package googlenative translates between the form that the google-native SDKs and
// their state use, and Purlin's own. It follows rules over the schemas and knows no
// type by name. What it cannot place goes to the provider as it is, to be refused
// there by name. It makes no call to a cloud, but to get a token for getClientToken.
package googlenative

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Version is the release of google-native that the dialect follows.
const Version = "0.32.0"

// Dialect is the dialect.Dialect of google-native.
type Dialect struct {
	options google.Options
	offline func(settings value.Object) (google.Host, error)
}

var _ dialect.Dialect = (*Dialect)(nil)

// New takes the options of the run's Google providers. Only Schemas is required, and
// Sandbox needs no endpoint here.
func New(options google.Options) *Dialect {
	return &Dialect{options: options, offline: google.NewOffline(options)}
}

// resourceType is a resource type.
type resourceType struct {
	api      *schema.API
	resource *schema.Resource
	outputs  schema.Fields
	self     resname.Template // its relative name
}

func (d *Dialect) typeOf(token string) (resourceType, error) {
	api, resource, err := d.options.Schemas.Resource(token)
	if err != nil {
		return resourceType{}, err
	}
	if resource.REST == nil {
		return resourceType{}, fmt.Errorf("%s is not a type of Google's", token)
	}
	return newResourceType(api, resource), nil
}

func newResourceType(api *schema.API, resource *schema.Resource) resourceType {
	_, self := resname.ParseTemplate(resource.REST.SelfPath).Split()
	return resourceType{api: api, resource: resource, outputs: api.Fields(resource.Object), self: self}
}

// variables yields each variable of the type's name, and what the API's own path calls it.
func (k resourceType) variables() iter.Seq2[string, string] {
	original := k.self // a type without a get has no path of the API's own
	if get := k.api.Methods[k.resource.REST.Get]; get != nil {
		_, original = resname.ParseTemplate(cmp.Or(get.FlatPath, get.Path)).Split()
	}
	return func(yield func(own, original string) bool) {
		for i, part := range k.self[:min(len(k.self), len(original))] {
			if part.Var != "" && !yield(part.Var, original[i].Var) {
				return
			}
		}
	}
}

// host returns what a provider with these settings, in Pulumi's form, knows.
func (d *Dialect) host(settings value.Object) (google.Host, error) {
	own, err := d.Settings(settings)
	if err != nil {
		return google.Host{}, err
	}
	return d.offline(own)
}

// Goal implements dialect.Dialect.
func (d *Dialect) Goal(g goal.Goal, _ value.Object) (goal.Goal, error) {
	k, err := d.typeOf(g.URN.Type())
	if err != nil {
		return g, err
	}
	g.SecretOutputs = k.outputNames(g.SecretOutputs)
	if g.Kind == goal.External {
		g.Inputs = nil
		return g, nil
	}
	if g.Inputs, err = k.inputs(g.Inputs); err != nil {
		return g, err
	}
	g.IgnoreChanges, g.ReplaceOnChanges = k.withFile(k.optionPaths(g.IgnoreChanges)), k.withFile(k.optionPaths(g.ReplaceOnChanges))
	return g, nil
}

// Result implements dialect.Dialect. Like upstream it predicts nothing of an object that
// is yet to be made, since programs take a known name to mean that they can read it.
func (d *Dialect) Result(g goal.Goal, result goal.Result) goal.Result {
	if result.ToBeCreated {
		result.Outputs = nil
	}
	if k, err := d.typeOf(g.URN.Type()); err == nil && result.Outputs != nil {
		result.Outputs = k.programOutputs(result.Outputs)
	}
	return result
}

func unsupported(field, next, format string, args ...any) error {
	return &diag.Error{Field: field, Cause: fmt.Errorf(format, args...), Next: next}
}
