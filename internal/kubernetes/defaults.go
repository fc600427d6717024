package kubernetes

import (
	"sync"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const namespaceSetting = "namespace"

// Ambient returns the defaults that the environment gives a provider with these settings, without
// a call to the cluster. It is nil if the kubeconfig is unknown or cannot be read.
func Ambient(getenv func(string) string, settings value.Object) provider.Defaults {
	if clusterUnknown(settings) {
		return nil
	}
	namespace, err := kubeapi.Namespace(kubeapi.Config{
		Kubeconfig: settings["kubeconfig"].Text(), Context: settings["context"].Text(), Cluster: settings["cluster"].Text(), Getenv: getenv,
	})
	if err != nil {
		return nil
	}
	return provider.Defaults{namespaceSetting: namespace}
}

func clusterUnknown(settings value.Object) bool {
	return settings["kubeconfig"].IsUnknown() || settings["context"].IsUnknown() || settings["cluster"].IsUnknown()
}

// homes remembers where existing objects were kept, so that their replacements go there too.
type homes struct {
	mu    sync.Mutex
	byURN map[urn.URN]string
}

// of returns the namespace of a resource's existing object, if it has one.
func (h *homes) of(resource urn.URN, old *provider.Object) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if old == nil {
		return h.byURN[resource]
	}
	if h.byURN == nil {
		h.byURN = map[urn.URN]string{}
	}
	h.byURN[resource] = old.Inputs.Get("metadata", "namespace").Text()
	return h.byURN[resource]
}

// defaultNamespace returns where an object goes if neither it nor the settings name a namespace.
// One that exists stays where it is, since anyone may have switched the kubeconfig's context.
func (p *Provider) defaultNamespace(resource urn.URN, old *provider.Object, client *kubeapi.Client) (value.Value, provider.Defaults) {
	if client == nil {
		if old == nil {
			return value.Unknown(), nil
		}
		return old.Inputs.Get("metadata", "namespace"), nil
	}
	if p.opts.Sandbox != nil { // its context never changes
		return value.String(client.Namespace), nil
	}
	if home := p.homes.of(resource, old); home != "" {
		return value.String(home), provider.Defaults{namespaceSetting: home}
	}
	return value.String(client.Namespace), nil
}
