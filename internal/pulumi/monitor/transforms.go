package monitor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
)

// transforms holds the functions by which a program changes its resources and calls before they are acted on.
type transforms struct {
	callbacks callbacks

	mu             sync.Mutex
	stack, invokes []*pulumirpc.Callback
	// handedDown holds a resource's own transforms and then its ancestors', nearest first.
	handedDown map[urn.URN][]*pulumirpc.Callback
}

// of returns a resource's transforms in the order in which they run, and keeps them for its children.
func (t *transforms) of(d *declaration) []*pulumirpc.Callback {
	t.mu.Lock()
	defer t.mu.Unlock()
	chain := slices.Concat(d.GetTransforms(), t.handedDown[urn.URN(d.GetParent())])
	if len(chain) > 0 {
		if t.handedDown == nil {
			t.handedDown = map[urn.URN][]*pulumirpc.Callback{}
		}
		t.handedDown[d.urn] = chain
	}
	return slices.Concat(chain, t.stack)
}

func (t *transforms) ofInvokes() []*pulumirpc.Callback {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.invokes)
}

func (t *transforms) add(to *[]*pulumirpc.Callback, callbacks ...*pulumirpc.Callback) {
	t.mu.Lock()
	defer t.mu.Unlock()
	*to = append(*to, callbacks...)
}

func (s resourceService) RegisterStackTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	s.transforms.add(&s.transforms.stack, callback)
	return &emptypb.Empty{}, nil
}

func (s resourceService) RegisterStackInvokeTransform(_ context.Context, callback *pulumirpc.Callback) (*emptypb.Empty, error) {
	s.transforms.add(&s.transforms.invokes, callback)
	return &emptypb.Empty{}, nil
}

func transformFailed(err error) error {
	return &diag.Error{Field: "transforms", Cause: fmt.Errorf("a transform failed: %w", err), Next: "mend it, or have it pass this over"}
}

// transform lets a declaration's transforms change its inputs and options. As in Pulumi, a read has none.
func (r *run) transform(ctx context.Context, d *declaration) error {
	if d.kind == goal.External {
		return nil
	}
	chain := r.transforms.of(d)
	if len(chain) == 0 {
		return nil
	}
	if _, err := r.decode(d.GetObject()); err != nil { // a transform may print its secrets
		return err
	}
	request := &pulumirpc.TransformRequest{
		Type: d.GetType(), Name: d.GetName(), Custom: d.GetCustom(), Parent: d.GetParent(),
		Properties: d.propertiesToTransform(), Options: d.optionsToTransform(r.inheritance(d)),
	}
	for _, callback := range chain {
		request.Properties = property.AsOutputs(structpb.NewStructValue(request.GetProperties())).GetStructValue()
		var response pulumirpc.TransformResponse
		if err := r.transforms.callbacks.call(ctx, callback, request, &response); err != nil {
			return transformFailed(err)
		}
		request.Properties = cmp.Or(response.GetProperties(), request.GetProperties())
		request.Options = cmp.Or(response.GetOptions(), request.GetOptions())
	}
	d.Object = request.GetProperties()
	d.setOptions(request.GetOptions())
	d.gatherDependencies()
	return nil
}

// inheritance returns a declaration's options over its parent's.
func (r *run) inheritance(d *declaration) inherited {
	if parent := r.resources.find(d.GetParent()); parent != nil {
		return inherit(d, parent.inherited)
	}
	return inherit(d, inherited{})
}

// propertiesToTransform gives the inputs that have dependencies as output values. Pulumi does so
// only for a resource that has transforms of its own, and others' transforms count on plain values.
func (d *declaration) propertiesToTransform() *structpb.Struct {
	properties := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for name, input := range d.GetObject().GetFields() {
		if len(d.GetTransforms()) > 0 {
			input = property.DependingOn(input, d.GetPropertyDependencies()[name].GetUrns())
		}
		properties.Fields[name] = input
	}
	return properties
}

// gatherDependencies adds to each input's dependencies those that its output values carry.
func (d *declaration) gatherDependencies() {
	gathered := map[string]*pulumirpc.RegisterResourceRequest_PropertyDependencies{}
	for name, input := range d.GetObject().GetFields() {
		urns := property.Dependencies(input, d.GetPropertyDependencies()[name].GetUrns()...)
		gathered[name] = &pulumirpc.RegisterResourceRequest_PropertyDependencies{Urns: urns}
	}
	d.PropertyDependencies = gathered
}

// optionsToTransform includes what is inherited, since Go's SDK answers "false" for a flag that it was not sent.
func (d *declaration) optionsToTransform(h inherited) *pulumirpc.TransformResourceOptions {
	options := &pulumirpc.TransformResourceOptions{
		Protect: d.Protect, RetainOnDelete: d.RetainOnDelete, DeletedWith: h.deletedWith, Provider: d.GetProvider(), Providers: d.GetProviders(),
		DependsOn: d.GetDependencies(), Aliases: d.allAliases(), Import: d.GetImportId(), CustomTimeouts: d.GetCustomTimeouts(),
		IgnoreChanges: d.GetIgnoreChanges(), ReplaceOnChanges: d.GetReplaceOnChanges(), AdditionalSecretOutputs: d.GetAdditionalSecretOutputs(),
		Version: d.GetVersion(), PluginDownloadUrl: d.GetPluginDownloadURL(), PluginChecksums: d.GetPluginChecksums(),
		Hooks: d.GetHooks(), HideDiff: d.GetHideDiffs(), ReplaceWith: d.GetReplaceWith(), ReplacementTrigger: d.GetReplacementTrigger(),
		DeleteBeforeReplace: d.deleteBeforeReplace(),
	}
	if h.protect {
		options.Protect = new(true)
	}
	if h.retain {
		options.RetainOnDelete = new(true)
	}
	if options.Provider == "" && (d.hasProvider() || d.GetRemote()) {
		options.Provider = h.providers[goal.PackageOf(d.GetType())]
	}
	return options
}

func (d *declaration) setOptions(o *pulumirpc.TransformResourceOptions) {
	d.Protect, d.RetainOnDelete, d.DeletedWith = o.Protect, o.RetainOnDelete, o.GetDeletedWith()
	d.Provider, d.Providers, d.Dependencies = o.GetProvider(), o.GetProviders(), o.GetDependsOn()
	d.Aliases, d.AliasURNs, d.invertsNoParent = o.GetAliases(), nil, false
	d.ImportId, d.CustomTimeouts, d.AdditionalSecretOutputs = o.GetImport(), o.GetCustomTimeouts(), o.GetAdditionalSecretOutputs()
	d.IgnoreChanges, d.ReplaceOnChanges = o.GetIgnoreChanges(), o.GetReplaceOnChanges()
	d.Version, d.PluginDownloadURL, d.PluginChecksums = o.GetVersion(), o.GetPluginDownloadUrl(), o.GetPluginChecksums()
	d.Hooks, d.HideDiffs, d.ReplaceWith, d.ReplacementTrigger = o.GetHooks(), o.GetHideDiff(), o.GetReplaceWith(), o.GetReplacementTrigger()
	d.DeleteBeforeReplace, d.DeleteBeforeReplaceDefined = o.GetDeleteBeforeReplace(), o.DeleteBeforeReplace != nil
}

// deleteBeforeReplace returns nil if the option is not set.
func (d *declaration) deleteBeforeReplace() *bool {
	if d.GetDeleteBeforeReplace() || d.GetDeleteBeforeReplaceDefined() {
		return new(d.GetDeleteBeforeReplace())
	}
	return nil
}

// allAliases returns a declaration's own aliases as today's SDKs state them.
func (d *declaration) allAliases() (all []*pulumirpc.Alias) {
	for _, u := range d.GetAliasURNs() {
		all = append(all, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Urn{Urn: u}})
	}
	for _, alias := range d.GetAliases() {
		if spec := alias.GetSpec(); d.invertsNoParent && spec != nil && spec.GetParentUrn() == "" {
			alias = &pulumirpc.Alias{Alias: &pulumirpc.Alias_Spec_{Spec: &pulumirpc.Alias_Spec{
				Name: spec.GetName(), Type: spec.GetType(), Parent: &pulumirpc.Alias_Spec_NoParent{NoParent: !spec.GetNoParent()},
			}}}
		}
		all = append(all, alias)
	}
	return all
}

// transformInvoke lets the stack's invoke transforms change a function's arguments and options.
func (r *run) transformInvoke(ctx context.Context, req *pulumirpc.ResourceInvokeRequest) error {
	chain := r.transforms.ofInvokes()
	if len(chain) == 0 || req.GetTok() == getResource {
		return nil
	}
	if _, err := r.decode(req.GetArgs()); err != nil { // a transform may print their secrets
		return err
	}
	request := &pulumirpc.TransformInvokeRequest{Token: req.GetTok(), Args: req.GetArgs(), Options: &pulumirpc.TransformInvokeOptions{
		Provider: r.providerOfCall(call{token: req.GetTok(), provider: req.GetProvider(), parent: req.GetParent()}, ""),
		Version:  req.GetVersion(), PluginDownloadUrl: req.GetPluginDownloadURL(), PluginChecksums: req.GetPluginChecksums(),
	}}
	for _, callback := range chain {
		var response pulumirpc.TransformInvokeResponse
		if err := r.transforms.callbacks.call(ctx, callback, request, &response); err != nil {
			return transformFailed(err)
		}
		request.Args, request.Options = cmp.Or(response.GetArgs(), request.GetArgs()), cmp.Or(response.GetOptions(), request.GetOptions())
	}
	o := request.GetOptions()
	req.Args, req.Provider = request.GetArgs(), o.GetProvider()
	req.Version, req.PluginDownloadURL, req.PluginChecksums = o.GetVersion(), o.GetPluginDownloadUrl(), o.GetPluginChecksums()
	return nil
}
