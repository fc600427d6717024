package manifests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

const program = `package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		_, err := kube.NewManifests(ctx, "real", &kube.ManifestsArgs{Files: []string{%q}, Text: %q}, kube.SkipWait())
		return err
	})
}
`

const definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"

// published is a project's manifests, and what a user of it would add.
type published struct {
	folder, own string
	objects     int
	paths       []string // of some of the objects, on the API server
	types       map[string][]string
}

func projects() []published {
	return []published{{
		folder: "argo-events", objects: 13,
		own: `{apiVersion: v1, kind: Namespace, metadata: {name: argo-events}}
--- {apiVersion: argoproj.io/v1alpha1, kind: EventBus, metadata: {name: bus, namespace: argo-events}, ` +
			`spec: {jetstream: {version: latest}}}`,
		paths: []string{
			definitions + "sensors.argoproj.io", "/apis/argoproj.io/v1alpha1/namespaces/argo-events/eventbus/bus", "/api/v1/namespaces/argo-events",
			"/apis/apps/v1/namespaces/argo-events/deployments/controller-manager",
			"/apis/rbac.authorization.k8s.io/v1/clusterroles/argo-events-role",
		},
		types: map[string][]string{
			"install.yaml": {"argoproj.io/v1alpha1:EventBus", "argoproj.io/v1alpha1:EventSource", "argoproj.io/v1alpha1:Sensor"},
		},
	}, {
		folder: "gateway-api", objects: 6,
		own: `{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: edge}, spec: {controllerName: example.test/edge}}
--- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web}, ` +
			`spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}}`,
		paths: []string{
			definitions + "gateways.gateway.networking.k8s.io", "/apis/gateway.networking.k8s.io/v1/gatewayclasses/edge",
			"/apis/gateway.networking.k8s.io/v1/namespaces/default/httproutes/web",
		},
		types: map[string][]string{
			"gateway.networking.k8s.io_gatewayclasses.yaml":  {"gateway.networking.k8s.io/v1:GatewayClass"},
			"gateway.networking.k8s.io_gateways.yaml":        {"gateway.networking.k8s.io/v1:Gateway"},
			"gateway.networking.k8s.io_httproutes.yaml":      {"gateway.networking.k8s.io/v1:HTTPRoute"},
			"gateway.networking.k8s.io_referencegrants.yaml": {"gateway.networking.k8s.io/v1beta1:ReferenceGrant"},
		},
	}}
}

func TestPublishedManifests(t *testing.T) {
	root, err := filepath.Abs(cmp.Or(os.Getenv("PURLIN_MANIFESTS"), "../../../shared/manifests"))
	must(t, err)
	if _, err := os.Stat(root); err != nil && os.Getenv("PURLIN_MANIFESTS") == "" {
		t.Skipf("there is no %s: set PURLIN_MANIFESTS to a folder that holds argo-events and gateway-api", root)
	}
	purlin := filepath.Join(t.TempDir(), "purlin.exe")
	(&shell{t: t, dir: "../.."}).run("go", "build", "-o", purlin, "./cmd/purlin")
	for _, p := range projects() {
		t.Run(p.folder, func(t *testing.T) {
			s, folder := newProject(t, purlin), filepath.Join(root, p.folder)
			must(t, os.WriteFile(filepath.Join(s.dir, "main.go"), fmt.Appendf(nil, program, folder, p.own), 0o600))
			s.does(plan.Summary{Create: p.objects}, "preview")
			s.does(plan.Summary{Create: p.objects}, "up", "--yes")
			wantStatus(t, 200, p.paths)
			s.does(plan.Summary{Same: p.objects}, "preview", "--expect-no-changes")

			for file, types := range p.types {
				s.run(purlin, append([]string{"add", "--from", filepath.Join(folder, file)}, types...)...)
			}
			s.run("go", "vet", "./gen/...")
			// The objects now have schemas in the project, which must change nothing.
			s.does(plan.Summary{Same: p.objects}, "preview", "--expect-no-changes")

			s.does(plan.Summary{Delete: p.objects}, "destroy", "--yes")
			wantStatus(t, 404, p.paths)
		})
	}
}

func wantStatus(t *testing.T, want int, paths []string) {
	t.Helper()
	for _, path := range paths {
		if status, _ := cluster.Do(t, "GET", path, ""); status != want {
			t.Errorf("GET %s: %d, want %d", path, status, want)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs commands with none of this machine's settings for Purlin or Kubernetes.
type shell struct {
	t           *testing.T
	dir, purlin string
	env         []string
}

func newProject(t *testing.T, purlin string) *shell {
	home := t.TempDir()
	kubeconfig := filepath.Join(home, "kubeconfig")
	must(t, os.WriteFile(kubeconfig, cluster.Get(t).Kubeconfig(), 0o600))
	s := &shell{t, home, purlin, []string{"KUBECONFIG=" + kubeconfig, "PURLIN_KEY_FILE=" + filepath.Join(home, "key.txt"), "GOPROXY=off"}}
	s.run(purlin, "new", "real")
	s.dir = filepath.Join(home, "real")
	return s
}

func (s *shell) run(name string, args ...string) string {
	s.t.Helper()
	var problems strings.Builder
	command := exec.CommandContext(s.t.Context(), name, args...)
	command.Dir, command.Stderr = s.dir, &problems
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "PURLIN_") || strings.HasPrefix(entry, "KUBERNETES_")
	}), s.env...)
	out, err := command.Output()
	if err != nil {
		s.t.Fatalf("%s %s: %v\n%s%s", filepath.Base(name), strings.Join(args, " "), err, out[max(len(out)-4000, 0):], &problems)
	}
	return string(out)
}

// does runs purlin, and checks its summary.
func (s *shell) does(want plan.Summary, args ...string) {
	s.t.Helper()
	lines := strings.Split(strings.TrimSpace(s.run(s.purlin, append(args, "--json")...)), "\n")
	var got plan.Summary
	if must(s.t, json.Unmarshal([]byte(lines[len(lines)-1]), &got)); got != want {
		s.t.Fatalf("purlin %s: %+v, want %+v", strings.Join(args, " "), got, want)
	}
}
