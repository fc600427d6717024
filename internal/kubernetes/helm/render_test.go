package helm

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

// newHelm gives helm a home and a cache of its own.
func newHelm(t *testing.T) *Helm {
	t.Helper()
	env := map[string]string{"PATH": os.Getenv("PATH"), "HOME": t.TempDir(), "PURLIN_PASSPHRASE": "open-sesame"}
	h, err := Locate(t.Context(), LocateOptions{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	h.Archives = t.TempDir()
	return h
}

func writeFiles(t *testing.T, content map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func chartYAML(name, version string) string {
	return fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
}

func render(t *testing.T, h *Helm, content map[string]string, request Request) (*Rendered, error) {
	t.Helper()
	chart, err := h.Load(t.Context(), writeFiles(t, content), Source{Chart: "."})
	if err != nil {
		t.Fatal(err)
	}
	request.Release, request.Namespace = "web", "default"
	request.Cluster, err = kubeapi.Connect(t.Context(), kubeapi.Config{Kubeconfig: string(cluster.Get(t).Kubeconfig()), ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	return h.Render(t.Context(), chart, request)
}

func names(objects []manifest.Object) (all []string) {
	for _, object := range objects {
		all = append(all, object.Fields["metadata"].Get("name").Text())
	}
	return all
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want an error with %q", err, part)
	}
}

func definition(plural, kind string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %s.example.com},
  spec: {group: example.com, scope: Namespaced, names: {plural: %[1]s, kind: %s}, versions: [{name: v1, served: true}]}}`, plural, kind)
}

func TestRenderSeesTheCluster(t *testing.T) {
	cluster.Do(t, http.MethodPost, "/api/v1/namespaces/default/secrets", `{"metadata":{"name":"old"},"stringData":{"key":"hunter2"}}`)
	_, version := cluster.Do(t, http.MethodGet, "/version", "")
	values := writeFiles(t, map[string]string{"a.yaml": "\ufeffm: {a: 1, b: 1, c: 1}\r\nflag: yes\r\n", "b.yaml": "---\nm: {b: 2, c: 2}\n"})
	got, err := render(t, newHelm(t), map[string]string{
		"Chart.yaml": chartYAML("app", "1.0.0") + "kubeVersion: '>=1.30.0-0'\n" +
			"dependencies: [{name: extra, version: 1.0.0, condition: extra.use}]",
		"values.yaml": "extra: {use: false}\ngone: here",
		".helmignore": "*.bak\n", "templates/a.bak": "{{ fail `ignored` }}", "templates/NOTES.txt": "hello",
		"crds/a.yaml":             definition("widgets", "Widget"),
		"charts/extra/Chart.yaml": chartYAML("extra", "1.0.0"), "charts/extra/crds/a.yaml": definition("gadgets", "Gadget"),
		"templates/b.yaml": "{apiVersion: unserved.example.com/v1, kind: Thing, metadata: {name: thing}}\n---\n{{- `` -}}\n" +
			"apiVersion: v1\nkind: Secret\nmetadata: {name: hook, annotations: {helm.sh/hook: pre-install}}",
		"templates/a.yaml": `{{ $has := .Capabilities.APIVersions }}
apiVersion: v1
kind: ConfigMap
metadata: {name: facts}
data:
  release: {{ .Release.Name }} {{ .Release.Namespace }} {{ .Release.IsUpgrade }} {{ .Release.Revision }}
  version: {{ .Capabilities.KubeVersion.Version }}
  served: {{ $has.Has "apps/v1/Deployment" }} {{ $has.Has "policy/v1beta1" }}
  coming: {{ $has.Has "example.com/v1/Widget" }} {{ $has.Has "example.com/v1/Gadget" }} {{ lookup "example.com/v1" "Widget" "" "" | len }}
  lookup: {{ (lookup "v1" "Secret" "default" "old").data.key | b64dec }} {{ lookup "v1" "Secret" "default" "none" | len }}
  values: {{ omit .Values "extra" | toJson | quote }}`,
	}, Request{
		Upgrade: true, Revision: 3, ValuesFiles: []string{filepath.Join(values, "a.yaml"), filepath.Join(values, "b.yaml")},
		Values: map[string]any{"m": map[string]any{"c": "no"}, "gone": nil},
	})
	if err != nil {
		t.Fatal(err)
	}
	if all := fmt.Sprint(names(got.CRDs), names(got.Manifests), names(got.Hooks)); all != "[widgets.example.com] [facts thing] [hook]" {
		t.Fatalf("got %s", all)
	}
	for key, want := range map[string]string{
		"release": "web default true 3", "version": version.Get("gitVersion").Text(), "served": "true false", "coming": "true false 0",
		"lookup": "hunter2 0", "values": `{"flag":true,"m":{"a":1,"b":2,"c":"no"}}`,
	} {
		if text := got.Manifests[0].Fields["data"].Get(key).Text(); text != want {
			t.Errorf("%s: got %s, want %s", key, text, want)
		}
	}
	if !slices.Equal(got.LookedUp, []string{"hunter2"}) {
		t.Errorf("looked up %q", got.LookedUp)
	}
}

func TestErrorsQuoteNoSecret(t *testing.T) {
	h := newHelm(t)
	for template, want := range map[string]string{
		`{{ fail (printf "bad %s %q %s" .Values.p .Values.p (b64enc .Values.p)) }}`: `bad [secret] "[secret]" [secret]`,
		"a: b\n  {{ .Values.p }}: c": "app/templates/a.yaml:2: as rendered",
	} {
		_, err := render(t, h, map[string]string{"Chart.yaml": chartYAML("app", "1.0.0"), "templates/a.yaml": template},
			Request{Values: map[string]any{"p": `hunter"2`}, Secrets: []string{`hunter"2`}})
		wantError(t, err, want)
		if text := err.Error(); strings.Contains(text, "hunter") || strings.Contains(text, "DEBUG") {
			t.Errorf("got %s", text)
		}
	}
}

func TestHelmGetsNoSecretButOnItsInput(t *testing.T) {
	t.Setenv("PURLIN_PASSPHRASE", "open-sesame")
	h, seen := newHelm(t), filepath.Join(t.TempDir(), "seen")
	script := fmt.Sprintf("#!/bin/sh\n%q \"$@\"\nstatus=$?\n{ env; echo \"$@\"; find . -type f -exec cat {} +; } >%q\nexit $status",
		h.Path, seen)
	h.Path = filepath.Join(writeFiles(t, map[string]string{"helm": script}), "helm")
	got, err := render(t, h, map[string]string{
		"Chart.yaml": chartYAML("app", "1.0.0"), ".purlin/key": "open-sesame",
		"templates/a.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Values.p }} }}",
	}, Request{Values: map[string]any{"p": "hunter2"}})
	if err != nil || !slices.Equal(names(got.Manifests), []string{"hunter2"}) {
		t.Fatalf("got %v, %v", got, err)
	}
	text, err := os.ReadFile(seen)
	if err != nil || !strings.Contains(string(text), "--values=-") {
		t.Fatalf("the script saw nothing: %v", err)
	}
	for _, secret := range []string{"hunter2", "open-sesame", "KUBECONFIG", "client-key"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("helm's arguments, environment or files hold %s", secret)
		}
	}
}
