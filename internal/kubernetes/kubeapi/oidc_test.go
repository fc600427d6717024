package kubeapi

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func idToken(subject string, expiry int64) string {
	return "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"sub": %q, "exp": %d}`, subject, expiry)) + ".x"
}

func TestOIDCKubeconfigs(t *testing.T) {
	const farOff = 1 << 34
	issuer := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		rw.Header().Set("Content-Type", "application/json")
		switch refresh := r.FormValue("refresh_token"); {
		case r.URL.Path != "/token":
			fmt.Fprintf(rw, `{"token_endpoint": "http://%s/token"}`, r.Host)
		case refresh == "revoked":
			http.Error(rw, `{"error": "invalid_grant"}`, http.StatusBadRequest)
		default:
			fmt.Fprintf(rw, `{"access_token": "a", "id_token": %q, "refresh_token": "rotated"}`, idToken(refresh, farOff))
		}
	}))
	defer issuer.Close()
	server := httptest.NewTLSServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(rw, `{"metadata": {"uid": %q}}`, r.Header.Get("Authorization"))
	}))
	defer server.Close()
	kubeconfig := func(token, refresh string) string {
		return fmt.Sprintf(`current-context: c
clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]
contexts: [{name: c, context: {cluster: c, user: u}}]
users: [{name: u, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %q, client-id: c, id-token: %q, refresh-token: %q}}}}]`,
			server.URL, issuer.URL, token, refresh)
	}
	file := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(file, []byte(kubeconfig(idToken("old", 1), "carol")), 0o600); err != nil {
		t.Fatal(err)
	}
	connect := func(kubeconfig string) (*Client, error) {
		return Connect(t.Context(), Config{Kubeconfig: kubeconfig, Getenv: func(string) string { return "" }})
	}
	for user, given := range map[string]string{
		"alice": kubeconfig(idToken("alice", farOff), ""), "bob": kubeconfig(idToken("old", 1), "bob"), "carol": file,
	} {
		if client, err := connect(given); err != nil || client.UID != "Bearer "+idToken(user, farOff) {
			t.Errorf("%s: got %+v, %v", user, client, err)
		}
	}
	if saved, _ := os.ReadFile(file); !strings.Contains(string(saved), "refresh-token: rotated") {
		t.Errorf("the kubeconfig has not kept the new refresh token:\n%s", saved)
	}
	if _, err := connect(kubeconfig(idToken("old", 1), "revoked")); err == nil || !strings.Contains(err.Error(), "renew the credentials") {
		t.Errorf("a revoked token gives %v", err)
	}
}
