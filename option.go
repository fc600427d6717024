package purlin

import (
	"time"

	"github.com/purlin-iac/purlin/internal/sdk"
)

// Option says how a resource is to be treated. Options that take lists add up; for
// the others the last one wins. Make one with the functions here or in package kube.
// A nil Option, or a nil resource in one, is ignored.
type Option func(*sdk.Options)

// declared returns the declaration behind r, or nil.
func declared(o *sdk.Options, r Resource) *sdk.Resource {
	base := baseOf(r)
	if base == nil {
		return nil
	}
	resource := sdk.ResourceOf(sdk.Output(base.URN))
	o.Undeclared = o.Undeclared || resource == nil
	return resource
}

// baseOf returns nil for every sort of nil: an interface, a pointer, or an embedded pointer.
func baseOf(r Resource) *ResourceBase {
	defer func() { _ = recover() }()
	return r.base()
}

// DependsOn orders a resource after others whose Outputs it does not use. A component
// stands for the resources that have been declared inside it so far.
func DependsOn(resources ...Resource) Option {
	return func(o *sdk.Options) {
		for _, r := range resources {
			if other := declared(o, r); other != nil {
				o.DependsOn = append(o.DependsOn, other)
			}
		}
	}
}

// Parent puts a resource inside another, usually a [Component]. The child inherits
// [Protect], [RetainOnDelete], [Disposable], [Aliases], and the [Provider] for its package.
func Parent(parent Resource) Option {
	return func(o *sdk.Options) {
		if r := declared(o, parent); r != nil {
			o.Parent = r
		}
	}
}

// Provider manages a resource through p instead of the stack's default provider. A
// component takes one for each package.
func Provider(p *ProviderResource) Option {
	return func(o *sdk.Options) {
		if r := declared(o, p); r != nil {
			o.Providers = append(o.Providers, r)
		}
	}
}

// Protect refuses any plan that would delete or replace the resource. It is kept in
// state, so it holds until an apply without the option lifts it.
func Protect() Option { return func(o *sdk.Options) { o.Protect = true } }

// RetainOnDelete leaves the object in its cloud when the resource leaves the stack.
func RetainOnDelete() Option { return func(o *sdk.Options) { o.RetainOnDelete = true } }

// Disposable is standing consent to losing the resource's data: a plan may delete or
// replace it without asking. It is kept in state, so it also covers the deletion that
// follows when the resource is removed from the program.
func Disposable() Option { return func(o *sdk.Options) { o.Disposable = true } }

// IgnoreChanges leaves fields alone once the resource exists. Paths use wire names:
// targetSize, labels["a.b"], rules[*].port.
func IgnoreChanges(paths ...string) Option {
	return func(o *sdk.Options) { o.IgnoreChanges = append(o.IgnoreChanges, paths...) }
}

// ReplaceOnChanges replaces the resource when one of the fields changes, though an
// update would do. Paths are as for [IgnoreChanges].
func ReplaceOnChanges(paths ...string) Option {
	return func(o *sdk.Options) { o.ReplaceOnChanges = append(o.ReplaceOnChanges, paths...) }
}

// DeleteBeforeReplace deletes the old object before its replacement is made.
func DeleteBeforeReplace() Option { return func(o *sdk.Options) { o.DeleteBeforeReplace = true } }

// Import adopts the object with the given id instead of creating one. An empty id adopts nothing.
func Import(id string) Option { return func(o *sdk.Options) { o.Import = id } }

// Timeout bounds each create, update and delete of the resource. The default is an hour,
// or more for a type that is known to be slow.
func Timeout(limit time.Duration) Option { return func(o *sdk.Options) { o.Timeout = limit } }

// Alias is how a resource was declared before. What is left empty was as it is now.
// Set at most one of Parent, ParentType and NoParent.
type Alias struct {
	Name string
	Type string // a full token
	// Parent is the earlier parent, if the program still declares it.
	Parent Resource
	// ParentType is the token of an earlier parent that is gone. Join those of nested
	// parents with $, outermost first.
	ParentType string
	// NoParent says that the resource was at the top of the stack.
	NoParent bool
}

// Aliases keeps a resource that was renamed, moved or retyped in the program from
// being deleted and made again. Children follow their parent, and those whose names
// start with the parent's follow its change of name.
func Aliases(aliases ...Alias) Option {
	return func(o *sdk.Options) {
		for _, a := range aliases {
			o.Aliases = append(o.Aliases, sdk.Alias{
				Name: a.Name, Type: a.Type, Parent: declared(o, a.Parent), ParentType: a.ParentType, NoParent: a.NoParent,
			})
		}
	}
}
