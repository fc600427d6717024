package registry

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// Settings describes those of a package's providers. Any field may be unset.
type Settings struct {
	// Title is what a sentence calls the provider: Google.
	Title string
	// Prefixes start the config keys of the default provider. The last outranks the others, and is the one that advice uses.
	Prefixes []string
	// Names are the settings that advice offers.
	Names []string
	// Takes reports whether the provider accepts a setting that is not among Names.
	Takes func(name string) bool
	// Check, if set, takes the place of Names and Takes. It fails if the provider would refuse the setting, which may be sealed.
	Check func(key string, setting value.Value) error
	// IsSecret, if set, reports whether a setting must be stored sealed.
	IsSecret func(name string, setting value.Value) bool
	// Credentials names those of the given settings that grant access, and so must not be stored.
	Credentials func(settings value.Object) []string

	// Defaults are the settings that say where a resource goes. A stack records them.
	Defaults []string
	// Selectors point a provider at another part of the environment, as a kubeconfig's context does.
	Selectors []string
	// Locators say which server or account a provider reaches, where it cannot ask. They include the Defaults.
	// An object that is missing after one of them has changed is not taken to have vanished.
	Locators []string
	// Ambient returns what the environment offers for Defaults. It is required with them.
	Ambient func(env Env, settings value.Object) provider.Defaults
	// PulumiPrefix starts the keys of another Pulumi provider whose Defaults a Pulumi project lends to this one.
	PulumiPrefix string
	// Endpoint ties a stack to the server that its calls go to. It may return nil.
	Endpoint func(Env) *Endpoint

	NearMisses NearMisses
}

// NearMisses are the wrong keys that people write for a provider's settings. A stack that has one is refused.
type NearMisses struct {
	// Packages are what people call the package, in lower case and without punctuation: gcp, k8s.
	Packages []string
	// Settings gives the real name for a word that people use in its place: namespace for ns.
	Settings map[string]string
	// Variables start the provider's environment variables, longest first, which people also write as keys.
	Variables []string
}

// Endpoint is the server that a run calls.
type Endpoint struct {
	// Name is what the stack records. It is empty for a stand-in, which is never recorded.
	Name string
	// Check returns nil if the run may manage objects that are on the recorded server.
	Check func(recorded string) *diag.Error
	// Advice says what to do if a stack that has recorded no server does not find its objects on this one.
	Advice string
}

// Prefix returns the one that advice uses.
func (s Settings) Prefix() string { return s.Prefixes[len(s.Prefixes)-1] }

// Name returns the setting that a config key names, if the key is the default provider's.
func (s Settings) Name(key string) (string, bool) {
	for _, prefix := range s.Prefixes {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			return name, true
		}
	}
	return "", false
}

// Has reports whether the provider takes a setting.
func (s Settings) Has(name string) bool {
	return slices.Contains(s.Names, name) || s.Takes != nil && s.Takes(name)
}

// Owner returns the package whose default provider a config key is for, and the setting's name. The entry is nil for any other key.
func (r Registry) Owner(key string) (*Entry, string) {
	candidates := r.Listed
	if strings.Contains(key, ":") {
		if entry := r.Find(urn.PackageOf(key)); entry != nil && len(entry.Settings.Prefixes) > 0 {
			candidates = []*Entry{entry}
		}
	}
	for _, entry := range candidates {
		if name, isOwn := entry.Settings.Name(key); isOwn {
			return entry, name
		}
	}
	return nil, ""
}

// IsCredential reports whether a setting of a default provider grants access.
func (r Registry) IsCredential(key, text string) bool {
	entry, name := r.Owner(key)
	if entry != nil && entry.Settings.IsSecret != nil {
		return entry.Settings.IsSecret(name, value.String(text))
	}
	if entry == nil || entry.Settings.Credentials == nil {
		return false
	}
	return len(entry.Settings.Credentials(value.Object{name: value.String(text)})) > 0
}
