// Package kubeentry is Kubernetes' entry in the registry: all that the rest of Purlin knows of Kubernetes.
package kubeentry

import (
	"context"
	"os"
	"strings"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/authored"
	"github.com/purlin-iac/purlin/internal/kubernetes/chart"
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/survey"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// New returns the entry.
func New() *registry.Entry {
	return &registry.Entry{
		Name:  schema.Kubernetes,
		New:   newFactory,
		Types: types(),
		Settings: registry.Settings{
			Title:       "Kubernetes",
			Prefixes:    []string{schema.Kubernetes + ":"},
			Names:       []string{"kubeconfig", "context", "cluster", "namespace"},
			Takes:       kubernetes.HasSetting,
			Credentials: credentialsAmong,
			Defaults:    []string{"namespace"},
			Selectors:   []string{"kubeconfig", "context"},
			Ambient:     ambient,
			NearMisses: registry.NearMisses{
				Packages: []string{"kubernetes", "k8s", "kube", "kubectl", "kubeconfig"},
				Settings: map[string]string{"ns": "namespace", "config": "kubeconfig", "configpath": "kubeconfig", "configcontext": "context"},
			},
		},
		Transfer: registry.Transfer{Apart: onDifferentClusters, CopyPins: copyChartPins},
		Explain: registry.Explain{
			Facts:     facts,
			WellKnown: func(string) bool { return true },
			// Kubernetes seldom calls a spec required, even where it requires what is in it.
			ExampleFields: []string{"spec"},
		},
		Doctor:     doctor(),
		Survey:     &registry.Survey{Setting: "namespace", ScopeOf: survey.ScopeOf, Aliases: survey.Aliases, Run: runSurvey},
		References: authored.References,
		Sandbox:    registry.Sandbox{Start: startCluster},
	}
}

func newFactory(env registry.Env) (provider.Factory, error) {
	options := kubernetes.Options{Schemas: env.Schemas, Getenv: env.Getenv, Force: env.Force, Log: env.Log, Connections: connections(env)}
	if env.InSandbox() {
		options.Sandbox = func(ctx context.Context) ([]byte, error) {
			kubeconfig, err := env.StandIn(ctx)
			return []byte(kubeconfig), err
		}
	}
	return chart.Serve(kubernetes.New(options), helmOptions(env)), nil
}

func runSurvey(ctx context.Context, opened provider.Provider, req registry.SurveyRequest) (registry.Surveyed, error) {
	client, err := opened.(*chart.Provider).Access().Cluster().Client(ctx) // newFactory makes no other
	if err != nil {
		return registry.Surveyed{}, err
	}
	return survey.Namespace(ctx, client, req)
}

func helmOptions(env registry.Env) helm.LocateOptions {
	getenv := func(name string) string {
		if name == "PATH" || env.Getenv == nil { // an embedder's Getenv is about clouds
			return os.Getenv(name)
		}
		return env.Getenv(name)
	}
	return helm.LocateOptions{Getenv: getenv, Progress: env.Notice}
}

// connections returns a set that is closed with the stack.
func connections(env registry.Env) *kubeapi.Connections {
	open := new(kubeapi.Connections)
	env.OnClose(func() error {
		open.Close()
		return nil
	})
	return open
}

// connect reaches, for reading only, the cluster of a provider with these settings.
func connect(ctx context.Context, env registry.Env, settings value.Object) (*kubeapi.Client, error) {
	config := kubeapi.Config{Getenv: env.Getenv, ReadOnly: true, Log: env.Log, Connections: connections(env)}
	if !env.InSandbox() {
		config.Kubeconfig, config.Context, config.Cluster = settings["kubeconfig"].Text(), settings["context"].Text(), settings["cluster"].Text()
		return kubeapi.Connect(ctx, config)
	}
	kubeconfig, err := env.StandIn(ctx)
	if err != nil {
		return nil, err
	}
	config.Kubeconfig = kubeconfig
	return kubeapi.Connect(ctx, config)
}

func ambient(env registry.Env, settings value.Object) provider.Defaults {
	if env.InSandbox() {
		return provider.Defaults{"namespace": "default"}
	}
	return kubernetes.Ambient(env.Getenv, settings)
}

// credentialsAmong names a kubeconfig whose own text grants access. One that
// points to files, or to a program that fetches tokens, does not.
func credentialsAmong(settings value.Object) []string {
	text := settings["kubeconfig"].Text()
	if !strings.ContainsAny(text, "\n{") {
		return nil
	}
	config, err := clientcmd.Load([]byte(text))
	if err != nil {
		return []string{"kubeconfig"}
	}
	for _, user := range config.AuthInfos {
		hasSecret := user.Token != "" || user.Password != "" || len(user.ClientKeyData) > 0
		configuresPlugin := user.AuthProvider != nil || user.Exec != nil && len(user.Exec.Env) > 0
		if hasSecret || configuresPlugin {
			return []string{"kubeconfig"}
		}
	}
	return nil
}

func facts(schemas schema.Source, _ registry.Project, token schema.Token) (registry.Facts, error) {
	api, resource, err := schemas.Resource(token.String())
	if err != nil {
		return registry.Facts{}, err
	}
	return registry.Facts{
		API:       api,
		Effects:   kubernetes.Effects(api, resource.Kube),
		HoldsData: kubernetes.HoldsData(api, resource),
		Proof: registry.Proof{
			Level:   "runs on a real API server",
			Meaning: "Built-in kinds are tested on a real kube-apiserver, with no kubelet.",
		},
	}, nil
}
