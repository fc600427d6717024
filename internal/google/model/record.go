package model

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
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

// DeleteWarningKey is the key in Private of what the plan that deletes the object must say.
const DeleteWarningKey = "deleteWarning"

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

func (k *Kind) private(at Address, before value.Object) value.Object {
	private := before.Clone()
	private[privateName] = value.String(k.Names.Relative(at))
	delete(private, DeleteWarningKey)
	if warning := k.deleteWarning(private); warning != "" {
		private[DeleteWarningKey] = value.String(warning)
	}
	k.remnantOnce.Do(func() {
		data, _ := json.Marshal(k.remnant()) // strings always encode
		k.storedRemnant, _ = value.ParseJSON(data)
	})
	private[privateRemnant] = k.storedRemnant
	return private
}

func (k *Kind) remnant() remnant {
	if k.API.Methods[k.REST.Get].Virtual { // no URL reads it, so it needs its schema
		return remnant{}
	}
	version, self := flatPath(k.API.Methods[k.REST.Get]).Split()
	r := remnant{Root: k.Names.Root, Self: self.Source(), APIVersion: k.API.Methods[k.REST.Get].APIVersion}
	m := k.Routes.Deleter()
	if m == nil {
		return r
	}
	r.Delete, r.Operation, r.Parameters = m.Verb, m.Operation, map[string]string{}
	if path := strings.TrimPrefix(flatPath(m).Source(), version); path != r.Self {
		r.DeletePath = path
	}
	for _, arg := range k.Shape.Args {
		if m.Query.Find(k.Names.wireName(arg.Name)) != nil {
			r.Parameters[arg.Name] = k.Names.wireName(arg.Name)
		}
	}
	return r
}

// RetiredKind returns a type that can only read and delete, or nil.
func RetiredKind(private value.Object) *Kind {
	var r remnant
	if json.Unmarshal(private[privateRemnant].JSON(), &r) != nil {
		return nil
	}
	// State must not be able to send the token to another host.
	host, _, _ := strings.Cut(strings.TrimPrefix(r.Root, "https://"), "/")
	if !strings.HasPrefix(r.Root, "https://") || !resname.IsGoogleHost(host) {
		return nil
	}
	get := &schema.Method{Verb: http.MethodGet, Path: r.Self, APIVersion: r.APIVersion}
	shape := &Shape{api: &schema.API{RootURL: r.Root, Methods: map[string]*schema.Method{"get": get}}}
	names := &Names{Root: r.Root, Self: resname.ParseTemplate(r.Self), Service: resname.Service(host, "")}
	k := assemble(shape, names, &schema.REST{Get: "get", Create: "get", SelfPath: r.Self, Renamed: r.Parameters}, quirks.Rules{})
	k.Retired = true
	if r.Delete != "" {
		m := &schema.Method{Verb: r.Delete, Path: r.Self, FlatPath: r.DeletePath, APIVersion: r.APIVersion, Operation: r.Operation}
		for arg, parameter := range r.Parameters {
			k.Shape.Args = append(k.Shape.Args, schema.Field{Name: arg, Flags: schema.Parameter})
			m.Query = append(m.Query, schema.Field{Name: parameter})
		}
		k.API.Methods["delete"], k.REST.Delete = m, "delete"
	}
	return k
}

// Refreshed returns a stored object as a fresh read shows it.
func (o Observer) Refreshed(old provider.Object, live value.Object) *provider.Object {
	base := o.baselineOf(old)
	object := o.kind.ObjectFrom(o.compare.At, old, o.drifted(old.Inputs, base, live), live)
	base.StoreIn(&object)
	if o.kind.Rules.LastOperation == "" || o.kind.ProblemIn(live) != nil || updateFailed(old) {
		object.Problem = old.Problem
	}
	return &object
}

// IsGone reports whether a read is of an object that has been deleted.
func IsGone(rules *quirks.Rules, read value.Value) bool {
	return ShowsState(rules.Gone, read)
}

// ObjectFrom returns what state keeps of an object that was just read, given what it was before.
func (k *Kind) ObjectFrom(at Address, before provider.Object, inputs, live value.Object) provider.Object {
	outputs := live.Clone()
	for name, input := range inputs {
		if outputs[name].IsNull() && (!k.readable(value.Keys(name)) || input.IsZero()) {
			outputs[name] = input
		}
	}
	outputs = k.Shape.markSecrets(outputs).Value().SecretLike(inputs.Value()).SecretLike(before.Outputs.Value()).Fields()
	if staging := k.Rules.Staging; staging != nil && !outputs[staging.Field].IsNull() {
		outputs[staging.Field] = outputs[staging.Field].SecretLike(inputs.Value())
	}
	if operation := outputs[k.Rules.LastOperation]; inputs.Value().HasSecret() && !operation.Get("error").IsNull() {
		outputs[k.Rules.LastOperation] = operation.Secret() // its message may quote them
	}
	object := provider.Object{
		ID: before.ID, Identity: k.Names.Identity(at), Inputs: inputs, Outputs: outputs,
		Private: k.private(at, before.Private), AutoNamed: before.AutoNamed, Needs: k.References.needs(at, inputs),
	}
	if before.Outputs == nil || before.ID == "" {
		object.ID = k.Names.ID(at, live)
	}
	return object
}

// ProblemIn returns the failure of the last operation that a read shows, if any.
func (k *Kind) ProblemIn(live value.Object) error {
	if err := failedState(k, live); err != nil || k.Rules.LastOperation == "" {
		return err
	}
	return operationError(k.Rules.Conventions, live[k.Rules.LastOperation])
}

// SaysMissing reports whether the failure of a read stands for an object that does not exist.
func (k *Kind) SaysMissing(err error) bool {
	code := transport.Code(err)
	if code == http.StatusNotFound || IsAmong(k.Rules.MissingWhen, err) {
		return true
	}
	return slices.Contains(k.Rules.Missing, code) && !transport.Barred(err)
}
