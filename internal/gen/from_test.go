package gen

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema/discovery"
)

const crd = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "ovens.example.com"},
"spec": {"group": "example.com", "scope": "Cluster", "names": {"kind": "Oven", "plural": "ovens"},
"versions": [{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object"}}}]}}`

func TestReadFromAFile(t *testing.T) {
	at := func(host string) string { return strings.Replace(topics, "pubsub.googleapis.com", host, 1) }
	for name, tc := range map[string]struct{ text, allow, module, problem string }{
		"Discovery":       {text: "\ufeff" + topics, module: "pubsub/v1"},
		"in UTF-16":       {text: "\xff\xfe" + strings.Join(strings.Split(topics, ""), "\x00") + "\x00", module: "pubsub/v1"},
		"a CRD in JSON":   {text: crd, module: "example.com/v1"},
		"a CRD in YAML":   {text: "# ovens\n---\n" + crd, module: "example.com/v1"},
		"allowed host":    {text: at("api.example.com"), allow: "api.example.com", module: "pubsub/v1"},
		"other host":      {text: at("api.example.com"), allow: "example.com", problem: "--allow-host"},
		"look-alike":      {text: at("notgoogleapis.com"), problem: "outside googleapis.com"},
		"as a prefix":     {text: at("a.googleapis.com.example.com"), problem: "outside googleapis.com"},
		"cut short":       {text: topics[:200], problem: "not a usable Discovery document"},
		"something other": {text: "just: words", problem: "neither a Discovery document nor"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "description")
			write(t, path, tc.text)
			apis, err := ReadFrom(t.Context(), packages, "", path, tc.allow)
			if tc.problem != "" {
				wantError(t, err, tc.problem)
				wantError(t, err, path)
			} else if err != nil || len(apis) != 1 || apis[0].Module() != tc.module {
				t.Errorf("got %v, %v", apis, err)
			}
		})
	}
}

func TestReadFromRefusesAnOversizedFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.json")
	write(t, path, "{")
	if err := os.Truncate(path, discovery.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	_, err := ReadFrom(t.Context(), packages, "", path, "")
	wantError(t, err, "256 MiB")
}

func TestReadFromAURL(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/crd", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, crd) })
	server := httptest.NewServer(routes)
	defer server.Close()

	added := must(Add(t.Context(), AddRequest{Packages: packages, Dir: t.TempDir(), Module: "example",
		From: must(ReadFrom(t.Context(), packages, "", server.URL+"/crd", ""))}))
	if got := strings.Join(added.Types, " "); got != "kubernetes:example.com/v1:Oven kubernetes:example.com/v1:OvenPatch" {
		t.Errorf("added %s", got)
	}
	_, err := ReadFrom(t.Context(), packages, "", server.URL+"/nothing?key=hunter2", "")
	if wantError(t, err, "404"); err != nil && strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error shows the key: %v", err)
	}
}
