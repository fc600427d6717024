package cluster

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/value"
)

// secret is in every secret of the test data.
const secret = "made-up-4711"

var shared controlplanetest.Shared

func TestMain(m *testing.M) { purlincli.Main(m, &shared) }

// user has an empty folder for Purlin, which reaches the cluster through a proxy that notes its writes.
type user struct {
	*testing.T
	home   string
	purlin purlincli.CLI

	mu     sync.Mutex
	writes []string
}

func newUser(t *testing.T) *user {
	u := &user{T: t, home: t.TempDir()}
	target, err := url.Parse(shared.Get(t).URL())
	u.must(err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = shared.Get(t).Client().Transport
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") {
			u.mu.Lock()
			u.writes = append(u.writes, r.Method+" "+r.URL.Path)
			u.mu.Unlock()
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	const kubeconfig = "current-context: c\nclusters: [{name: c, cluster: {server: %q}}]\ncontexts: [{name: c, context: {cluster: c}}]"
	u.write(filepath.Join(u.home, "kubeconfig"), fmt.Sprintf(kubeconfig, proxy.URL))
	u.write(u.directKubeconfig(), string(shared.Get(t).Kubeconfig()))
	env := append(purlincli.Environ(u.home, "http://127.0.0.1:1", ""), "GOPROXY=off")
	u.purlin = purlincli.CLI{Dir: filepath.Join(u.home, "infra"), Env: env, Secret: secret}
	u.must(os.Mkdir(u.purlin.Dir, 0o700))
	return u
}

func (u *user) directKubeconfig() string { return filepath.Join(u.home, "direct") }

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(path, text string) { u.must(os.WriteFile(path, []byte(text), 0o600)) }

// tool runs an outside program that knows the cluster, and can reach nothing but loopback.
func (u *user) tool(dir, program string, args ...string) {
	u.Helper()
	command := exec.CommandContext(u.Context(), program, args...)
	command.Dir, command.Env = dir, []string{
		"HOME=" + u.home, "KUBECONFIG=" + u.directKubeconfig(), "KUBE_CONFIG_PATH=" + u.directKubeconfig(), "CHECKPOINT_DISABLE=1",
		"HTTPS_PROXY=http://127.0.0.1:9", "HTTP_PROXY=http://127.0.0.1:9", "NO_PROXY=127.0.0.1",
	}
	if output, err := command.CombinedOutput(); err != nil {
		u.Fatalf("%s %v: %v\n%s", filepath.Base(program), args, err, output)
	}
}

func (u *user) run(status int, args ...string) string {
	u.Helper()
	stdout, stderr := u.purlin.Run(u, status, args...)
	return stdout + stderr
}

// adopt wants the adoption, and an up after it, to write nothing to the cluster.
func (u *user) adopt(status int, args ...string) string {
	u.Helper()
	said := u.run(status, append([]string{"adopt", "--yes", "--facts-only"}, args...)...)
	u.run(0, "preview", "--expect-no-changes")
	u.run(0, "up", "--yes")
	u.mu.Lock()
	defer u.mu.Unlock()
	if len(u.writes) > 0 {
		u.Errorf("the adoption wrote: %q", u.writes)
	}
	u.run(0, "config", "set", "kubernetes:skipAwait", "true") // no Pod runs here
	u.lacks(u.files("*.go")+u.files("*.yaml"), secret)
	return said
}

func (u *user) paths(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(u.purlin.Dir, pattern))
	u.must(err)
	return paths
}

// files returns the text of some of the project's files, with each run of blanks as one space.
func (u *user) files(pattern string) (text string) {
	for _, path := range u.paths(pattern) {
		data, err := os.ReadFile(path)
		u.must(err)
		for line := range strings.Lines(string(data)) {
			text += strings.Join(strings.Fields(line), " ") + "\n"
		}
	}
	return text
}

// edit replaces, in the program, the lines that hold a text.
func (u *user) edit(holding, replacement string) {
	u.Helper()
	u.has(u.files("*.go"), holding)
	for _, path := range u.paths("*.go") {
		var edited strings.Builder
		for line := range strings.Lines(u.files(filepath.Base(path))) {
			if strings.Contains(line, holding) {
				line = replacement + "\n"
			}
			edited.WriteString(line)
		}
		u.write(path, edited.String())
	}
}

func (u *user) has(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			u.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (u *user) lacks(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			u.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// live wants a field of an object to hold some JSON.
func (u *user) live(object, field, want string) {
	u.Helper()
	path, err := value.ParsePath(field)
	u.must(err)
	_, body := shared.Do(u, http.MethodGet, object, "")
	if got := string(body.At(path).JSON()); got != want {
		u.Errorf("%s of %s is %s, want %s", field, object, got, want)
	}
}
