package monitor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// declaration is a resource as the program states it. A read is put into the same
// form, with its id in ImportId.
type declaration struct {
	*pulumirpc.RegisterResourceRequest
	urn  urn.URN
	kind goal.Kind
	// invertsNoParent is set for the older Node SDKs, whose aliases have that flag backwards.
	invertsNoParent bool
}

func kindOf(req *pulumirpc.RegisterResourceRequest) goal.Kind {
	switch {
	case !req.GetCustom():
		return goal.Component
	case strings.HasPrefix(req.GetType(), goal.ProviderType):
		return goal.Provider
	}
	return goal.Managed
}

// hasProvider reports whether a provider reads or manages the resource.
func (d *declaration) hasProvider() bool {
	if d.kind == goal.External {
		return d.GetType() != goal.StackReference
	}
	return d.kind == goal.Managed
}

// draft is a declaration with all that it refers to looked up, still in Pulumi's form.
type draft struct {
	resource
	// provider is the explicit one, or nil.
	provider *resource
	// blocked is set when something that it waits for was not done.
	blocked bool
}

// draft works out the goal that a declaration asks for. It calls nothing.
func (r *run) draft(d *declaration, inputs value.Object) (*draft, error) {
	if _, err := urn.Parse(string(d.urn)); err != nil {
		return nil, &diag.Error{Cause: errors.New("its type or name is empty"), Next: "give it both"}
	}
	parent := new(resource)
	if d.GetParent() != "" {
		parent = r.resources.find(d.GetParent())
		if parent == nil {
			return nil, notDeclared("parent", d.GetParent())
		}
	}
	dr := &draft{resource: resource{urn: d.urn, inherited: inherit(d, parent.inherited)}, blocked: parent.result.Failed}
	var aliasErr, providerErr, lifecycleErr error
	dr.aliases, aliasErr = r.aliases(d)
	dr.goal = goal.Goal{URN: d.urn, Kind: d.kind, Source: r.source(d.GetSourcePosition()), Parent: parent.goal.URN, Aliases: dr.aliases}
	if d.kind != goal.Component {
		dr.goal.Inputs = inputs
	}
	if d.hasProvider() {
		dr.provider, providerErr = r.provider(dr.providers[goal.PackageOf(d.GetType())])
	}
	if dr.provider != nil {
		dr.goal.Provider = dr.provider.goal.URN
		dr.blocked = dr.blocked || dr.provider.result.Failed
	}
	isImport := d.kind == goal.Managed && d.GetImportId() != ""
	if d.kind == goal.External || isImport {
		dr.goal.ID = textOrUnknown(d.GetImportId())
	}
	if d.kind == goal.Managed {
		lifecycleErr = errors.Join(dr.setLifecycle(d), r.setNaming(&dr.goal), r.checkDeletedWith(dr.inherited))
	}
	r.link(dr, d)
	_, clientFields := r.resources.rootAndClientFields()
	return dr, errors.Join(aliasErr, providerErr, lifecycleErr, checkOptions(d.RegisterResourceRequest, clientFields))
}

// setLifecycle gives the goal the options that only a managed resource has.
func (dr *draft) setLifecycle(d *declaration) (err error) {
	dr.goal.Protect = dr.protect
	dr.goal.RetainOnDelete = dr.retain
	dr.goal.DeleteBeforeReplace = d.GetDeleteBeforeReplace()
	dr.goal.IgnoreChanges = d.GetIgnoreChanges()
	dr.goal.ReplaceOnChanges = d.GetReplaceOnChanges()
	dr.goal.SecretOutputs = d.GetAdditionalSecretOutputs()
	dr.goal.Timeout, err = timeout(d.GetCustomTimeouts())
	return err
}

func notDeclared(field, u string) error {
	return &diag.Error{Field: field, Cause: fmt.Errorf("this program has not declared %q", u), Next: "pass a resource of this stack"}
}

func textOrUnknown(text string) value.Value {
	if text == property.Unknown {
		return value.Unknown()
	}
	return value.String(text)
}

// inherit applies a declaration's own options over its parent's.
func inherit(d *declaration, parent inherited) inherited {
	h := inherited{
		protect:     *cmp.Or(d.Protect, &parent.protect),
		retain:      *cmp.Or(d.RetainOnDelete, &parent.retain),
		deletedWith: cmp.Or(d.GetDeletedWith(), parent.deletedWith),
		providers:   map[string]string{},
	}
	maps.Copy(h.providers, parent.providers)
	maps.Copy(h.providers, d.GetProviders())
	switch reference := d.GetProvider(); {
	case reference == "":
	case d.hasProvider():
		h.providers[goal.PackageOf(d.GetType())] = reference
	default:
		h.providers[goal.PackageOf(providerURN(reference).Type())] = reference
	}
	return h
}

// link gives a draft its dependencies. Those that this run does not know are left out:
// a read that a preview skipped, or a resource of another stack.
func (r *run) link(dr *draft, d *declaration) {
	named := append([]string{dr.deletedWith}, d.GetDependencies()...)
	for _, carried := range d.GetPropertyDependencies() {
		named = append(named, carried.GetUrns()...)
	}
	slices.Sort(named)
	for _, u := range slices.Compact(named) {
		other := r.resources.find(u)
		switch {
		case other == nil:
		case other.result.Failed:
			dr.blocked = true
		case other.goal.URN != "":
			dr.goal.Dependencies = append(append(dr.goal.Dependencies, other.goal.URN), other.parts...)
		}
	}
	slices.Sort(dr.goal.Dependencies)
	dr.goal.Dependencies = slices.Compact(dr.goal.Dependencies)
}

// checkDeletedWith checks the option that tells Pulumi to skip a delete, as for a table that goes
// with its database. Purlin deletes the table first and then the database, which ends the same.
// If the database is retained or not managed, Pulumi would keep the table, so that is refused.
func (r *run) checkDeletedWith(h inherited) error {
	if h.deletedWith == "" {
		return nil
	}
	other := r.resources.find(h.deletedWith)
	switch {
	case other == nil:
		return notDeclared("deletedWith", h.deletedWith)
	case h.retain, other.result.Failed:
		return nil
	case other.retain, other.goal.Kind != goal.Managed:
		return unsupported("deletedWith on "+other.urn.Label()+", whose removal deletes nothing",
			"use retainOnDelete to keep this resource, or remove the option")
	}
	return nil
}

// timeout returns the longest of Pulumi's limits, since Purlin has one for all mutations.
// A short limit on deletes alone must not cut creates short.
func timeout(limits *pulumirpc.RegisterResourceRequest_CustomTimeouts) (longest time.Duration, _ error) {
	for _, text := range []string{limits.GetCreate(), limits.GetUpdate(), limits.GetDelete()} {
		limit, err := time.ParseDuration(cmp.Or(text, "0"))
		if err != nil || limit < 0 {
			return 0, &diag.Error{Field: "customTimeouts", Cause: fmt.Errorf("%q is not a duration", text), Next: "write it like 90s, 5m or 1h30m"}
		}
		longest = max(longest, limit)
	}
	if limits.GetCreate()+limits.GetUpdate() == "" && longest <= time.Hour {
		return 0, nil
	}
	return longest, nil
}

// source returns file:line, from the program's folder if the file is inside it. SDKs
// sometimes name a line of their own, which would help nobody.
func (r *run) source(position *pulumirpc.SourcePosition) string {
	uri, err := url.Parse(position.GetUri())
	if err != nil || uri.Path == "" {
		return ""
	}
	if strings.Contains(uri.Path, "/node_modules/@pulumi/") || strings.Contains(uri.Path, "/github.com/pulumi/pulumi/sdk/") {
		return ""
	}
	file := filepath.FromSlash(uri.Path)
	if relative, err := filepath.Rel(r.Dir, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return fmt.Sprintf("%s:%d", file, position.GetLine())
}
