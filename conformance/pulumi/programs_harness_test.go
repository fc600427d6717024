package pulumi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

const password = "s3cret-of-the-fleet"

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { purlincli.Main(m, &cluster) }

// folder is a Pulumi user's project, with an emulator and a namespace of its own.
type folder struct {
	*testing.T
	dir, namespace string
	env            []string
	google         *cloudtest.Cloud
}

func newFolder(t *testing.T, source, namespace, projectFile string) *folder {
	f := &folder{T: t, dir: t.TempDir(), namespace: namespace, google: cloudtest.Start(t, emulator.Options{})}
	f.check(os.CopyFS(f.dir, os.DirFS(filepath.Join("testdata", source))))
	f.write("Pulumi.yaml", projectFile)
	f.write("kubeconfig", string(cluster.Get(t).Kubeconfig()))
	f.env = purlincli.Environ(f.dir, f.google.URL, "open sesame")
	f.post("/api/v1/namespaces", fmt.Sprintf(`{"metadata":{"name":%q}}`, namespace))
	f.set("kubernetes:namespace", namespace)
	return f
}

func (f *folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *folder) write(name, text string) {
	f.Helper()
	f.check(os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600))
}

// purlin runs the command, checks its status, and returns both its outputs.
func (f *folder) purlin(status int, args ...string) (stdout, stderr string) {
	f.Helper()
	return purlincli.CLI{Dir: f.dir, Env: f.env, Secret: password}.Run(f, status, args...)
}

func (f *folder) set(args ...string) {
	f.Helper()
	f.purlin(0, append([]string{"config", "set"}, args...)...)
}

func (f *folder) output(args ...string) string {
	f.Helper()
	stdout, _ := f.purlin(0, append([]string{"output"}, args...)...)
	return strings.TrimSpace(stdout)
}

// does runs a command and checks its summary, ignoring the unchanged. It returns the events.
func (f *folder) does(want plan.Summary, args ...string) string {
	f.Helper()
	stdout, _ := f.purlin(0, append(args, "--json", "--yes")...)
	got := purlincli.Summary(f, stdout)
	if got.Same = 0; got != want {
		f.Fatalf("purlin %v: %+v, want %+v\n%s", args, got, want, stdout)
	}
	return stdout
}

// up applies, and checks that the next plan is empty.
func (f *folder) up(want plan.Summary, args ...string) {
	f.Helper()
	f.does(want, append([]string{"up"}, args...)...)
	f.purlin(0, "preview", "--expect-no-changes")
}

func (f *folder) post(path, body string) {
	f.Helper()
	if status, reply := cluster.Do(f, "POST", path, body); status != 201 {
		f.Fatalf("POST %s: %s", path, reply)
	}
}

// kube returns an object of the folder's namespace, such as configmaps/shared, or null.
func (f *folder) kube(version, path string) value.Value {
	f.Helper()
	status, reply := cluster.Do(f, "GET", "/"+version+"/namespaces/"+f.namespace+"/"+path, "")
	if status == 404 {
		return value.Value{}
	} else if status != 200 {
		f.Fatalf("GET %s: %s", path, reply)
	}
	return reply
}

// cloud returns the emulator's objects, as a list for each collection.
func (f *folder) cloud() value.Value {
	f.Helper()
	stored, err := f.google.Objects()
	f.check(err)
	collections := map[string][]any{}
	for _, object := range stored {
		collections[object.Collection] = append(collections[object.Collection], object.Body)
	}
	data, err := json.Marshal(collections)
	f.check(err)
	all, err := value.ParseJSON(data)
	f.check(err)
	return all
}

// has checks pairs of a path and the JSON that v holds there.
func (f *folder) has(v value.Value, pairs ...string) {
	f.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, err := value.ParsePath(pair[0])
		f.check(err)
		if got := v.At(path).String(); got != pair[1] {
			f.Errorf("%s is %s, want %s", path, got, pair[1])
		}
	}
}

// keepsSecret checks that no file holds the password, and that no key file was needed.
func (f *folder) keepsSecret() {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join(f.dir, ".purlin", "state.db*"))
	f.check(err)
	for _, path := range append(paths, filepath.Join(f.dir, "Pulumi.dev.yaml")) {
		data, err := os.ReadFile(path)
		if f.check(err); bytes.Contains(data, []byte(password)) {
			f.Errorf("%s holds the password", path)
		}
	}
	if _, err := os.Stat(filepath.Join(f.dir, "key.txt")); err == nil || len(paths) == 0 {
		f.Errorf("the state, in %v, is not under Pulumi's passphrase", paths)
	}
}
