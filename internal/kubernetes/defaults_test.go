package kubernetes_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAmbient(t *testing.T) {
	const text = "current-context: a\nclusters: [{name: c, cluster: {server: 'https://127.0.0.1:9'}}]\n" +
		"contexts: [{name: a, context: {cluster: c, namespace: team}}, {name: b, context: {cluster: c}}]"
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	getenv := func(name string) string { return map[string]string{"KUBECONFIG": file}[name] }
	for name, tc := range map[string]struct {
		settings value.Object
		want     provider.Defaults
	}{
		"the current context": {nil, provider.Defaults{"namespace": "team"}},
		"one with none":       {value.Object{"context": value.String("b")}, provider.Defaults{"namespace": "default"}},
		"text":                {value.Object{"kubeconfig": value.String(text)}, provider.Defaults{"namespace": "team"}},
		"no such context":     {value.Object{"context": value.String("z")}, nil},
		"no such file":        {value.Object{"kubeconfig": value.String(file + "-none")}, nil},
		"unknown":             {value.Object{"context": value.Unknown()}, nil},
	} {
		if got := kubernetes.Ambient(getenv, tc.settings); !maps.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", name, got, tc.want)
		}
	}
}

func TestAnObjectStaysInItsNamespace(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`metadata: {name: c}`)
	delete(w.settings, "namespace") // the context's is default
	w.configure(kubernetes.Options{})
	for _, old := range []*provider.Object{r.state, nil} { // the second check is a replacement's
		checked, err := r.check(`metadata: {name: c}`, old)
		w.must(err)
		if checked.ID != r.state.ID || checked.Defaults["namespace"] != w.namespace {
			t.Errorf("it goes to %s, with the defaults %v", checked.ID, checked.Defaults)
		}
	}
	checked, err := r.check(`metadata: {name: c, namespace: NS}`, r.state)
	w.must(err)
	if checked.Defaults != nil {
		t.Errorf("a namespace that the program names gave the defaults %v", checked.Defaults)
	}
	w.settings["namespace"] = value.String("other")
	w.configure(kubernetes.Options{})
	r.wantPlan(`metadata: {name: c}`, "metadata.namespace!")
}
