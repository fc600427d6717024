package cluster

import (
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/conda"
)

func (u *user) kubectl() func(args ...string) {
	prefix, err := conda.Cached(u.Context(), "kubectl-1.34", "kubernetes-client=1.34")
	u.must(err)
	return func(args ...string) {
		u.Helper()
		u.tool(".", filepath.Join(prefix, "bin", "kubectl"), args...)
	}
}

func TestANamespaceThatKubectlFilled(t *testing.T) {
	ways := map[string][]string{"create": {"create"}, "client": {"apply"}, "server": {"apply", "--server-side"}}
	for namespace, verb := range ways {
		t.Run(namespace, func(t *testing.T) {
			u := newUser(t)
			kubectl := u.kubectl()
			kubectl("apply", "-f", "testdata/namespace/crd.yaml")
			kubectl("wait", "--for=condition=Established", "crd/tills.shop.example.com")
			kubectl("create", "namespace", namespace)
			kubectl(append(verb, "-n", namespace, "-f", "testdata/namespace/objects.yaml")...)
			kubectl("-n", namespace, "autoscale", "deployment", "web", "--max=5")
			kubectl("-n", namespace, "rollout", "restart", "deployment", "web")
			kubectl("-n", namespace, "scale", "statefulset", "db", "--replicas=7")
			kubectl("-n", namespace, "wait", "--for=create", "pvc/data-db-0")

			u.adopt(0, "namespace", namespace)
			code := u.files("*.go")
			u.has(code, "NewNamespace(", "NewTill(", "NewStatefulSet(", "NewIngress(", "NewCronJob(", "NewRoleBinding(")
			u.lacks(code, "last-applied", "restartedAt", "DnsPolicy", "DNSPolicy", "ClusterIPs", "NewPod(", "NewReplicaSet(", "NewEndpoint",
				"data-db-0", "kube-root-ca", "Replicas: purlin.Int(2)", `ClaimName: purlin.String`, `SecretName: purlin.String`,
				`ServiceAccountName: purlin.String`, `Namespace: purlin.String`)
			u.run(0, "unmanaged")

			web := "/apis/apps/v1/namespaces/" + namespace + "/deployments/web"
			u.edit(`"web:1"`, `Image: purlin.String("web:2"),`)
			u.edit("MinReadySeconds:", "")
			u.edit(`"dropped"`, "")
			u.edit("Replicas: purlin.Int(7)", "Replicas: purlin.Int(8),")
			u.run(0, "up", "--yes")
			u.run(0, "preview", "--expect-no-changes")
			u.live(web, "spec.template.spec.containers[0].image", `"web:2"`)
			u.live(web, "spec.minReadySeconds", "null")
			u.live(web, "spec.replicas", "2")
			u.live("/api/v1/namespaces/"+namespace+"/configmaps/web", "data", `{"color":"blue"}`)

			u.run(0, "destroy", "--yes")
			u.live("/api/v1/namespaces/"+namespace, "reason", `"NotFound"`)
		})
	}
}

func TestANamespaceWithAHelmRelease(t *testing.T) {
	u := newUser(t)
	helm, err := conda.Helm().Locate(t.Context(), conda.LocateOptions{})
	u.must(err)
	u.tool(".", helm, "install", "shop", "testdata/shop", "--namespace", "released", "--create-namespace")
	u.has(u.adopt(1, "namespace", "released"), "kube.NewChart")
	u.lacks(u.files("*.go"), "NewConfigMap", "NewSecret")
	u.has(u.run(2, "unmanaged"), "helm:Release::released/shop", "1 unmanaged")
}
