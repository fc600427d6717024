// Package googleentry is Google's entry in the registry: all that the rest of Purlin knows of Google.
package googleentry

import (
	"context"
	"maps"
	"strings"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/googletypes"
	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/survey"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// New returns the entry. Find, if set, stands in for the search for the machine's credentials.
func New(find credentials.Finder) *registry.Entry {
	return &registry.Entry{
		Name:  schema.Google,
		New:   func(env registry.Env) (provider.Factory, error) { return newFactory(env, find) },
		Types: googletypes.Types(),
		Settings: registry.Settings{
			Title:        "Google",
			Prefixes:     []string{schema.Google + ":", "google:"},
			Names:        google.SettingNames(),
			Credentials:  credentialsAmong,
			Defaults:     []string{"project", "region", "zone"},
			Ambient:      ambient,
			PulumiPrefix: "gcp:",
			Endpoint:     endpoint,
			NearMisses: registry.NearMisses{
				Packages:  []string{"google", "googlenative", "gcp", "gpc", "cgp", "gcpnative", "gcloud", "googlecloud", "googlebeta", "gce"},
				Settings:  map[string]string{"location": "region", "impersonate": "impersonateServiceAccount", "billingproject": "quotaProject"},
				Variables: []string{"GOOGLE_CLOUD_", "GOOGLE_"},
			},
		},
		Explain: registry.Explain{Facts: facts, WellKnown: quirks.Written},
		Doctor:  doctor(find),
		Sandbox: registry.Sandbox{Start: startEmulator},
		Survey: &registry.Survey{
			Setting: "project", ScopeOf: survey.ProjectOf, Aliases: survey.Inline, EntryOf: survey.EntryOf, Run: survey.Run,
		},
	}
}

// Options returns the provider's options for an open stack, but for a sandbox's endpoint.
func Options(env registry.Env) google.Options {
	options := google.Options{Schemas: env.Schemas, Getenv: env.Getenv, Log: env.Log, Transport: env.Transport, Sandbox: env.InSandbox()}
	rules := googletypes.Rules(env.Project)
	options.QuirksDir, options.QuirksFS, options.SharedQuirks = rules.Dir, rules.FS, rules.Shared
	options.Dir = env.Project.Dir
	return options
}

func newFactory(env registry.Env, find credentials.Finder) (provider.Factory, error) {
	options := Options(env)
	options.FindCredentials = find
	if env.InSandbox() {
		address, err := env.StandIn(context.Background()) // the emulator starts at once
		if err != nil {
			return nil, err
		}
		options.Endpoint = address
	}
	return google.New(options), nil
}

func ambient(env registry.Env, _ value.Object) provider.Defaults {
	defaults := provider.Defaults{}
	if env.InSandbox() {
		defaults["project"] = "sandbox"
	}
	maps.Copy(defaults, google.Ambient(env.Getenv))
	return defaults
}

// credentialsAmong names the settings that grant access. A path does not.
func credentialsAmong(settings value.Object) (names []string) {
	if !settings["accessToken"].IsNull() {
		names = append(names, "accessToken")
	}
	if strings.Contains(settings["credentials"].Text(), "{") {
		names = append(names, "credentials")
	}
	return names
}

func facts(schemas schema.Source, project registry.Project, token schema.Token) (registry.Facts, error) {
	rules := googletypes.Rules(project)
	schemas = rules.Source(schemas)
	api, resource, err := schemas.Resource(token.String())
	if err != nil {
		return registry.Facts{}, err
	}
	effects, err := lifecycle.Effects(schemas, rules, token.String())
	if err != nil {
		return registry.Facts{}, err
	}
	holdsData, err := lifecycle.HoldsData(api, resource, rules)
	if err != nil {
		return registry.Facts{}, err
	}
	ruled, err := rules.Facts(api.Name, api.Version, resource.Name)
	return registry.Facts{API: api, Effects: effects, HoldsData: holdsData, Proof: proofOf(token), Evidence: evidence(ruled).of}, err
}
