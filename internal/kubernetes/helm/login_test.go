package helm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestALoginReachesEachKindOfSource(t *testing.T) {
	login := Login{Username: "team", Password: `open "sesame": #1`}
	p := newPublisher(t)
	p.publish(t, "1.0.0", "")
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); (Login{user, password}) != login {
			w.Header().Set("WWW-Authenticate", `Basic realm="charts"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		p.ServeHTTP(w, r)
	}))
	defer private.Close()
	for _, source := range []Source{
		{Chart: "app", Repo: private.URL},
		{Chart: private.URL + "/app-1.0.0.tgz"},
		{Chart: strings.Replace(private.URL, "http", "oci", 1) + "/app", Version: "1.0.0"},
	} {
		source.Login = Login{Username: "team", Password: "mistyped"}
		_, err := newHelm(t).Load(t.Context(), t.TempDir(), source)
		if err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "mistyped") {
			t.Errorf("%s with the wrong password: %v", source, err)
		}
		source.Login = login
		if _, err := newHelm(t).Load(t.Context(), t.TempDir(), source); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestARemoteManifestIsPinned(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "{apiVersion: v1, kind: Namespace, metadata: {name: n%d}}", requests.Add(1))
	}))
	defer server.Close()
	project := t.TempDir()
	forget := func() {
		for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
			t.Setenv(name, t.TempDir())
		}
	}
	forget()
	for range 2 {
		objects, err := RemoteManifest(t.Context(), project, server.URL+"/all.yaml")
		if err != nil || objects[0].Fields.Get("metadata", "name").Text() != "n1" {
			t.Fatalf("got %v, %v", objects, err)
		}
	}
	forget()
	if _, err := RemoteManifest(t.Context(), project, server.URL+"/all.yaml"); err == nil || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("other content at the address gives %v", err)
	}
	if _, err := RemoteManifest(t.Context(), project, server.URL+"/all.yaml?t=hush"); err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("an address with a query gives %v", err)
	}
}
