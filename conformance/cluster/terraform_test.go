package cluster

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/conda"
)

// applyWithTofu applies the files of testdata/config, and returns the path of the state.
func (u *user) applyWithTofu(prefix string, files ...string) string {
	dir := filepath.Join(u.home, "terraform")
	u.must(os.CopyFS(filepath.Join(dir, "shop"), os.DirFS("testdata/shop")))
	for _, name := range files {
		text, err := os.ReadFile(filepath.Join("testdata/config", name))
		u.must(err)
		u.write(filepath.Join(dir, name), string(text))
	}
	u.write(filepath.Join(dir, "terraform.tfvars"), `repository = "`+u.serveChart()+`"`)
	tofu := filepath.Join(prefix, "bin", "tofu")
	u.tool(dir, tofu, "init", "-plugin-dir", filepath.Join(prefix, "plugins"))
	u.tool(dir, tofu, "apply", "-auto-approve", "-input=false", "-no-color")
	return filepath.Join(dir, "terraform.tfstate")
}

// serveChart returns the URL of a repository that has the chart shop.
func (u *user) serveChart() string {
	helm, err := conda.Helm().Locate(u.Context(), conda.LocateOptions{})
	u.must(err)
	repo := u.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(repo)))
	u.Cleanup(server.Close)
	u.tool(".", helm, "package", "testdata/shop", "--destination", repo)
	u.tool(repo, helm, "repo", "index", ".", "--url", server.URL)
	return server.URL
}

func (u *user) providers(helm string) string {
	prefix, err := conda.Cached(u.Context(), "opentofu-helm-"+helm,
		"opentofu=1.11", "terraform-provider-kubernetes=3.1", "terraform-provider-helm="+helm)
	u.must(err)
	return prefix
}

func TestTerraformsKubernetesResources(t *testing.T) {
	u := newUser(t)
	const ns, theirs = "/api/v1/namespaces/typed", "/api/v1/namespaces/default/configmaps/theirs"
	kubectl := u.kubectl()
	kubectl("apply", "-f", "testdata/namespace/crd.yaml")
	kubectl("wait", "--for=condition=Established", "crd/tills.shop.example.com")
	kubectl("create", "configmap", "theirs", "--from-literal=kept=1")
	kubectl("create", "deployment", "theirs", "--image=app:1")
	u.adopt(0, "terraform", u.applyWithTofu(u.providers("3.1"), "kubernetes.tf"))
	u.has(u.files("*.go"), "NewDeployment(", "NewTill(", "NewConfigMapPatch(", "NewDeploymentPatch(", "NewHorizontalPodAutoscaler(")
	u.lacks(u.files("*.go"), "ClusterIP:", "TerminationMessagePath", "Namespace: purlin.String(\"typed\")")

	u.edit(`"web:1"`, `Image: purlin.String("web:2"),`)
	u.edit(`"dropped"`, "")
	u.edit(`"patched"`, `"patched": "new",`)
	u.run(0, "up", "--yes")
	u.live("/apis/apps/v1/namespaces/typed/deployments/web", "spec.template.spec.containers[0].image", `"web:2"`)
	u.live(ns+"/configmaps/web", "data.dropped", "null")
	u.live(theirs, "data", `{"kept":"1","patched":"new"}`)

	u.run(0, "destroy", "--yes")
	u.live(ns, "reason", `"NotFound"`)
	u.live(theirs, "data", `{"kept":"1"}`)
}

func TestTerraformsHelmReleases(t *testing.T) {
	for version, namespace := range map[string]string{"2.17": "helm2", "3.1": "helm3"} {
		t.Run(version, func(t *testing.T) {
			u := newUser(t)
			settings := "/api/v1/namespaces/" + namespace + "/configmaps/remote"
			said := u.adopt(0, "terraform", u.applyWithTofu(u.providers(version), namespace+".tf"))
			u.has(said, "owner=helm,name=remote")
			u.lacks(said, "creating")
			u.has(u.files("*.go"), "kube.NewChart(", `"1.2.3"`)
			u.run(0, "unmanaged", "--accept", "Namespace::helm2")

			u.edit(`"blue"`, `"color": "green",`)
			u.run(0, "up", "--yes")
			u.live(settings, "data.color", `"green"`)
			u.live(settings+"-hook", "data.revision", `"2"`)

			u.run(0, "destroy", "--yes")
			u.live(settings, "reason", `"NotFound"`)
		})
	}
}
