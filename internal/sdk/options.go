package sdk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Options are the options of one declaration. They hold no nil resources.
type Options struct {
	Parent    *Resource
	Providers []*Resource
	DependsOn []*Resource
	Aliases   []Alias
	Import    string
	// Directives are the options of package kube.
	Directives []Directive
	// Assignments are the Set options. A type that is written in Go takes them out.
	Assignments []Assignment
	// Undeclared is set when an option was given a resource that no constructor made.
	Undeclared bool
	wire.Lifecycle
}

// Gather applies options in order.
func Gather[O ~func(*Options)](options []O) *Options {
	gathered := new(Options)
	for _, option := range options {
		if option != nil {
			option(gathered)
		}
	}
	return gathered
}

func (o *Options) check(c *Context, kind wire.Kind) *flaw {
	isForeign := func(r *Resource) bool { return r != nil && r.node.owner != c }
	named := slices.Concat([]*Resource{o.Parent}, o.Providers, o.DependsOn)
	switch {
	case o.Undeclared, slices.ContainsFunc(named, isForeign):
		return &flaw{cause: "an option names a resource that this run did not declare", next: "pass what a constructor returned"}
	case len(o.Assignments) > 0:
		return &flaw{cause: "Set applies only to a resource of a type that is written in Go", next: "put the Input in the resource's Args"}
	case o.Timeout < 0:
		return &flaw{cause: "the Timeout is negative", next: "give a positive duration"}
	case len(o.Directives) > 0 && kind != wire.Managed:
		return o.Directives[0].misplaced()
	case o.Import != "" && kind != wire.Managed:
		return &flaw{cause: "Import applies only to a resource that Purlin manages", next: "remove the option"}
	case kind == wire.Component && o.hasUninherited():
		return &flaw{
			cause: "IgnoreChanges, ReplaceOnChanges, DeleteBeforeReplace and Timeout do not pass from a component to its children",
			next:  "put the option on the resources inside it",
		}
	}
	for _, path := range slices.Concat(o.IgnoreChanges, o.ReplaceOnChanges) {
		if _, err := value.ParsePath(path); err != nil {
			return &flaw{cause: err.Error()}
		}
	}
	return nil
}

// hasUninherited reports whether an option is set that children do not get from their parent.
func (o *Options) hasUninherited() bool {
	return o.DeleteBeforeReplace || o.Timeout > 0 || len(o.IgnoreChanges) > 0 || len(o.ReplaceOnChanges) > 0
}

// inherit settles the options that depend on the parent's.
func (r *Resource) inherit(o *Options) *flaw {
	if r.parent != nil {
		r.lifecycle.Protect = r.lifecycle.Protect || r.parent.lifecycle.Protect
		r.lifecycle.RetainOnDelete = r.lifecycle.RetainOnDelete || r.parent.lifecycle.RetainOnDelete
		r.lifecycle.Disposable = r.lifecycle.Disposable || r.parent.lifecycle.Disposable
	}
	var f *flaw
	r.providers, r.provider, f = o.providersFor(r.kind, r.urn.Type())
	if f != nil {
		return f
	}
	return r.resolveAliases(o.Aliases)
}

// providersFor returns the providers in force, and the one among them that serves token.
func (o *Options) providersFor(kind wire.Kind, token string) (all []*Resource, own *Resource, f *flaw) {
	if o.Parent != nil {
		all = o.Parent.providers
	}
	pkg := urn.PackageOf(token)
	for _, given := range o.Providers {
		if kind != wire.Component && given.urn.Type() != ProviderType+pkg {
			return nil, nil, &flaw{
				cause: fmt.Sprintf("the provider %q is for %s, not %s", given.urn.Name(), strings.TrimPrefix(given.urn.Type(), ProviderType), pkg),
				next:  "pass a provider of the resource's own package, or put both on a component",
			}
		}
		all = slices.DeleteFunc(slices.Clone(all), func(p *Resource) bool { return p.urn.Type() == given.urn.Type() })
		all = append(all, given)
	}
	for _, p := range all {
		if kind != wire.Component && p.urn.Type() == ProviderType+pkg {
			own = p
		}
	}
	return all, own, nil
}
