// Package controlplanetest lets the tests of one binary share a real control
// plane, and ask its API server what happened:
//
//	var cluster controlplanetest.Shared
//
//	func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }
//
// The cluster starts when a test first needs it. If it cannot, that test fails.
package controlplanetest

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/value"
)

// Shared is a cluster that starts at first use. The zero value is ready.
type Shared struct {
	once    sync.Once
	cluster *controlplane.Cluster
	err     error
}

// Run runs the tests, stops the cluster and returns the exit status.
func (s *Shared) Run(m interface{ Run() int }) int {
	status := m.Run()
	if s.cluster != nil && s.cluster.Stop() != nil {
		return 1
	}
	return status
}

// Get returns the running cluster.
func (s *Shared) Get(t testing.TB) *controlplane.Cluster {
	t.Helper()
	s.once.Do(func() { s.cluster, s.err = controlplane.Start(context.Background(), controlplane.Options{}) })
	if s.err != nil {
		t.Fatal(s.err)
	}
	return s.cluster
}

// Do is the package's Do on the shared cluster.
func (s *Shared) Do(t testing.TB, method, path, body string) (int, value.Value) {
	t.Helper()
	return Do(t, s.Get(t), method, path, body)
}

// Do sends a request as an administrator, and returns the status and the JSON
// reply. The path may have a query. PATCH is a JSON merge patch, and the method
// APPLY stands for a server-side apply.
func Do(t testing.TB, cluster *controlplane.Cluster, method, path, body string) (int, value.Value) {
	t.Helper()
	contentType := "application/json"
	switch method {
	case http.MethodPatch:
		contentType = "application/merge-patch+json"
	case "APPLY":
		method, contentType = http.MethodPatch, "application/apply-patch+yaml"
	}
	request, err := http.NewRequest(method, cluster.URL()+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", contentType)
	response, err := cluster.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := value.ParseJSON(data)
	if err != nil {
		reply = value.String(string(data))
	}
	return response.StatusCode, reply
}
