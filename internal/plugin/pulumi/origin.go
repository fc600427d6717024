package pulumi

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/value"
)

// The keys under which Pulumi's state names a provider's plugin. All but the version are inside the first.
const (
	internalKey  = "__internal"
	versionKey   = "version"
	nameKey      = "name"
	urlKey       = "pluginDownloadURL"
	checksumsKey = "pluginChecksums"
	parameterKey = "parameterization"
)

// Origin is a provider of Pulumi's state, as the resources that it made must remember it.
type Origin struct {
	pkg      Package
	provider *hosted
}

// Origin reads the inputs of a provider of the named package. It starts nothing.
func (h *Host) Origin(name string, inputs value.Object) (*Origin, error) {
	pkg, err := packageIn(name, inputs)
	if err != nil {
		return nil, err
	}
	loaded, err := tofurules.ForPulumi(h.env.Project.Files(), name)
	if err != nil {
		return nil, err
	}
	return &Origin{pkg, h.open(rules{loaded}, provider.Config{Settings: dialect.WithoutPlugin(inputs), ReadOnly: true})}, nil
}

// Record returns the object for one of its resources. That holds its settings, so a plan notices if new ones put it elsewhere.
func (o *Origin) Record(r dialect.Resource, options Options, secretOutputs []string) provider.Object {
	options.Package = o.pkg
	object := Record(o.pkg, r)
	object.Private = o.provider.private(options, secretOutputs)
	return object
}

// CanServe reports whether a package could be a plugin's. Those of Pulumi's engine, its dynamic providers and Purlin are not.
func CanServe(name string) bool {
	reserved := []string{"", "pulumi", "pulumi-nodejs", "pulumi-python", "purlin", "go"}
	return !slices.Contains(reserved, name) && !strings.ContainsAny(name, `:/\`)
}

// Outlast returns the engine's limit for a resource with one of its own. The plugin keeps to that, and needs time to report.
func Outlast(limit time.Duration) time.Duration {
	if limit == 0 {
		return 0
	}
	return max(limit+10*time.Minute, UsualTimeout)
}

// OptionsOf returns the options of a stored object.
func OptionsOf(object provider.Object) Options { return optionsOf("", &object) }

func packageIn(name string, inputs value.Object) (Package, error) {
	damaged := func(key string, err error) (Package, error) {
		return Package{}, &diag.Error{
			Field: internalKey + "." + key, Cause: fmt.Errorf("it does not name a plugin: %w", err),
			Next: "write the file again with `pulumi stack export --file FILE`",
		}
	}
	internal := inputs[internalKey].Fields()
	if len(internal["envVarMappings"].Fields()) > 0 {
		return Package{}, &diag.Error{
			Field: "envVarMappings", Cause: errors.New("Purlin does not support this option"),
			Next: "give the provider those values as settings, run `pulumi up`, and export again",
		}
	}
	pkg := Package{
		Name: cmp.Or(internal[nameKey].Text(), name), Version: inputs[versionKey].Text(),
		DownloadURL: cmp.Or(internal[urlKey].Text(), inputs[urlKey].Text()), Checksums: map[string][]byte{},
	}
	for platform, text := range internal[checksumsKey].Fields() {
		sum, err := hex.DecodeString(text.Text())
		if err != nil {
			return damaged(checksumsKey, err)
		}
		pkg.Checksums[platform] = sum
	}
	if text, parameterized := internal[parameterKey]; parameterized {
		parameter, err := base64.StdEncoding.DecodeString(text.Text())
		if err != nil {
			return damaged(parameterKey, err)
		}
		pkg.Version, pkg.Parameter = internal[versionKey].Text(), &Parameter{Name: name, Version: pkg.Version, Value: parameter}
	}
	return pkg, nil
}

// CheckSettings returns a provider's settings in the form that its plugin gives them, which is the one that Pulumi stores.
// The plugin is not configured.
func (h *Host) CheckSettings(ctx context.Context, pkg Package, settings value.Object) (value.Object, error) {
	c, err := h.start(ctx, pkg, launch{})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	checked, err := c.checkSettings(ctx, settings)
	return dialect.WithoutPlugin(checked), err
}

// AsProvider returns what Pulumi's state holds for a provider of the plugin that has these settings.
func (p Package) AsProvider(settings value.Object) (inputs, outputs value.Object) {
	inputs, internal, sums := settings.Clone(), value.Object{}, value.Object{}
	set := func(in value.Object, key, text string) {
		if text != "" {
			in[key] = value.String(text)
		}
	}
	set(inputs, versionKey, p.Version)
	set(internal, urlKey, p.DownloadURL)
	for platform, sum := range p.Checksums {
		set(sums, platform, hex.EncodeToString(sum))
	}
	if len(sums) > 0 {
		internal[checksumsKey] = sums.Value()
	}
	if p.Parameter != nil {
		set(inputs, versionKey, p.Parameter.Version)
		set(internal, nameKey, p.Name)
		set(internal, versionKey, p.Version)
		internal[parameterKey] = value.String(base64.StdEncoding.EncodeToString(p.Parameter.Value))
	}
	outputs = inputs.Clone()
	if len(internal) > 0 {
		inputs[internalKey] = internal.Value()
	}
	return inputs, outputs
}
