package pulumi

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// Pulumi's state names a plugin on each provider, and Purlin's on each resource. All else of a hosted resource is the same in both.

// dialectOf returns nil for a package that nothing serves, such as Purlin's own types or Pulumi's dynamic providers.
func dialectOf(dialects dialect.Set, name string) dialect.Dialect {
	if dialects[name] == nil && !hosted.CanServe(name) {
		return nil
	}
	return dialects.For(name)
}

// hostOf returns nil for a package that no Pulumi plugin serves.
func hostOf(dialects dialect.Set, name string) *hosted.Host {
	if d, ok := dialectOf(dialects, name).(*hosted.Dialect); ok {
		return d.Host
	}
	return nil
}

// takeHosted gives the records of hosted packages their objects. It starts no plugin.
func (s *Source) takeHosted() error {
	type origin struct {
		provider *node
		name     string
	}
	origins := map[origin]*hosted.Origin{}
	for _, n := range s.graph.nodes {
		name := packageOf(n.URN)
		host := hostOf(s.dialects, name)
		if host == nil || n.record == nil || n.record.Kind != goal.Managed {
			continue
		}
		key := origin{n.provider, name}
		if origins[key] == nil {
			made := cmp.Or(n.provider, &node{})
			var err error
			if origins[key], err = host.Origin(name, made.Inputs); err != nil {
				return diag.About(cmp.Or(made.URN, n.URN), "", err)
			}
		}
		exported := dialect.Resource{URN: n.record.URN, ID: n.ID, Inputs: n.Inputs, Outputs: secrets.Spread(n.Outputs, n.Inputs)}
		options := hosted.Options{IgnoreChanges: n.IgnoreChanges, Timeouts: hosted.Timeouts(n.Timeouts)}
		n.record.Object = origins[key].Record(exported, options, n.SecretOutputs)
		n.record.Object.Version.Location = packageNamed(s.stack, name).Location(n.provider.settings())
		n.record.Object.Problem, n.record.Timeout = s.problemOf(n), hosted.Outlast(n.record.Timeout)
	}
	return nil
}

// problemOf returns why a resource is unhealthy, without the secrets that a plugin may have quoted.
func (s *Source) problemOf(n *node) string {
	switch {
	case len(n.InitErrors) == 0:
		return ""
	case s.stack.Scrubber == nil:
		return unfinished
	}
	return cmp.Or(s.stack.Scrubber.Scrub(strings.Join(n.InitErrors, "; ")), unfinished)
}

// plugins tells which plugin each explicit provider stands for.
type plugins struct {
	byProvider map[state.Key]hosted.Package
	// byName serves a provider that has no resource.
	byName map[string]hosted.Package
	// checked holds a provider's settings as Pulumi would store them.
	checked map[state.Key]value.Object
}

func pluginsOf(stored *state.Snapshot, dialects dialect.Set) plugins {
	all := plugins{map[state.Key]hosted.Package{}, map[string]hosted.Package{}, map[state.Key]value.Object{}}
	for _, r := range stored.Sorted() {
		name := packageOf(r.URN)
		if r.Kind != goal.Managed || hostOf(dialects, name) == nil {
			continue
		}
		if _, known := all.byProvider[r.Provider]; !known || !r.Doomed {
			all.byProvider[r.Provider] = hosted.PackageOf(r.Object)
		}
		all.byName[name] = hosted.PackageOf(r.Object)
	}
	return all
}

// of returns the zero plugin for the provider of a native package.
func (p plugins) of(provider *state.Record) hosted.Package {
	if plugin, used := p.byProvider[provider.Key]; used {
		return plugin
	}
	return p.byName[packageOf(provider.URN)]
}

// checkSettings asks the plugins of explicit providers for the form of their settings, in which false may be "false". Pulumi
// would plan an update of a provider that has another. An export must work without the plugin, so a failure only warns.
func (p plugins) checkSettings(ctx context.Context, stack *engine.Stack, stored *state.Snapshot, dialects dialect.Set) {
	for _, r := range stored.Sorted() {
		host, plugin := hostOf(dialects, packageOf(r.URN)), p.of(r)
		if r.Kind != goal.Provider || host == nil || plugin.Name == "" || len(r.Object.Inputs) == 0 {
			continue
		}
		checked, err := host.CheckSettings(ctx, plugin, r.Object.Inputs)
		if err != nil {
			warn(stack, "%s is exported as the program wrote it, so Pulumi may plan an update of it: %v", r.URN.Label(), err)
			continue
		}
		// The plugin may have added a credential from the environment.
		for _, key := range credentials(packageNamed(stack, packageOf(r.URN)), checked) {
			checked[key] = checked[key].Secret()
		}
		p.checked[r.Key] = checked
	}
}

func (p plugins) settingsOf(provider *state.Record) value.Object {
	if checked, ok := p.checked[provider.Key]; ok {
		return checked
	}
	return provider.Object.Inputs
}

// providerResource returns a provider as Pulumi stores it. The plugin is zero for a native package.
func providerResource(header checkpoint.Header, plugin hosted.Package, settings value.Object) checkpoint.Resource {
	inputs, outputs := plugin.AsProvider(settings)
	return checkpoint.Resource{Header: header, Inputs: inputs, Outputs: outputs}
}

var (
	versionMarks = strings.NewReplacer(".", "_", "-", "_", "+", "_")
	notInName    = regexp.MustCompile(`[^A-Za-z0-9_./-]`)
)

// defaultName is what Pulumi calls a plugin's default provider.
func defaultName(plugin hosted.Package) string {
	name, version := "default", plugin.Version
	if plugin.Parameter != nil {
		version = plugin.Parameter.Version
	}
	if version != "" {
		name += "_" + versionMarks.Replace(version)
	}
	if plugin.DownloadURL != "" {
		parts := strings.FieldsFunc(notInName.ReplaceAllString(plugin.DownloadURL, "_"), func(r rune) bool { return r == '/' })
		name += "_" + strings.Join(parts, "/")
	}
	return name
}
