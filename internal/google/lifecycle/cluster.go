package lifecycle

import (
	"context"
	"net"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const kubeconfigOutput = "kubeconfig"

// cluster adds a kubeconfig to the outputs of a GKE cluster.
type cluster struct {
	Lifecycle
	host rest.Host
}

// kubeconfig names the program that fetches tokens, and so holds no credential.
func kubeconfig(object *provider.Object) value.Value {
	live := object.Outputs
	host, authority := live["endpoint"].Text(), live.Get("masterAuth", "clusterCaCertificate").Text()
	if dns := live.Get("controlPlaneEndpointsConfig", "dnsEndpointConfig", "endpoint").Text(); dns != "" && (host == "" || host == dns) {
		host, authority = dns, "" // its certificate is publicly trusted
	}
	if host == "" {
		return value.Value{}
	}
	if net.ParseIP(host) != nil && strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	name := value.String("gke_" + object.Inputs["project"].Text() + "_" + live["location"].Text() + "_" + live["name"].Text())
	entry := func(kind string, content value.Object) value.Value {
		return value.List(value.Object{"name": name, kind: content.Value()}.Value())
	}
	server := value.Object{"server": value.String("https://" + host)}
	if authority != "" {
		server["certificate-authority-data"] = value.String(authority)
	}
	plugin := value.Object{
		"apiVersion": value.String("client.authentication.k8s.io/v1beta1"), "command": value.String("gke-gcloud-auth-plugin"),
		// Without this, it acts as whoever gcloud is signed in as.
		"args": value.List(value.String("--use_application_default_credentials")),

		"provideClusterInfo": value.Bool(true), "installHint": value.String("Install it with: gcloud components install gke-gcloud-auth-plugin"),
	}
	text, _ := yaml.JSONToYAML(value.Object{ // JSON is always YAML
		"apiVersion": value.String("v1"), "kind": value.String("Config"), "current-context": name,
		"clusters": entry("cluster", server),
		"contexts": entry("context", value.Object{"cluster": name, "user": name}),
		"users":    entry("user", value.Object{"exec": plugin.Value()}),
	}.Value().JSON())
	return value.String(string(text))
}

// withKubeconfig also lends our identity to whatever reaches the cluster by it in this run.
func (p cluster) withKubeconfig(object *provider.Object, err error) (*provider.Object, error) {
	if object != nil && object.Outputs != nil {
		object.Outputs = object.Outputs.With(value.Keys(kubeconfigOutput), kubeconfig(object))
		rest.LendIdentity(p.host, object.Outputs[kubeconfigOutput].Text())
	}
	return object, err
}

// Predict keeps the kubeconfig known in an update, so that what runs on the cluster can be planned.
func (p cluster) Predict(ctx context.Context, req provider.PlanRequest, changes []provider.Change) (provider.Plan, error) {
	preview, err := p.Lifecycle.Predict(ctx, req, changes)
	if req.Old == nil || err != nil {
		return preview, err
	}
	known := kubeconfig(req.Old)
	for _, change := range changes {
		if top := change.Path.Top(); top == "controlPlaneEndpointsConfig" || top == "privateClusterConfig" {
			known = value.Value{} // the endpoint may move
		}
	}
	preview.Outputs = preview.Outputs.With(value.Keys(kubeconfigOutput), known)
	return preview, nil
}

func (p cluster) Read(ctx context.Context, stored provider.Stored) (*provider.Object, error) {
	return p.withKubeconfig(p.Lifecycle.Read(ctx, stored))
}

func (p cluster) Lookup(ctx context.Context, req provider.LookupRequest) (*provider.Object, error) {
	return p.withKubeconfig(p.Lifecycle.Lookup(ctx, req))
}

func (p cluster) Recover(ctx context.Context, m provider.Mutation) (*provider.Object, error) {
	return p.withKubeconfig(p.Lifecycle.Recover(ctx, m))
}

func (p cluster) Create(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := p.Lifecycle.Create(ctx, m)
	_, err = p.withKubeconfig(&object, err)
	return object, err
}

func (p cluster) Update(ctx context.Context, m provider.Mutation) (provider.Object, error) {
	object, err := p.Lifecycle.Update(ctx, m)
	_, err = p.withKubeconfig(&object, err)
	return object, err
}

// lendForStored is for the Kubernetes objects in state, which are read while their cluster still is.
func (p cluster) lendForStored(object provider.Object) {
	rest.LendIdentity(p.host, object.Outputs[kubeconfigOutput].Text())
	rest.LendIdentity(p.host, kubeconfig(&object).Text()) // an earlier release wrote another text
}
