package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/auto"
)

type rig struct {
	*testing.T
	handler http.Handler
	google  *auto.Emulator
}

// newRig runs the service with no PATH, in an empty folder that is also its home.
func newRig(t *testing.T) rig {
	slog.SetLogLoggerLevel(slog.LevelError)
	empty := t.TempDir()
	t.Chdir(empty)
	t.Setenv("PATH", "")
	t.Setenv("HOME", empty)
	t.Cleanup(func() {
		if entries, err := os.ReadDir(empty); len(entries) > 0 || err != nil {
			t.Errorf("the home folder has %v (%v)", entries, err)
		}
	})
	key, err := age.GenerateX25519Identity()
	if err != nil {
		t.Fatal(err)
	}
	google, err := auto.StartEmulator(files)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = google.Close() })
	return rig{t, service{auto.Project{
		Name: "tenants", State: filepath.Join(t.TempDir(), "state.db"), Files: files, Key: key.String(),
		Getenv: func(string) string { return "" }, Sandbox: &auto.Sandbox{GoogleEndpoint: google.URL()},
	}}.handler(), google}
}

func (r rig) call(method, path string, status int, text string) {
	r.Helper()
	reply := httptest.NewRecorder()
	r.handler.ServeHTTP(reply, httptest.NewRequest(method, path, nil))
	if reply.Code != status || !strings.Contains(reply.Body.String(), text) {
		r.Errorf("%s %s: got %d %s, want %d with %s", method, path, reply.Code, reply.Body, status, text)
	}
}

// cloudHas asks the emulator how many objects each tenant has.
func (r rig) cloudHas(want map[string]int) {
	r.Helper()
	reply, err := http.Get(r.google.URL() + "/_emulator/objects")
	if err != nil {
		r.Fatal(err)
	}
	defer reply.Body.Close()
	var objects []struct {
		Body struct{ Labels map[string]string }
	}
	if err := json.NewDecoder(reply.Body).Decode(&objects); err != nil {
		r.Fatal(err)
	}
	got := map[string]int{}
	for _, object := range objects {
		got[object.Body.Labels["tenant"]]++
	}
	if !maps.Equal(got, want) {
		r.Errorf("the emulator has %v, want %v", got, want)
	}
}

func TestTwentyTenantsAtOnce(t *testing.T) {
	r, tenants := newRig(t), map[string]int{}
	for i := range 20 {
		tenants[fmt.Sprintf("tenant-%02d", i)] = 2
	}
	all := func(method string, status int, text string) {
		var calls sync.WaitGroup
		for name := range tenants {
			calls.Go(func() { r.call(method, "/tenants/"+name, status, text) })
		}
		calls.Wait()
	}
	for range 2 {
		all("PUT", http.StatusOK, `"apiKey":"[secret]"`)
		r.cloudHas(tenants)
	}
	all("GET", http.StatusOK, `"bucket":"uploads-`)
	r.call("GET", "/tenants", http.StatusOK, `"tenant-18","tenant-19"]`)
	all("DELETE", http.StatusOK, "{}")
	r.cloudHas(nil)
	r.call("GET", "/tenants", http.StatusOK, "[]")
}

func TestRefusals(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"Acme", "..%2Fx", "a::b", "a%0A", "1a", strings.Repeat("a", 41)} {
		r.call("PUT", "/tenants/"+name, http.StatusBadRequest, "name")
	}
	r.call("GET", "/tenants/acme", http.StatusNotFound, "no such tenant")
	r.call("DELETE", "/tenants/acme", http.StatusNotFound, "no such tenant")
	r.call("GET", "/tenants", http.StatusOK, "[]")
	r.call("PUT", "/tenants/acme?location=EU", http.StatusOK, "bucket")
	r.call("PUT", "/tenants/acme?location=US", http.StatusConflict, "lose the tenant's data")
	r.cloudHas(map[string]int{"acme": 2})
}
