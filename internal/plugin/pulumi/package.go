// Package pulumi hosts Pulumi's provider plugins as a provider.Provider, for every package that Purlin does not serve itself.
// Records are in Pulumi's own form, and each names its plugin, so that it can be read and deleted without the program.
// Package plugin holds the process, and package locate finds its binary.
package pulumi

import (
	"encoding/json"
	"strings"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Package names a plugin. All but Name may be empty.
type Package struct {
	Name        string            `json:"name"`
	Version     string            `json:"version,omitempty"`
	DownloadURL string            `json:"downloadURL,omitempty"`
	Checksums   map[string][]byte `json:"checksums,omitempty"`
	Parameter   *Parameter        `json:"parameter,omitempty"`
}

// Parameter makes a plugin serve the package with this name.
type Parameter struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Value   []byte `json:"value,omitempty"`
	// Args are what a user typed. They count only without a Value.
	Args []string `json:"args,omitempty"`
}

// Serves returns the package that starts the plugin's tokens.
func (p Package) Serves() string {
	if p.Parameter != nil && p.Parameter.Name != "" {
		return p.Parameter.Name
	}
	return p.Name
}

func (p Package) String() string {
	text := strings.TrimSpace(p.Name + " " + p.Version)
	if p.Serves() != p.Name {
		text += " for " + p.Serves()
	}
	return text
}

// Options are what a plugin must know of a resource beside its inputs.
type Options struct {
	Package       Package  `json:"package"`
	IgnoreChanges []string `json:"ignoreChanges,omitempty"`
	Timeouts      Timeouts `json:"timeouts,omitzero"`
}

// Timeouts are in seconds. Zero leaves one to the plugin.
type Timeouts struct {
	Create float64 `json:"create,omitempty"`
	Update float64 `json:"update,omitempty"`
	Delete float64 `json:"delete,omitempty"`
}

// The fields of a record's Private.
const (
	optionsField = "options"
	// settingsField holds the provider's settings at the last apply, less its credentials.
	settingsField = "settings"
	// secretsField lists the outputs that the program calls secret.
	secretsField = "secretOutputs"
	// unreadField is set if the plugin could not find such an object just after it had made one.
	unreadField = "unread"
)

// Encode returns the options as a goal's Plugin.
func (o Options) Encode() value.Object {
	data, _ := json.Marshal(o)       // it holds nothing that could fail
	tree, _ := value.ParseJSON(data) // nor does that
	return tree.Fields()
}

// optionsIn reads what Encode wrote. With no plugin named, it is the one that is called like the token's package.
func optionsIn(encoded value.Object, token string) (o Options) {
	_ = json.Unmarshal(encoded.Value().JSON(), &o) // the plugin refuses whatever an edited record makes of it
	if o.Package.Name == "" {
		o.Package.Name = urn.PackageOf(token)
	}
	return o
}

func optionsOf(u urn.URN, object *provider.Object) Options {
	return optionsIn(object.Private[optionsField].Fields(), u.Type())
}

// PackageOf returns the plugin of a stored object.
func PackageOf(object provider.Object) Package { return optionsOf("", &object).Package }

// Record returns the object that stands for a resource of Pulumi's state.
func Record(pkg Package, r dialect.Resource) provider.Object {
	return withID(r.ID, provider.Object{
		Inputs: r.Inputs, Outputs: r.Outputs, Private: value.Object{optionsField: Options{Package: pkg}.Encode().Value()},
	})
}

// Resource is the way back.
func Resource(u urn.URN, object provider.Object) dialect.Resource {
	return dialect.Resource{URN: u, ID: idOf(&object), Inputs: object.Inputs, Outputs: object.Outputs}
}

// withID gives an object its id, sealed if that repeats a secret.
func withID(id string, object provider.Object) provider.Object {
	const shortest = 6 // a shorter secret could be part of any id
	repeats := func(node value.Value) bool {
		if !node.IsSecret() || node.Kind() != value.KindString {
			return false
		}
		return node.Text() == id || len(node.Text()) >= shortest && strings.Contains(id, node.Text())
	}
	object.ID = id
	if object.Inputs.Value().Contains(repeats) || object.Outputs.Value().Contains(repeats) {
		object.ID, object.Outputs = provider.SecretID, object.Outputs.Clone()
		object.Outputs["id"] = value.String(id).Secret()
	}
	return object
}

func idOf(object *provider.Object) string { return object.IDValue().Text() }
