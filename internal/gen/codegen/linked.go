package codegen

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Form says which function declares a resource.
type Form string

// The forms.
const (
	// Typed is a resource of a generated type.
	Typed Form = ""
	// Module is a component, of any Token and with no Inputs.
	Module Form = "Module"
	// Provider has its package for a Token, and its settings for Inputs.
	Provider Form = "Provider"
	// Chart has the Inputs chart, repo, version, release, namespace and values.
	Chart Form = "Chart"
)

// Linked is a resource that may refer to earlier ones, by their index in the Function.
type Linked struct {
	Declaration
	Form Form
	// File is the name of the file that it goes in, if not the Function's.
	File string
	// Links gives, by path, the inputs that are made of other resources' outputs. One
	// that the Go types cannot express keeps its literal value.
	Links map[string][]Piece
	// After lists the resources to wait for. Those that a link uses need no option.
	After            []int
	Parent, Provider *int
	Protect, Retain  bool
	// Earlier is set if the program has declared it already. The code then only finds it, by its type and name.
	Earlier bool
}

// GeneratedType returns the token of the type that the project needs for a resource, or "".
func (r Linked) GeneratedType() string {
	switch {
	case r.Form == Typed:
		return r.Token
	case r.Form == Provider && runtimeProviders[r.Token] == "":
		return r.Token + ":" + schema.ProviderName
	}
	return ""
}

// runtimeProviders names the providers that package purlin declares, by package.
var runtimeProviders = map[string]string{schema.Google: "GoogleProvider", schema.Kubernetes: "KubernetesProvider"}

// renamedSettings holds their fields that are not named as the settings are.
var renamedSettings = map[string]string{"enablePatchForce": "Force", "skipAwait": "SkipWait"}

// linkedCall returns the whole call that declares a resource.
func (w *function) linkedCall(r Linked) (string, error) {
	if r.Earlier {
		return fmt.Sprintf("purlin.Declared[%s](ctx, %q)", w.goType(r), r.Name), nil
	}
	r.Taken = w.Function.Taken
	referred := map[int]bool{}
	w.follow(r.Links, referred)
	call, err := w.openCall(r)
	option := func(name string, resources ...int) {
		var variables []string
		for _, i := range resources {
			if !referred[i] {
				referred[i], variables = true, append(variables, w.variable(i))
				w.markUsed(i)
			}
		}
		if len(variables) > 0 {
			call += ", purlin." + name + "(" + strings.Join(variables, ", ") + ")"
		}
	}
	if r.Parent != nil {
		option("Parent", *r.Parent)
	}
	if r.Provider != nil {
		option("Provider", *r.Provider)
	}
	option("DependsOn", r.After...)
	if r.Protect {
		call += ", purlin.Protect()"
	}
	if r.Retain {
		call += ", purlin.RetainOnDelete()"
	}
	return call + ")", err
}

// openCall returns the call without its options.
func (w *function) openCall(r Linked) (string, error) {
	if token := r.GeneratedType(); token != "" {
		r.Token = token
		call, err := w.call(r.Declaration)
		// A program stops at its first such flaw, so to find each by running it would take a build for each.
		for _, path := range w.refused {
			err = errors.Join(err, &diag.Error{Field: path.String(), Cause: errors.New("this argument is required, and no read shows it")})
		}
		return call, err
	}
	w.Declaration, w.problems = r.Declaration, nil
	var call string
	switch r.Form {
	case Module:
		call = fmt.Sprintf("purlin.NewComponent(ctx, %q, %q", r.Token, r.Name)
	case Provider:
		call = fmt.Sprintf("purlin.New%s(ctx, %q, &purlin.%[1]sArgs%[3]s", runtimeProviders[r.Token], r.Name, w.providerArgs(r.Inputs))
	default:
		w.usesKube = true
		call = fmt.Sprintf("kube.NewChart(ctx, %q, &kube.ChartArgs%s", r.Name, w.chartArgs(r.Inputs))
	}
	return call, errors.Join(w.problems...)
}

func (w *function) providerArgs(settings value.Object) string {
	var members []string
	for _, name := range settings.Keys() {
		t, field := schema.Type{Kind: schema.String}, exported(name)
		if settings[name].Kind() == value.KindBool {
			t.Kind = schema.Bool
		}
		if renamed, ok := renamedSettings[name]; ok {
			field = renamed
		}
		members = append(members, field+": "+w.input(t, place{path: value.Keys(name)}, settings[name]))
	}
	return braces(members)
}

func (w *function) chartArgs(inputs value.Object) string {
	var members []string
	for _, name := range []string{"chart", "repo", "version", "release"} {
		if text := inputs[name].Text(); text != "" {
			members = append(members, exported(name)+": "+quote(text))
		}
	}
	if namespace := inputs["namespace"]; !namespace.IsZero() {
		members = append(members, "Namespace: "+w.input(schema.Type{Kind: schema.String}, place{path: value.Keys("namespace")}, namespace))
	}
	// The map itself cannot be an Output, so each of its entries is written, even if the whole is secret.
	var entries []string
	for _, name := range inputs["values"].Fields().Keys() {
		entries = append(entries, fmt.Sprintf("%q: %s", name, w.freeForm(value.Keys("values", name), inputs.Get("values", name))))
	}
	if len(entries) > 0 {
		members = append(members, "Values: map[string]any"+braces(entries))
	}
	return braces(members)
}

// goType returns the type that the result of a resource's call points to.
func (w *function) goType(r Linked) string {
	switch r.Form {
	case Module:
		return "purlin.Component"
	case Provider:
		return "purlin.ProviderResource"
	case Chart:
		w.usesKube = true
		return "kube.Chart"
	}
	dir, resource, _ := w.resource(r.Token) // its type has been generated
	return w.qualified(dir, key(kindResource, resource.Name))
}
