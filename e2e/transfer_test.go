//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"io"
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
	"github.com/purlin-iac/purlin/internal/kubernetes/helm"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plan/transfer"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/state/gcs/gcstest"
)

// movable is the program of both projects. DECLARES stands for moving the code.
const movable = `
own := ok(purlin.NewRandomPassword(ctx, "own-"+os.Getenv("OWN"), nil))
if os.Getenv("DECLARES") == "" {
	return nil
}
password := ok(purlin.NewRandomPassword(ctx, "db-password", nil)).Result
key := ok(tls.NewPrivateKey(ctx, "db-key", &tls.PrivateKeyArgs{Algorithm: purlin.String("ED25519")}))
ok(compute.NewNetwork(ctx, "db-net", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}, purlin.DependsOn(own)))
secret := ok(corev1.NewSecret(ctx, "db-login", &corev1.SecretArgs{
	StringData: purlin.StringMap{"password": password, "key": key.PrivateKeyPem, "marked": purlin.String(os.Getenv("MARKED"))}}))
name := purlin.Apply(secret.Metadata, func(m metav1.ObjectMeta) (string, error) { return m.Name, nil })
ok(corev1.NewSecretPatch(ctx, "db-patch", &corev1.SecretPatchArgs{
	Metadata: &metav1.ObjectMetaArgs{Name: name, Labels: purlin.StringMap{"patched": purlin.String("yes")}}}))
ok(kube.NewChart(ctx, "guestbook", &kube.ChartArgs{Chart: "./chart", Transform: func(o *kube.Object) error {
	return o.Set("metadata.annotations[\"pulumi.com/skipAwait\"]", "true") // no Pod runs here
}}))
ctx.Export("password", password)
`

func (p *project) writeMovable(module string) {
	imports := `import ("github.com/purlin-iac/purlin/kube"; "` + module + `/gen/tofu/hashicorp/tls"; `
	p.write("main.go", strings.Replace(program(module, movable), "import (", imports, 1))
	must(p.t, os.CopyFS(filepath.Join(p.dir, "chart"), os.DirFS(filepath.Join("..", "examples", "chart", "chart"))))
}

// tripwire stands before a bucket, and kills a command at one of its writes.
type tripwire struct {
	bucket  http.Handler
	left    atomic.Int64
	lands   atomic.Bool
	command chan *background
}

func (w *tripwire) ServeHTTP(reply http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the bucket refuses one that is cut short
	r.Body = io.NopCloser(bytes.NewReader(body))
	isData := bytes.Contains(body, []byte("\x1f\x8b")) // entries are gzipped, and a lease has no content
	if !isData || w.left.Add(-1) != 0 {
		w.bucket.ServeHTTP(reply, r)
		return
	}
	if w.lands.Load() {
		w.bucket.ServeHTTP(httptest.NewRecorder(), r)
	}
	victim := <-w.command
	_ = victim.cmd.Process.Kill() // the test checks how it ended
	<-victim.ended
}

// The source is in a file and the target in a bucket, each under its own key.
func TestResourcesMoveBetweenProjects(t *testing.T) {
	t.Parallel()
	types := []string{"add", "--facts-only", "compute/v1:Network", "core/v1:Secret", "core/v1:SecretPatch", "tofu:hashicorp/tls:PrivateKey"}
	shop := &watch{project: newProject(t, "shop", emulator.Options{})}
	found, err := helm.Locate(t.Context(), helm.LocateOptions{})
	must(t, err)
	bucket, err := url.Parse(gcstest.Start(t, gcstest.Options{}).URL())
	must(t, err)
	wire := &tripwire{bucket: httputil.NewSingleHostReverseProxy(bucket), command: make(chan *background, 1)}
	server := httptest.NewServer(wire)
	t.Cleanup(server.Close)
	shop.project = shop.with(settings{
		"PATH": filepath.Dir(found.Path) + string(os.PathListSeparator) + os.Getenv("PATH"), install.MirrorVariable: tofutest.Mirror(t),
		"STORAGE_EMULATOR_HOST": server.URL, "MARKED": shop.canary("marked"), "OWN": "shop", "DECLARES": "yes",
	})
	shop.useCluster("moved")
	shop.ok(types...)
	shop.writeMovable("shop")
	shop.ok("up", "--yes")
	password := strings.TrimSpace(shop.ok("output", "password", "--show-secrets").stdout)
	shop.canaries = append(shop.canaries, password)

	store, key := "gs://"+gcstest.Bucket+"/data?lease=2s", filepath.Join(t.TempDir(), "key.txt")
	shop.ok("new", "../data")
	data := shop.with(settings{"PURLIN_STATE": store, "PURLIN_KEY_FILE": key, "OWN": "data"})
	data.dir = filepath.Join(shop.dir, "..", "data")
	data.ok("config", "set", "--secret", "other", "makes the key")
	shop.env["PURLIN_TO_STATE"] = store
	there := []string{"state", "mv", "db-*", "guestbook", "--to-dir", "../data", "--to-stack", "dev"}
	before := shop.remembered()
	shop.exits(1, append(there, "--yes")...).says("stack data/dev: cannot decrypt", "PURLIN_TO_KEY_FILE")
	shop.env["PURLIN_TO_KEY_FILE"] = key
	shop.exits(1, there...).says(`move core/v1:Secret "db-login", with its secrets`, "add --yes")
	shop.fails("state", "mv", "*:Deployment", "--to-dir", "../data", "--yes").says("move the whole chart")
	if shop.remembered() != before {
		t.Error("a refused move changed the source")
	}

	shop.google.ClearRequests()
	var report transfer.Report
	moved := shop.exits(0, append(there, "--yes", "--json")...)
	t.Log(moved.stderr)
	must(t, json.Unmarshal([]byte(moved.stdout), &report))
	if len(report.Crossings) != 1 || report.Crossings[0].DependsOn.Name() != "own-shop" || len(shop.google.Requests()) > 0 {
		t.Errorf("the crossings are %v, and Google got %v", report.Crossings, shop.google.Requests())
	}
	if pins := install.LockFile; read(t, filepath.Join(data.dir, pins)) != read(t, filepath.Join(shop.dir, pins)) {
		t.Error("the provider's pin has not gone along")
	}
	data.ok(types...)
	data.writeMovable("data")
	shop.exits(1, "up", "--yes").says("it was moved to stack data/dev")
	data.with(settings{"DECLARES": ""}).fails("up", "--yes", "--allow-data-loss", "*").says("does not declare it yet")

	back := data.with(settings{"PURLIN_TO_STATE": filepath.Join(shop.dir, ".purlin", "state.db")})
	back.env["PURLIN_TO_KEY_FILE"] = shop.env["PURLIN_KEY_FILE"]
	for cut := range 4 { // before and after each of the target's two writes
		back.ok("state", "mv", "db-*", "guestbook", "--to-dir", "../shop", "--yes")
		wire.left.Store(int64(1 + cut/2))
		wire.lands.Store(cut%2 == 1)
		killed := shop.launch(append(there, "--yes")...)
		wire.command <- killed
		if r := shop.check(killed.wait()); r.status != killedStatus {
			t.Fatalf("cut %d came too late:\n%s%s", cut, r.stdout, r.stderr)
		}
		shop.fails("destroy", "--yes").says("has not finished")
		if cut == 1 || cut == 2 {
			data.fails("destroy", "--yes").says("has not finished")
		}
		shop.exits(0, append(there, "--yes")...).says("is complete")
		shop.holds(1, 0)
	}

	// Another namespace would make second copies. Another Google project is only for new resources.
	data.ok("config", "set", "kubernetes:namespace", "default")
	data.fails("up", "--yes").says("the plan would replace it")
	data.ok("config", "rm", "kubernetes:namespace")
	data.ok("config", "set", "google:project", "another")

	shop.with(settings{"DECLARES": ""}).up(plan.Summary{})
	shop.check(data.up(plan.Summary{Create: 1})) // its own password
	shop.check(data.ok("state", "export"))
	data.ok("output", "password", "--show-secrets").says(password)
	data.with(settings{"PURLIN_KEY_FILE": shop.env["PURLIN_KEY_FILE"]}).fails("state", "show", "db-password", "--show-secrets")
	data.counts("networks", 1)
	data.ok("destroy", "--yes")
	data.counts("networks", 0)
}
