package monitor

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/goal"
	hosted "github.com/purlin-iac/purlin/internal/plugin/pulumi"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/asset"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// versioned is a request that says which plugin it was written for.
type versioned interface {
	GetVersion() string
	GetPluginDownloadURL() string
	GetPluginChecksums() map[string][]byte
	GetPackageRef() string
}

// hosting returns the dialect of the packages that plugins serve, or nil.
func (r *run) hosting() *hosted.Dialect {
	others, _ := r.Dialects[dialect.Others].(*hosted.Dialect)
	return others
}

// isHosted reports whether a package goes to a plugin.
func (r *run) isHosted(pkg string) bool {
	return r.Dialects[pkg] == nil && r.hosting() != nil && hosted.CanServe(pkg)
}

// unversioned is the key of the plugin for requests that give only a package's name, as YAML's reads do.
type unversioned string

// registerPlugin returns the reference by which later requests name a plugin and its parameter.
func (r *run) registerPlugin(req *pulumirpc.RegisterPackageRequest) string {
	pkg := hosted.Package{Name: req.GetName(), Version: req.GetVersion(), DownloadURL: req.GetDownloadUrl(), Checksums: req.GetChecksums()}
	if given := req.GetParameterization(); given != nil {
		pkg.Parameter = &hosted.Parameter{Name: given.GetName(), Version: given.GetVersion(), Value: given.GetValue()}
	}
	reference := fmt.Sprintf("%x", sha256.Sum256(hosted.Options{Package: pkg}.Encode().AppendJSON(nil)))
	r.resources.plugins.Store(reference, pkg)
	r.resources.plugins.LoadOrStore(unversioned(pkg.Serves()), pkg)
	return reference
}

// pluginOf returns the plugin that serves a request: its explicit provider's, or else the one that it or the stack's settings name.
func (r *run) pluginOf(pkg string, req versioned, explicit *resource) (hosted.Package, error) {
	if explicit != nil && explicit.plugin.Name != "" {
		return explicit.plugin, nil
	}
	if reference := req.GetPackageRef(); reference != "" {
		registered, ok := r.resources.plugins.Load(reference)
		if !ok {
			return hosted.Package{}, notDeclared("package", reference)
		}
		return registered.(hosted.Package), nil
	}
	if registered, ok := r.resources.plugins.Load(unversioned(pkg)); ok && namesNoRelease(req) {
		return registered.(hosted.Package), nil
	}
	return hosted.Package{
		Name: pkg, Checksums: req.GetPluginChecksums(),
		Version:     strings.TrimPrefix(cmp.Or(req.GetVersion(), r.Info.Config[pkg+":version"].Text()), "v"),
		DownloadURL: cmp.Or(req.GetPluginDownloadURL(), r.Info.Config[pkg+":pluginDownloadURL"].Text()),
	}, nil
}

func namesNoRelease(req versioned) bool { return req.GetVersion()+req.GetPluginDownloadURL() == "" }

// forPlugin readies what a program sent. The id of a resource that is still to be made is unknown.
func (r *run) forPlugin(inputs value.Object) (value.Object, error) {
	return asset.Hashed(inputs.Value().Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if property.TagOf(node) == property.Reference && value.Equal(node.Get("id"), value.String("")) {
			return value.Unknown().SecretIf(node.IsSecret()), true
		}
		return node, false
	}).Fields(), r.Dir)
}

// hostedGoal is translate for a package that a plugin serves.
func (r *run) hostedGoal(d *declaration, dr *draft) (g goal.Goal, back func(goal.Result) goal.Result, err error) {
	g = dr.goal
	pkg := goal.PackageOf(d.GetType())
	if dr.plugin, err = r.pluginOf(pkg, d, dr.provider); err != nil {
		return g, nil, err
	}
	if d.kind == goal.Provider {
		dr.plugin.Version = cmp.Or(dr.plugin.Version, g.Inputs["version"].Text())
		dr.plugin.DownloadURL = cmp.Or(dr.plugin.DownloadURL, g.Inputs["pluginDownloadURL"].Text())
		if given := dr.plugin.Parameter; given != nil && namesNoRelease(d) {
			// Pulumi then gives the package its plugin's version, and would plan an update of an export that has another.
			dr.plugin.Parameter = &hosted.Parameter{Name: given.Name, Version: cmp.Or(dr.plugin.Version, given.Version), Value: given.Value}
		}
		g.Inputs = dialect.WithoutPlugin(property.WithoutReferences(g.Inputs))
		return g, func(goal.Result) goal.Result { return goal.Result{ID: value.String(providerID), Outputs: g.Inputs} }, nil
	}
	if _, err := r.settings(pkg, dr.provider); err != nil {
		return g, nil, err
	}
	limits := d.GetCustomTimeouts()
	g.Plugin = hosted.Options{
		Package: dr.plugin, IgnoreChanges: g.IgnoreChanges,
		Timeouts: hosted.Timeouts{Create: seconds(limits.GetCreate()), Update: seconds(limits.GetUpdate()), Delete: seconds(limits.GetDelete())},
	}.Encode()
	g.Timeout = hosted.Outlast(g.Timeout)
	g.Inputs, err = r.forPlugin(g.Inputs)
	return g, func(result goal.Result) goal.Result { return result }, err
}

func seconds(text string) float64 {
	limit, _ := time.ParseDuration(text) // the draft has refused one that is no duration
	return limit.Seconds()
}

// invokePlugin answers a function of a package that a plugin serves.
func (r *run) invokePlugin(ctx context.Context, c call, args value.Object) (value.Object, error) {
	_, explicit, err := r.invocation(c, value.Object{})
	if err != nil {
		return nil, err
	}
	pkg, err := r.pluginOf(goal.PackageOf(c.token), c.function, explicit)
	if err != nil {
		return nil, err
	}
	request := goal.Call{Token: c.token, Plugin: hosted.Options{Package: pkg}.Encode()}
	if request.Arguments, err = r.forPlugin(args); err != nil {
		return nil, err
	}
	if explicit != nil {
		request.Provider, request.Dependencies = explicit.goal.URN, []urn.URN{explicit.goal.URN}
	}
	result, err := r.Engine.Invoke(ctx, request)
	switch {
	case err != nil:
		return nil, lookupError{err}
	case result.Partial:
		return nil, errUnknown
	}
	return result.Outputs, nil
}
