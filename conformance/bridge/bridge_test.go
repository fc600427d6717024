package bridge

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/pulumi/pulumitest"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

const (
	// closedPort ends any call that has no endpoint on the emulator, such as the provider's for the user's name.
	closedPort = "127.0.0.1:9"
	buckets    = "/storage.googleapis.com/storage/v1/b"
	secret     = "PRIVATE KEY"
)

const yamlProgram = `name: shop
runtime: yaml
config:
  location: {type: string}
  release: {type: string}
variables:
  found: {fn::invoke: {function: "google:index/getComputeNetwork:getComputeNetwork", arguments: {name: default}, return: selfLink}}
resources:
  suffix: {type: "random:index/id:Id", properties: {byteLength: 4}}
  key: {type: "tls:index/privateKey:PrivateKey", properties: {algorithm: ED25519}}
  assets:
    type: google:index/storageBucket:StorageBucket
    properties: {name: "assets-${suffix.hex}", location: "${location}", labels: {release: "${release}"}}
    options: {deleteBeforeReplace: true}
  network: {type: "google:index/computeNetwork:ComputeNetwork", properties: {autoCreateSubnetworks: false}}
outputs: {bucket: "${assets.name}", key: "${key.privateKeyPem}", found: "${found}"}
`

func TestYAMLProgram(t *testing.T) {
	t.Parallel()
	newProject(t, yamlProgram).live()
}

func TestNodeProgram(t *testing.T) {
	t.Parallel()
	p := newProject(t, "name: shop\nruntime: nodejs\n")
	p.check(os.CopyFS(p.Dir, os.DirFS("testdata/node")))
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	install.Dir = p.Dir
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, output)
	}
	p.live()
}

// live takes the stack from its first apply to its end.
func (p *project) live() {
	p.says(p.run(1, "up", "--sandbox", "--yes"), "harmless", "Pulumi.yaml")
	p.does(plan.Summary{Create: 4}, "up")
	p.run(0, "preview", "--expect-no-changes")
	p.says(p.run(0, "output", "found"), "/projects/acme-prod/global/networks/default")
	bucket := buckets + "/" + strings.TrimSpace(p.run(0, "output", "bucket"))

	p.Log("An update, from a saved plan")
	p.run(0, "config", "set", "release", "two")
	p.run(0, "preview", "--out", "saved.plan")
	p.does(plan.Summary{Update: 1, Same: 3}, "up", "--plan", "saved.plan")
	p.says(p.call("GET", bucket, "").Get("labels", "release").Text(), "two")

	p.Log("Drift")
	p.call("PATCH", bucket, `{"labels": {"release": "edited"}}`)
	p.does(plan.Summary{Update: 1, Same: 3}, "up")
	p.says(p.call("GET", bucket, "").Get("labels", "release").Text(), "two")

	p.Log("A replacement, which needs consent, and is killed in its create")
	p.run(0, "config", "set", "location", "US")
	p.says(p.run(1, "up", "--yes"), "--allow-data-loss")
	p.killInCreate("up", "--yes", "--allow-data-loss", "assets")
	p.does(plan.Summary{Same: 4}, "up")
	p.says(p.call("GET", bucket, "").Get("location").Text(), "US")

	p.Log("A destroy needs no program")
	p.write("Pulumi.yaml", "name: shop\nruntime: yaml\n")
	p.does(plan.Summary{Delete: 4}, "destroy")
	p.cloud.WantEmpty()
}

type project struct {
	*testing.T
	purlincli.CLI
	cloud *cloudtest.Cloud
	// beforeCreate, if set, is called once before a bucket's create reaches the emulator.
	beforeCreate atomic.Pointer[func()]
}

func newProject(t *testing.T, projectFile string) *project {
	dir, plugins := t.TempDir(), t.TempDir()
	p := &project{T: t, cloud: cloudtest.Start(t, emulator.Options{})}
	p.CLI = purlincli.CLI{Dir: dir, Secret: secret, Env: append(purlincli.Environ(dir, p.cloud.URL, "open sesame"),
		"HTTPS_PROXY=http://"+closedPort, "HTTP_PROXY=http://"+closedPort, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
		"GCE_METADATA_HOST="+closedPort, "PULUMI_HOME="+t.TempDir(), "PATH="+plugins+string(os.PathListSeparator)+os.Getenv("PATH"))}
	p.Env = append(p.Env, pulumitest.Offline...)
	p.check(pulumitest.LinkBridge(t.Context(), plugins))
	for _, provider := range []tofutest.Provider{tofutest.Google, tofutest.Random, tofutest.TLS} {
		p.check(pulumitest.DeclareBridged(dir, provider.Name, tofutest.Binary(t, provider)))
	}
	target, err := url.Parse(p.cloud.URL)
	p.check(err)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.URL.Path == buckets {
			if hook := p.beforeCreate.Swap(nil); hook != nil {
				(*hook)()
			}
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	p.write("Pulumi.yaml", projectFile)
	p.write("Pulumi.dev.yaml", `config:
  shop:location: EU
  shop:release: one
  google:accessToken: unused
  google:project: acme-prod
  google:pollInterval: 100ms
  google:computeCustomEndpoint: `+p.cloud.URL+`/compute.googleapis.com/compute/v1/
  google:storageCustomEndpoint: `+front.URL+"/storage.googleapis.com/storage/v1/\n")
	return p
}

// killInCreate runs a command, and kills it while the plugin waits for a bucket.
func (p *project) killInCreate(args ...string) {
	command := p.Command(p, args...)
	reached, killed := make(chan struct{}), make(chan struct{})
	p.beforeCreate.Store(new(func() {
		close(reached)
		<-killed
	}))
	p.check(command.Start())
	var ending error
	go func() {
		defer close(killed)
		ending = command.Wait()
	}()
	select {
	case <-reached:
		p.check(command.Process.Kill())
		<-killed
	case <-killed:
		p.Fatalf("the command ended before it made a bucket: %v", ending)
	}
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.check(os.WriteFile(filepath.Join(p.Dir, name), []byte(text), 0o600))
}

func (p *project) run(status int, args ...string) string {
	p.Helper()
	stdout, stderr := p.CLI.Run(p, status, args...)
	return stderr + stdout
}

func (p *project) does(want plan.Summary, args ...string) {
	p.Helper()
	events, _ := p.CLI.Run(p, 0, append(args, "--json", "--yes")...)
	if got := purlincli.Summary(p, events); got != want {
		p.Fatalf("purlin %v: %+v, want %+v\n%s", args, got, want, events)
	}
}

func (p *project) says(output string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			p.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

func (p *project) call(method, path, body string) value.Value {
	p.Helper()
	request, err := http.NewRequestWithContext(p.Context(), method, p.cloud.URL+path, strings.NewReader(body))
	p.check(err)
	reply, err := http.DefaultClient.Do(request)
	p.check(err)
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != http.StatusOK {
		p.Fatalf("%s %s: %s %v", method, path, data, err)
	}
	parsed, err := value.ParseJSON(data)
	p.check(err)
	return parsed
}
