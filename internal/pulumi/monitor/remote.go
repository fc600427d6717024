package monitor

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
)

// remotes follows the components that plugins build. The plugin declares such a component again, as a local one, and then its children.
type remotes struct {
	mu sync.Mutex
	// awaited holds the program's declarations that a plugin is yet to repeat.
	awaited  map[urn.URN]*declaration
	children map[urn.URN][]urn.URN
}

func newRemotes() *remotes {
	return &remotes{awaited: map[urn.URN]*declaration{}, children: map[urn.URN][]urn.URN{}}
}

func (m *remotes) await(d *declaration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.awaited[d.urn] = d
}

// complete gives a plugin's declaration of a component the options that the program asked for. A plugin is
// never told of the transforms, and one on an older SDK passes on only some of the others.
func (m *remotes) complete(d *declaration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	asked := m.awaited[d.urn]
	if asked == nil || d.GetRemote() {
		return
	}
	delete(m.awaited, d.urn)
	d.Transforms = slices.Concat(d.GetTransforms(), asked.GetTransforms())
	d.Aliases = slices.Concat(d.allAliases(), asked.allAliases())
	d.AliasURNs, d.invertsNoParent = nil, false
	d.Protect, d.RetainOnDelete = cmp.Or(asked.Protect, d.Protect), cmp.Or(asked.RetainOnDelete, d.RetainOnDelete)
	d.DeletedWith, d.SourcePosition = cmp.Or(d.GetDeletedWith(), asked.GetDeletedWith()), asked.GetSourcePosition()
	d.Dependencies = slices.Concat(d.GetDependencies(), asked.GetDependencies())
	providers := inherit(asked, inherited{}).providers
	maps.Copy(providers, d.GetProviders())
	d.Providers = providers
}

func (m *remotes) addChild(d *declaration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	parent := urn.URN(d.GetParent())
	m.children[parent] = append(m.children[parent], d.urn)
}

func (m *remotes) descendants(of urn.URN) []urn.URN {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := slices.Clone(m.children[of])
	for i := 0; i < len(found); i++ {
		found = append(found, m.children[found[i]]...)
	}
	return found
}

// construct has a plugin build a remote component. The declaration then has the URN that the plugin gave it.
func (r *run) construct(ctx context.Context, d *declaration) goal.Result {
	reply, err := r.askToConstruct(ctx, d)
	if reply != nil {
		d.urn = urn.URN(reply.GetUrn())
	}
	declared := r.resources.find(string(d.urn))
	switch {
	case errors.Is(err, errUnknown): // what is inside comes to light in the apply
		result := r.fulfill(ctx, d)
		result.Partial = true
		return result
	case ctx.Err() != nil:
		r.outcome.leftOpen()
		return goal.Result{Failed: true}
	case declared == nil && reply != nil:
		return r.giveUp(d, &diag.Error{Cause: errors.New("its plugin did not declare it"), Next: "report this to the plugin's makers"})
	case declared == nil:
		return r.giveUp(d, err)
	}
	done := r.withParts(*declared)
	// A plugin fails when one of its resources does, and that is reported by itself.
	if err != nil && (done.result.Failed || strings.Contains(err.Error(), toldElsewhere) && r.outcome.anyStopped()) {
		err = nil
	}
	outputs, decodeErr := r.decode(reply.GetState())
	if err = errors.Join(err, decodeErr); err != nil {
		r.outcome.refuse(diag.About(d.urn, r.source(d.GetSourcePosition()), err))
	}
	done.result.Failed = done.result.Failed || err != nil || reply == nil
	done.result.Outputs = markSecrets(outputs, nil, d.GetAdditionalSecretOutputs())
	r.Engine.Conceal(done.result.Outputs.Value())
	done.outputDependencies = map[string]*pulumirpc.RegisterResourceResponse_PropertyDependencies{}
	for name, output := range reply.GetState().GetFields() {
		urns := property.Dependencies(output, reply.GetStateDependencies()[name].GetUrns()...)
		done.outputDependencies[name] = &pulumirpc.RegisterResourceResponse_PropertyDependencies{Urns: urns}
	}
	r.resources.settle(&done)
	return done.result
}

// withParts returns a component that stands for all that is inside it now. A program cannot name those to depend on them.
func (r *run) withParts(whole resource) resource {
	for _, u := range r.remotes.descendants(whole.urn) {
		if part := r.resources.find(string(u)); part != nil {
			whole.parts = append(whole.parts, u)
			whole.result.Failed = whole.result.Failed || part.result.Failed
			whole.result.ToBeCreated = whole.result.ToBeCreated || part.result.ToBeCreated
		}
	}
	return whole
}

// askToConstruct returns neither a reply nor an error for a component that waits for something left undone.
func (r *run) askToConstruct(ctx context.Context, d *declaration) (*pulumirpc.ConstructResponse, error) {
	pkg := goal.PackageOf(d.GetType())
	if !r.isHosted(pkg) {
		return nil, unsupported("the remote component "+d.GetType(), "declare the resources inside it yourself")
	}
	inputs, err := r.decode(d.GetObject())
	if err != nil {
		return nil, err
	}
	d.gatherDependencies()
	dr, err := r.draft(d, inputs)
	if err != nil || dr.blocked || r.isTainted(inputs) {
		return nil, err
	}
	explicit, err := r.provider(dr.providers[pkg])
	if err != nil || explicit != nil && explicit.result.Failed {
		return nil, err
	}
	conn, err := r.connect(ctx, pkg, d, explicit)
	if err != nil {
		return nil, err
	}
	if !conn.Configured {
		return nil, errUnknown
	}
	request := r.constructRequest(d, dr)
	if request.Inputs, err = forConnection(conn, d.GetObject(), inputs); err != nil {
		return nil, err
	}
	r.remotes.await(d)
	reply, err := conn.Client.Construct(ctx, request)
	if err != nil {
		return nil, explain(conn, err)
	}
	return reply, nil
}

func (r *run) constructRequest(d *declaration, dr *draft) *pulumirpc.ConstructRequest {
	options := d.optionsToTransform(dr.inherited)
	request := &pulumirpc.ConstructRequest{
		Organization: Organization, Project: r.Info.Project, Stack: r.Info.Stack, DryRun: r.Info.Preview, Parallel: math.MaxInt32,
		MonitorEndpoint: r.endpoint, AcceptsOutputValues: true,
		Type: d.GetType(), Name: d.GetName(), Parent: d.GetParent(), Providers: dr.providers, Dependencies: d.GetDependencies(),
		Protect: options.Protect, RetainOnDelete: options.RetainOnDelete, DeletedWith: dr.deletedWith,
		DeleteBeforeReplace: options.DeleteBeforeReplace, IgnoreChanges: d.GetIgnoreChanges(), ReplaceOnChanges: d.GetReplaceOnChanges(),
		AdditionalSecretOutputs: d.GetAdditionalSecretOutputs(),
		InputDependencies:       map[string]*pulumirpc.ConstructRequest_PropertyDependencies{},
	}
	request.Config, request.ConfigSecretKeys = property.ConfigTexts(r.Info.Config)
	for name, carried := range d.GetPropertyDependencies() {
		request.InputDependencies[name] = &pulumirpc.ConstructRequest_PropertyDependencies{Urns: carried.GetUrns()}
	}
	for _, u := range dr.aliases {
		request.Aliases = append(request.Aliases, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Urn{Urn: string(u)}})
	}
	if limits := d.GetCustomTimeouts(); limits != nil {
		request.CustomTimeouts = &pulumirpc.ConstructRequest_CustomTimeouts{
			Create: limits.GetCreate(), Update: limits.GetUpdate(), Delete: limits.GetDelete(), Read: limits.GetRead(),
		}
	}
	return request
}
