package kubeapi

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
)

func TestALentIdentityStandsInForThePlugin(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"metadata":{"uid":%q}}`, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	kubeconfig := fmt.Sprintf(`
current-context: c
contexts: [{name: c, context: {cluster: c, user: c}}]
clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: c, user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: no-such-plugin, installHint: get it}}}]
`, server.URL)
	run := provider.NewRun(1)
	provider.Lend(run, kubeconfig, func(context.Context) (string, error) { return "Bearer lent", nil })

	client, err := Connect(t.Context(), Config{Kubeconfig: kubeconfig, Run: run})
	if err != nil || client.UID != "Bearer lent" {
		t.Errorf("got %+v, %v", client, err)
	}
	_, err = Connect(t.Context(), Config{Kubeconfig: kubeconfig + "# another\n", Run: run})
	if err == nil || !strings.Contains(err.Error(), "no-such-plugin") || !strings.Contains(err.Error(), "get it") {
		t.Errorf("got %v, want the missing plugin and its hint", err)
	}
}
