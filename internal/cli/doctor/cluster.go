package doctor

import (
	"context"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/schema"
)

func (e *exam) checkCluster(ctx context.Context) Finding {
	uses := signs{schema.Kubernetes, []string{"/gen/kubernetes/", "/purlin/kube\n", "/pulumi-kubernetes/"}, []string{"NewKubernetesProvider(", ".NewProvider("}}
	return e.need(uses).check(func() Finding {
		if e.Sandbox {
			return e.findControlPlane(ctx)
		}
		client, err := bounded(ctx, func() (*kubeapi.Client, error) {
			if e.w == nil {
				return kubeapi.Connect(ctx, kubeapi.Config{Getenv: e.Getenv, ReadOnly: true})
			}
			return e.w.Cluster(ctx)
		})
		if err != nil {
			return broken(err, "check that the cluster is running, and that the kubeconfig's context and its credential plugin work")
		}
		return ok("%s answers; the default namespace is %s", client.Server, client.Namespace)
	})
}

// findControlPlane calls missing programs a note, since the sandbox installs them at first need.
func (e *exam) findControlPlane(ctx context.Context) Finding {
	found, err := controlplane.Locate(ctx, controlplane.LocateOptions{Getenv: e.Getenv, NoInstall: true})
	if err != nil {
		return note("etcd and kube-apiserver are not installed, so the sandbox's first run will try to fetch them",
			"have micromamba, mamba or conda on the PATH, or set KUBEBUILDER_ASSETS to a folder that holds them")
	}
	return ok("the sandbox will run %s", found.APIServer)
}
