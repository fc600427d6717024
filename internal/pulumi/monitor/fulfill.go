package monitor

import (
	"context"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/provider/stash"
	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/value"
)

// serve runs a declaration's transforms, and hands it to whatever serves its type.
func (r *run) serve(ctx context.Context, d *declaration) goal.Result {
	r.remotes.complete(d)
	if err := r.transform(ctx, d); err != nil {
		return r.giveUp(d, err)
	}
	if d.GetUsesOutputValues() {
		d.gatherDependencies()
	}
	if composer := r.Dialects.ComposerOf(d.GetType()); composer != nil {
		return r.compose(ctx, d, composer)
	}
	if d.GetRemote() {
		return r.construct(ctx, d)
	}
	return r.fulfill(ctx, d)
}

// fulfill takes a declaration through the engine, and returns its result in Pulumi's
// form. The cause of a failure is with the engine or the outcome.
func (r *run) fulfill(ctx context.Context, d *declaration) goal.Result {
	return r.conclude(d, func() (*resource, error) { return r.attempt(ctx, d) })
}

// giveUp leaves a resource undone. Err is nil if it only waits for another that is.
func (r *run) giveUp(d *declaration, err error) goal.Result {
	return r.conclude(d, func() (*resource, error) { return nil, err })
}

// conclude puts what comes of an attempt in the registry.
func (r *run) conclude(d *declaration, attempt func() (*resource, error)) goal.Result {
	refuse := func(err error) goal.Result {
		r.outcome.refuse(diag.About(d.urn, r.source(d.GetSourcePosition()), err))
		return goal.Result{Failed: true}
	}
	if err := r.resources.claim(d.urn); err != nil {
		return refuse(err)
	}
	r.remotes.addChild(d)
	done, err := attempt()
	if done == nil {
		done = &resource{urn: d.urn, result: goal.Result{Failed: true}}
		r.Engine.Abandon(d.urn)
	}
	r.resources.settle(done)
	if err != nil {
		return refuse(err)
	}
	return done.result
}

// attempt returns nil for a resource that is refused, or that waits for one left undone.
func (r *run) attempt(ctx context.Context, d *declaration) (*resource, error) {
	inputs, err := r.decode(d.GetObject())
	if err != nil {
		return nil, err
	}
	dr, err := r.draft(d, inputs)
	if err != nil || dr.blocked || r.isTainted(inputs) {
		return nil, err
	}
	g, back, err := r.translate(d, dr)
	if err != nil {
		return nil, err
	}
	done := dr.resource
	done.goal, done.result = g, r.submit(ctx, g)
	if !done.result.Failed {
		done.result = back(done.result)
		if done.result.ToBeCreated {
			done.result.ID = value.Unknown() // a program takes a known id to mean that it can read the object
		}
		done.result.Outputs = markSecrets(done.result.Outputs, inputs, d.GetAdditionalSecretOutputs())
		r.Engine.Conceal(done.result.Outputs.Value())
	}
	if g.Kind == goal.Managed {
		done.goal.Inputs = nil
	}
	return &done, nil
}

// isTainted reports whether inputs come from a resource that is left undone. A client that was told FAIL
// sends unknowns even in an apply, and a program can pass them on with no dependency to show for it.
func (r *run) isTainted(inputs value.Object) bool {
	return !r.Info.Preview && r.outcome.anyStopped() && inputs.Value().HasUnknown()
}

// translate returns a draft's goal in Purlin's form, and the way back for its result.
func (r *run) translate(d *declaration, dr *draft) (g goal.Goal, back func(goal.Result) goal.Result, err error) {
	g = dr.goal
	switch {
	case d.kind == goal.Component:
		g.Unbuilt = d.GetRemote() // a plugin that could build it would have declared it as a local one
		return g, func(goal.Result) goal.Result { return goal.Result{} }, nil
	case d.GetType() == stash.Type: // it gives back assets and resources as they came
		return g, func(result goal.Result) goal.Result { return result }, nil
	case d.kind == goal.External && !d.hasProvider():
		return g, func(result goal.Result) goal.Result {
			result.Outputs = asReferred(result.Outputs)
			return result
		}, nil
	}
	pkg := goal.PackageOf(d.GetType())
	if r.isHosted(pkg) {
		return r.hostedGoal(d, dr)
	}
	translator, err := r.dialectOf(pkg)
	if err != nil {
		return g, nil, err
	}
	if streamer, ok := translator.(dialect.Streamer); ok {
		g.Inputs = asset.AsPaths(g.Inputs, r.Dir, streamer.FileInputs(d.GetType()))
	}
	if g.Inputs, err = r.plain(g.Inputs); err != nil {
		return g, nil, err
	}
	if d.kind == goal.Provider {
		settings := dialect.WithoutPlugin(g.Inputs)
		g.Inputs, err = translator.Settings(settings)
		return g, func(goal.Result) goal.Result { return goal.Result{ID: value.String(providerID), Outputs: settings} }, err
	}
	settings, err := r.settings(pkg, dr.provider)
	if err != nil {
		return g, nil, err
	}
	g, err = translator.Goal(g, settings)
	return g, func(result goal.Result) goal.Result { return translator.Result(g, result) }, err
}

// submit waits for the engine's answer, unless the program goes away first.
func (r *run) submit(ctx context.Context, g goal.Goal) goal.Result {
	answer := make(chan goal.Result, 1)
	r.Engine.Register(g, func(result goal.Result) { answer <- result })
	select {
	case result := <-answer:
		if result.Failed {
			r.outcome.stop()
		}
		return result
	case <-ctx.Done():
		r.outcome.leftOpen()
		return goal.Result{Failed: true}
	}
}
