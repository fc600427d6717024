package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/random"
	"github.com/purlin-iac/purlin/internal/provider/stackref"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func (w *Workspace) packages() map[string]engine.Package {
	return map[string]engine.Package{
		schema.Google: {
			New: lazily(w.google), ConfigPrefixes: schema.ConfigPrefixes(schema.Google), Credentials: googleCredentials,
			Placement: &engine.Placement{Keys: []string{"project", "region", "zone"}}, Ambient: w.googleAmbient,
			Endpoint: w.googleEndpoint,
		},
		schema.Kubernetes: {
			New: lazily(w.kubernetes), ConfigPrefixes: schema.ConfigPrefixes(schema.Kubernetes), Credentials: kubernetesCredentials,
			Placement: &engine.Placement{Keys: []string{"namespace"}, Selectors: []string{"kubeconfig", "context"}}, Ambient: w.kubernetesAmbient,
		},
		random.Package:   {New: random.New},
		stackref.Package: {New: stackref.New(w.outputsOf)},
	}
}

// lazily puts off making a factory until the stack turns out to use its package.
func lazily(build func() (provider.LegacyFactory, error)) provider.Factory {
	once := sync.OnceValues(build)
	return func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		factory, err := once()
		if err != nil {
			return nil, err
		}
		return provider.Adapt(factory)(ctx, config)
	}
}

func (w *Workspace) google() (provider.LegacyFactory, error) {
	schemas, err := w.Schemas()
	if err != nil {
		return nil, err
	}
	options := google.Options{Schemas: schemas, Getenv: w.options.Getenv, Log: w.log, Transport: w.connections.transport()}
	w.locateQuirks(&options)
	if standIns := w.standIns(); standIns != nil {
		if standIns.GoogleEndpoint == "" { // or else the environment's would count
			return nil, errors.New("the sandbox has no emulator\nnext: set Sandbox.GoogleEndpoint")
		}
		options.Sandbox, options.Endpoint = true, standIns.GoogleEndpoint
	}
	if w.sandbox != nil {
		options.Sandbox = true
		if options.Endpoint, err = w.sandbox.googleEndpoint(schemas); err != nil {
			return nil, err
		}
	}
	return lifecycle.New(options), nil
}

func (w *Workspace) kubernetes() (provider.LegacyFactory, error) {
	schemas, err := w.Schemas()
	if err != nil {
		return nil, err
	}
	options := kubernetes.Options{Schemas: schemas, Getenv: w.options.Getenv, Force: w.Force, Log: w.log, Connections: &w.connections.clusters}
	if w.sandbox != nil {
		options.Sandbox = w.sandbox.kubeconfig
	}
	if standIns := w.standIns(); standIns != nil {
		options.Sandbox = standIns.Kubeconfig
	}
	return kubernetes.New(options), nil
}

func (w *Workspace) inSandbox() bool { return w.sandbox != nil || w.standIns() != nil }

func (w *Workspace) googleAmbient(value.Object) provider.Defaults {
	ambient := provider.Defaults{}
	if w.inSandbox() {
		ambient["project"] = "sandbox"
	}
	maps.Copy(ambient, google.Ambient(w.options.Getenv))
	return ambient
}

func (w *Workspace) kubernetesAmbient(settings value.Object) provider.Defaults {
	if w.inSandbox() {
		return provider.Defaults{"namespace": "default"}
	}
	return kubernetes.Ambient(w.options.Getenv, settings)
}

// googleCredentials names the settings that grant access. A path does not.
func googleCredentials(settings value.Object) (names []string) {
	if !settings["accessToken"].IsNull() {
		names = append(names, "accessToken")
	}
	if strings.Contains(settings["credentials"].Text(), "{") {
		names = append(names, "credentials")
	}
	return names
}

// kubernetesCredentials names a kubeconfig whose own text grants access. One that
// points to files, or to a program that fetches tokens, does not.
func kubernetesCredentials(settings value.Object) []string {
	text := settings["kubeconfig"].Text()
	if !strings.ContainsAny(text, "\n{") {
		return nil
	}
	config, err := clientcmd.Load([]byte(text))
	if err != nil {
		return []string{"kubeconfig"}
	}
	for _, user := range config.AuthInfos {
		if user.Token != "" || user.Password != "" || len(user.ClientKeyData) > 0 || user.AuthProvider != nil || user.Exec != nil && len(user.Exec.Env) > 0 {
			return []string{"kubeconfig"}
		}
	}
	return nil
}

func (w *Workspace) isProviderSetting(key string) bool {
	for _, pkg := range w.packages() {
		if slices.ContainsFunc(pkg.ConfigPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			return true
		}
	}
	return false
}

// IsCredential reports whether a setting of a default provider grants access.
func IsCredential(key, text string) bool {
	prefix, name, _ := strings.Cut(key, ":")
	for _, pkg := range new(Workspace).packages() {
		if slices.Contains(pkg.ConfigPrefixes, prefix+":") && pkg.Credentials != nil && len(pkg.Credentials(value.Object{name: value.String(text)})) > 0 {
			return true
		}
	}
	return false
}
