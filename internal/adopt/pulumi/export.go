package pulumi

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
)

// Export returns a stack as Pulumi's state would hold it, with its secrets in clear
// and marked. What is only read is left out: Pulumi reads it again.
func Export(ctx context.Context, stack *engine.Stack, dialects dialect.Set) ([]checkpoint.Resource, error) {
	stored, err := stack.Load(ctx)
	if err != nil {
		return nil, err
	}
	if open := stored.OpenIntents(); len(open) > 0 {
		return nil, &diag.Error{
			Resource: stored.Subject(open[0]).URN, Cause: fmt.Errorf("an earlier run did not finish its %s", open[0].Op),
			Next: "settle it with `purlin refresh` or `purlin up`, and export again",
		}
	}
	if stored, err = stored.Convert(stack.Keyring.Vault(stored.Envelope).Open); err != nil {
		return nil, err
	}
	root := checkpoint.Resource{Outputs: stored.Outputs}
	root.URN = urn.New(stack.Name, stack.Project, "", dialect.RootType, stack.Project+"-"+stack.Name)
	e := &exporter{
		stack: stack, dialects: dialects, stored: stored, resources: []checkpoint.Resource{root},
		standsFor: map[state.Key][]urn.URN{}, defaults: map[urn.URN]string{}, plugins: pluginsOf(stored, dialects),
	}
	e.plugins.checkSettings(ctx, stack, stored, dialects)
	for _, r := range stored.Sorted() {
		e.visit(r)
	}
	return e.resources, errors.Join(e.problems...)
}

type exporter struct {
	stack    *engine.Stack
	dialects dialect.Set
	stored   *state.Snapshot

	resources []checkpoint.Resource
	problems  []error
	// standsFor holds, for each visited record, what depending on it means in the export.
	standsFor map[state.Key][]urn.URN
	defaults  map[urn.URN]string // the reference of each default provider
	plugins   plugins
}

func omitted(r *state.Record) bool { return r.Kind == goal.External || r.Gone && r.Doomed }

// visit adds a record after all that it refers to.
func (e *exporter) visit(r *state.Record) {
	if _, visited := e.standsFor[r.Key]; visited {
		return
	}
	for _, edge := range r.Edges() {
		e.visit(e.stored.Records[edge])
	}
	var dependencies []urn.URN
	for _, key := range r.Dependencies {
		dependencies = append(dependencies, e.standsFor[key]...)
	}
	slices.Sort(dependencies)
	dependencies = slices.Compact(dependencies)
	if omitted(r) {
		e.standsFor[r.Key] = dependencies
		return
	}
	e.standsFor[r.Key] = []urn.URN{r.URN}
	out, err := e.describe(r)
	if err != nil {
		e.problems = append(e.problems, diag.About(r.URN, "", err))
	}
	out.URN, out.Parent, out.Dependencies, out.Delete = r.URN, e.parentOf(r), dependencies, r.Doomed
	e.resources = append(e.resources, out)
}

func (e *exporter) parentOf(r *state.Record) urn.URN {
	for parent := e.stored.Records[r.Parent]; parent != nil; parent = e.stored.Records[parent.Parent] {
		if !omitted(parent) {
			return parent.URN
		}
	}
	return e.resources[0].URN
}

func (e *exporter) describe(r *state.Record) (out checkpoint.Resource, err error) {
	name := packageOf(r.URN)
	switch {
	case r.Kind == goal.Component:
		return out, nil
	case dialectOf(e.dialects, name) == nil:
		return out, &diag.Error{
			Cause: fmt.Errorf("its type, %s, has no counterpart in Pulumi", r.URN.Type()),
			Next:  "put its value in a setting, remove it from the program, run `purlin up`, and export again",
		}
	case r.Kind == goal.Provider:
		for _, key := range r.Withheld {
			warn(e.stack, "%s is exported without its %s, as state holds no credential. "+
				"Add that to its inputs and outputs before the import, or Pulumi goes by the environment and may plan replacements.",
				r.URN.Label(), key)
		}
		return providerResource(e.providerHeader(r.URN, r.Key), e.plugins.of(r), e.plugins.settingsOf(r)), nil
	}
	seconds := r.Timeout.Seconds()
	out.Header = checkpoint.Header{
		Custom: true, ID: r.Object.ID, Protect: r.Protect, RetainOnDelete: r.Retain, PendingReplacement: r.Gone,
		SecretOutputs: r.SecretOutputs, Timeouts: checkpoint.Timeouts{Create: seconds, Update: seconds, Delete: seconds},
	}
	var plugin hosted.Package
	if hostOf(e.dialects, name) != nil {
		options := hosted.OptionsOf(r.Object)
		plugin, out.IgnoreChanges, out.Timeouts = options.Package, options.IgnoreChanges, checkpoint.Timeouts(options.Timeouts)
	}
	if r.Object.Problem != "" {
		out.InitErrors = []string{r.Object.Problem}
	}
	out.Provider, err = e.providerOf(r, plugin)
	nothingToExport := r.Gone && len(r.Object.Inputs)+len(r.Object.Outputs) == 0
	if err != nil || nothingToExport {
		return out, err
	}
	exported, err := dialectOf(e.dialects, name).Export(r.URN, r.Object)
	out.ID, out.Inputs, out.Outputs = exported.ID, exported.Inputs, exported.Outputs
	return out, err
}

// providerHeader makes up an id, which is the same in every export of the stack.
func (e *exporter) providerHeader(u urn.URN, key state.Key) checkpoint.Header {
	return checkpoint.Header{URN: u, Custom: true, ID: uuid.NewSHA1(uuid.Nil, fmt.Appendf(nil, "%s\n%s\n%d", e.stored.Seed, u, key)).String()}
}

// providerOf returns the reference to a record's provider, and adds a default one at first need.
func (e *exporter) providerOf(r *state.Record, plugin hosted.Package) (string, error) {
	if r.Provider != 0 {
		return e.providerHeader(e.stored.Records[r.Provider].URN, r.Provider).Reference(), nil
	}
	name := packageOf(r.URN)
	u := urn.New(e.stack.Name, e.stack.Project, "", goal.ProviderType+name, defaultName(plugin))
	if e.defaults[u] == "" {
		settings, err := configured(e.stack, name)
		if err != nil {
			return "", err
		}
		for _, key := range credentials(packageNamed(e.stack, name), settings) {
			settings[key] = settings[key].Secret()
		}
		header := e.providerHeader(u, 0)
		e.resources = append(e.resources, providerResource(header, plugin, settings))
		e.defaults[u] = header.Reference()
	}
	return e.defaults[u], nil
}
