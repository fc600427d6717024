package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
)

// readThroughProxy gives the project a user who may only read, and not the paths with the ending that the result holds.
func (p *project) readThroughProxy() *atomic.Value {
	forbidden := new(atomic.Value)
	target, err := url.Parse(cluster.Get(p.t).URL())
	must(p.t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = cluster.Get(p.t).Client().Transport
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			p.t.Errorf("the command sent %s %s", r.Method, r.URL)
		}
		if ending, set := forbidden.Load().(string); set && strings.HasSuffix(r.URL.Path, ending) {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	p.t.Cleanup(proxy.Close)
	const kubeconfig = "current-context: c\nclusters: [{name: c, cluster: {server: %q}}]\ncontexts: [{name: c, context: {cluster: c}}]"
	must(p.t, os.WriteFile(p.env["KUBECONFIG"], fmt.Appendf(nil, kubeconfig, proxy.URL), 0o600))
	return forbidden
}

func TestUnmanaged(t *testing.T) {
	t.Parallel()
	p := newProject(t, "nightly", emulator.Options{})
	p.useCluster("nightly")
	for collection, object := range map[string]string{
		"configmaps": `{"metadata":{"name":"ours"}}`,
		"secrets":    `{"metadata":{"name":"stray","labels":{"team":"a"}},"stringData":{"k":"made-up-4711"}}`,
	} {
		if status, reply := cluster.Do(t, "POST", "/api/v1/namespaces/nightly/"+collection, object); status != http.StatusCreated {
			t.Fatal(reply)
		}
	}
	forbidden := p.readThroughProxy()
	p.ok("import", "core/v1:ConfigMap", "ours", "nightly/ours", "--facts-only")
	p.ok("stack", "new", "base")
	p.fails("unmanaged", "--stack", "base").says("nowhere to search")
	p.ok("import", "--stack", "base", "core/v1:Namespace", "nightly", "nightly", "--facts-only")
	must(t, os.Remove(filepath.Join(p.dir, "main.go"))) // no program is run

	p.exits(2, "unmanaged").says("core/v1:Secret::nightly/stray", "1 unmanaged, 2 managed").omits("ours", "made-up", "default")
	p.exits(2, "unmanaged", "--stack", "base", "--json", "--label", "team=a").
		says(`{"type":"unmanaged","scope":"namespace nightly","token":"kubernetes:core/v1:Secret","id":"nightly/stray"}`).summary()
	p.ok("unmanaged", "--type", "ConfigMap")
	p.fails("unmanaged", "--type", "Secrets").says("no API or type matches")
	p.exits(2, "unmanaged", "--accept", "ConfigMap::nightly/stray")
	p.ok("config", "set", "acceptUnmanaged", "Secret::nightly/str*")
	p.ok("unmanaged").says("1 accepted")
	p.exits(3, "unmanaged", "--namespace", "absent").says(`no namespace "absent"`)

	forbidden.Store("/roles")
	p.exits(3, "unmanaged", "--accept", "*").says("not searched  rbac.authorization.k8s.io/v1")
	p.ok("unmanaged", "--accept", "Role::*")

	forbidden.Store("/kube-system") // the cluster's uid
	p.ok("unmanaged").says("2 managed")
	p.readThroughProxy().Store("/kube-system") // at another address, nothing shows that this is the stack's cluster
	p.exits(3, "unmanaged").says("another cluster")
}

func TestUnmanagedInAGoogleProject(t *testing.T) {
	t.Parallel()
	p := newProject(t, "nightly", emulator.Options{})
	for _, name := range []string{"ours", "stray"} {
		p.makeByHand("/storage.googleapis.com/storage/v1/b?project=acme", `{"name":"acme-`+name+`"}`)
	}
	p.ok("import", "storage/v1:Bucket", "ours", "acme-ours", "--facts-only")
	p.google.ClearRequests()
	p.exits(2, "unmanaged", "--type", "storage:Bucket").says("project acme", "storage/v1:Bucket::", "acme-stray").omits("acme-ours")
	p.ok("unmanaged", "--type", "storage:Bucket", "--accept", "Bucket::*acme-stray")
	p.wrote()
}
