package monitor

import (
	"context"
	"errors"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// compose serves a resource that its dialect turns into several. To the engine it is a component, and
// whatever depends on it depends on its parts.
func (r *run) compose(ctx context.Context, d *declaration, composer dialect.Composer) goal.Result {
	shell := *d
	shell.RegisterResourceRequest, shell.kind = proto.CloneOf(d.RegisterResourceRequest), goal.Component
	shell.Remote, shell.Custom = false, false
	if result := r.fulfill(ctx, &shell); result.Failed {
		return result
	}
	whole := *r.resources.find(string(d.urn))
	parts := &partList{run: r, of: d, whole: &whole, provider: whole.providers[goal.PackageOf(d.GetType())]}
	c, err := parts.composition(ctx)
	if err == nil {
		whole.result, err = composer.Compose(ctx, c)
	}
	if err != nil {
		r.outcome.refuse(diag.About(d.urn, r.source(d.GetSourcePosition()), err))
	}
	done := whole
	done.parts, done.result.Failed = parts.declared, err != nil || parts.failed
	done.result.Outputs = markSecrets(done.result.Outputs, c.Inputs, d.GetAdditionalSecretOutputs())
	r.resources.setOutputs(d.urn, done.result.Outputs)
	r.resources.settle(&done)
	return done.result
}

// partList declares the parts of a composed resource, or those that a function needs.
type partList struct {
	run      *run
	of       *declaration // nil for a function
	whole    *resource
	provider string

	mu       sync.Mutex
	declared []urn.URN
	failed   bool
}

func (p *partList) composition(ctx context.Context) (c dialect.Composition, err error) {
	// Pulumi's Release sums up a local chart in its checksum, which programs often ignore.
	if slices.ContainsFunc(p.of.GetIgnoreChanges(), func(path string) bool { return path != "checksum" }) {
		err = unsupported("ignoreChanges on a "+p.of.GetType(), "remove the option; outside a Release, a transform can set it on the objects")
	}
	if len(p.of.GetReplaceOnChanges()) > 0 {
		err = errors.Join(err, unsupported("replaceOnChanges on a "+p.of.GetType(), "remove the option"))
	}
	explicit, providerErr := p.run.provider(p.provider)
	if err = errors.Join(err, providerErr); err != nil {
		return c, err
	}
	c = dialect.Composition{URN: p.of.urn, ImportID: p.of.GetImportId(), Site: p.site(ctx), Preview: p.run.Info.Preview}
	namings, err := p.run.namings()
	if err != nil {
		return c, err
	}
	c.Naming = namings.For(p.of.GetType())
	if c.Settings, err = p.run.settings(goal.PackageOf(p.of.GetType()), explicit); err != nil {
		return c, err
	}
	if c.Raw, err = p.run.decode(p.of.GetObject()); err != nil {
		return c, err
	}
	c.Inputs, err = p.run.plain(c.Raw)
	return c, err
}

func (p *partList) site(ctx context.Context) dialect.Site {
	engine := p.run.Engine
	site := dialect.Site{
		Dir: p.run.Dir, Remark: p.run.handed.mark, Conceal: engine.Conceal, Follow: engine.Follow,
		Declare:   func(part dialect.Part) (urn.URN, goal.Result) { return p.declare(ctx, part) },
		Expansion: func(u urn.URN) (value.Object, error) { return engine.Lookup(ctx, goal.Expansion, string(u), nil) },
	}
	if p.provider != "" {
		site.Provider = providerURN(p.provider).Name()
	}
	return site
}

func (p *partList) declare(ctx context.Context, part dialect.Part) (urn.URN, goal.Result) {
	req := p.request(part)
	d := &declaration{RegisterResourceRequest: req, urn: p.run.address(urn.URN(req.Parent), part.Token, part.Name), kind: goal.Managed}
	var result goal.Result
	// Transforms see what they would in Pulumi: the objects of a component, and not those inside a Release.
	if p.of != nil && p.of.GetRemote() && part.Token != goal.ChartRelease {
		result = p.run.serve(ctx, d)
	} else {
		result = p.run.fulfill(ctx, d)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.declared, p.failed = append(p.declared, d.urn), p.failed || result.Failed
	return d.urn, result
}

func (p *partList) request(part dialect.Part) *pulumirpc.RegisterResourceRequest {
	req := &pulumirpc.RegisterResourceRequest{
		Type: part.Token, Name: part.Name, Custom: true, Provider: p.provider, Object: property.Encode(part.Inputs, property.Options{}),
		ImportId: part.ImportID, IgnoreChanges: part.IgnoreChanges,
	}
	after := part.After
	if p.of != nil {
		req.Parent, req.SourcePosition, req.CustomTimeouts = string(p.of.urn), p.of.GetSourcePosition(), p.of.GetCustomTimeouts()
		after = slices.Concat(after, p.whole.goal.Dependencies)
	}
	for _, u := range after {
		req.Dependencies = append(req.Dependencies, string(u))
	}
	if part.Retain {
		req.RetainOnDelete = new(true)
	}
	if part.Timeout > 0 {
		req.CustomTimeouts = &pulumirpc.RegisterResourceRequest_CustomTimeouts{Create: part.Timeout.String()}
	}
	if part.Alias != "" {
		req.Aliases = []*pulumirpc.Alias{{Alias: &pulumirpc.Alias_Spec_{Spec: &pulumirpc.Alias_Spec{Name: part.Alias}}}}
	}
	return req
}
