package workspace

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/secrets"
)

func TestBucketEndpointAndCredentials(t *testing.T) {
	calls := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls <- r.URL.Path + " " + r.Header.Get("Authorization")
		fmt.Fprint(w, `{"note":"canary"}`)
	}))
	defer server.Close()
	const listing = "/storage/v1/b/state/o "
	for name, tc := range map[string]struct{ google, storage, token, want string }{
		"an endpoint gets no key": {google: server.URL + "/", want: "/storage.googleapis.com" + listing},
		"it gets a given token":   {google: server.URL, token: "canary", want: "/storage.googleapis.com" + listing + "Bearer canary"},
		"an emulator outranks it": {google: server.URL, storage: server.URL, want: listing},
		"a bare host":             {storage: server.Listener.Addr().String(), token: "canary", want: listing + "Bearer canary"},
		"a bad endpoint":          {google: "ftp://" + server.Listener.Addr().String(), want: "PURLIN_GOOGLE_ENDPOINT"},
		"a bad token":             {storage: server.URL, token: "canary\nx", want: "give the token alone"},
	} {
		env := map[string]string{"PURLIN_GOOGLE_ENDPOINT": tc.google, "STORAGE_EMULATOR_HOST": tc.storage, "GOOGLE_OAUTH_ACCESS_TOKEN": tc.token,
			"GOOGLE_CREDENTIALS": filepath.Join(t.TempDir(), "absent")} // to use it would be an error
		var logged string
		w := &Store{getenv: func(name string) string { return env[name] }}
		w.network = newNetwork(func(entry string) { logged += entry }, new(secrets.Scrubber))
		store, err := w.openGCS(t.Context(), "gs://state/p", "shop")
		if err == nil {
			_, err = store.Stacks(t.Context())
		}
		w.network.pool.CloseIdleConnections()
		if err != nil {
			if !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "canary") {
				t.Errorf("%s: got %v, want %q", name, err, tc.want)
			}
		} else if got := <-calls; got != tc.want || logged == "" || strings.Contains(logged, "canary") {
			t.Errorf("%s: sent %q, want %q; logged %q", name, got, tc.want, logged)
		}
	}
}
