package kubeentry

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

func doctor() *registry.Doctor {
	return &registry.Doctor{
		Check:        "cluster",
		Imports:      []string{"/purlin/kube\n", "/pulumi-kubernetes/"},
		Constructors: []string{"NewKubernetesProvider(", ".NewProvider("},
		Run:          checkCluster,
		Advice: func(registry.Env) string {
			return "check that the cluster is running, and that the kubeconfig's context and its credential plugin work"
		},
	}
}

func checkCluster(ctx context.Context, env registry.Env, settings value.Object) (registry.Health, error) {
	if env.InSandbox() {
		return findControlPlane(ctx, env), nil
	}
	client, err := connect(ctx, env, settings)
	if err != nil {
		return registry.Health{}, err
	}
	return registry.Health{Message: fmt.Sprintf("%s answers; the default namespace is %s", client.Server, client.Namespace)}, nil
}

// findControlPlane calls missing programs a note, since the sandbox installs them at first need.
func findControlPlane(ctx context.Context, env registry.Env) registry.Health {
	found, err := controlplane.Locate(ctx, controlplane.LocateOptions{Getenv: env.Getenv, NoInstall: true})
	if err != nil {
		return registry.Health{
			Message: "etcd and kube-apiserver are not installed, so the sandbox's first run will try to fetch them",
			Next:    "have micromamba, mamba or conda on the PATH, or set KUBEBUILDER_ASSETS to a folder that holds them",
		}
	}
	return registry.Health{Message: "the sandbox will run " + found.APIServer}
}
