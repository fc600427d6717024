package adoption

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/pulumicli"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/value"
)

var cluster controlplanetest.Shared

func TestMain(m *testing.M) { purlincli.Main(m, &cluster) }

// user has a stack, a folder to work in, and an emulator.
type user struct {
	*testing.T
	dir, stack, phrase, secret string
	env                        []string
	google                     *cloudtest.Cloud
}

func newUser(t *testing.T, stack, phrase, secret string) *user {
	u := &user{T: t, dir: t.TempDir(), stack: stack, phrase: phrase, secret: secret}
	u.google = cloudtest.Start(t, emulator.Options{LogSize: 10_000})
	u.write("kubeconfig", string(cluster.Get(t).Kubeconfig()))
	u.env = purlincli.Environ(u.dir, u.google.URL, phrase)
	return u
}

func (u *user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) read(path string) string {
	u.Helper()
	data, err := os.ReadFile(path)
	u.check(err)
	return string(data)
}

func (u *user) write(name, text string) {
	u.Helper()
	u.check(os.WriteFile(u.path(name), []byte(text), 0o600))
}

// usePulumiProgram builds on the other Pulumi programs' requirements, to share their compiled packages.
func (u *user) usePulumiProgram(dir string) {
	u.check(os.CopyFS(u.dir, os.DirFS(dir)))
	for _, name := range []string{"go.mod", "go.sum"} {
		u.write(name, u.read(filepath.Join("..", "pulumi", "testdata", "go", name)))
	}
}

// rewritten returns the same user in a new Purlin project, which has no state.
func (u *user) rewritten(project, program string, types ...string) *user {
	moved := *u
	moved.dir = filepath.Join(u.TempDir(), project)
	u.purlin(0, "new", moved.dir)
	moved.purlin(0, append([]string{"add", "--facts-only"}, types...)...)
	moved.write("main.go", u.read(filepath.Join("testdata", program, "main.go")))
	return &moved
}

// pulumi returns the real command in the user's folder, with a new backend.
func (u *user) pulumi() func(args ...string) string {
	command := pulumicli.New(u)
	command.Dir, command.Env = u.dir, append(command.Env, "PULUMI_CONFIG_PASSPHRASE="+u.phrase)
	return command.Run
}

// run returns what purlin wrote, standard output last.
func (u *user) run(status int, args ...string) string {
	u.Helper()
	stdout, stderr := purlincli.CLI{Dir: u.dir, Env: u.env, Secret: u.secret}.Run(u, status, args...)
	return stderr + stdout
}

func (u *user) purlin(status int, args ...string) string {
	u.Helper()
	return u.run(status, append(args, "--stack", u.stack)...)
}

func (u *user) says(output string, texts ...string) {
	u.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			u.Errorf("the output lacks %q:\n%s", text, output)
		}
	}
}

// does runs a command and checks its summary.
func (u *user) does(want plan.Summary, args ...string) {
	u.Helper()
	output := u.purlin(0, append(args, "--json", "--yes")...)
	if got := purlincli.Summary(u, output); got != want {
		u.Fatalf("purlin %v: %+v, want %+v\n%s", args, got, want, output)
	}
}

func (u *user) kube(method, path string, body value.Value) value.Value {
	u.Helper()
	text := ""
	if !body.IsNull() {
		text = string(body.JSON())
	}
	status, reply := cluster.Do(u, method, "/api/v1/namespaces"+path, text)
	if status >= 300 {
		u.Fatalf("%s %s: %s", method, path, reply)
	}
	return reply
}

func (u *user) get(path string) value.Value { u.Helper(); return u.kube("GET", path, value.Value{}) }

func (u *user) parse(text string) value.Value {
	u.Helper()
	v, err := value.ParseJSON([]byte(text))
	u.check(err)
	return v
}

func (u *user) export(path string) []checkpoint.Resource {
	u.Helper()
	resources, err := checkpoint.Read(path, func(name string) string { return map[string]string{"PULUMI_CONFIG_PASSPHRASE": u.phrase}[name] })
	u.check(err)
	return resources
}

// deploy makes the objects of an export as Pulumi's providers do, and fills in its outputs.
func (u *user) deploy(resources []checkpoint.Resource) {
	for i, r := range resources {
		switch token := r.URN.Type(); {
		case strings.HasPrefix(token, "kubernetes:"):
			resources[i].Outputs = u.deployKubernetes(r)
		case strings.HasPrefix(token, "google-native:"):
			resources[i].Outputs = u.deployGoogle(r)
		}
	}
}

func (u *user) deployKubernetes(r checkpoint.Resource) value.Object {
	namespace, name, _ := strings.Cut(r.ID, "/")
	collection, manager := "/"+namespace+"/"+strings.ToLower(r.Inputs["kind"].Text())+"s", r.Outputs["__fieldManager"].Text()
	method, path, body := "APPLY", collection+"/"+name, r.Inputs.Value()
	if manager == "pulumi-kubernetes" { // client-side apply
		method, path = "POST", collection
		body = body.With(value.Keys("metadata", "annotations", lastApplied), value.String(string(body.JSON())))
	}
	outputs := u.kube(method, path+"?fieldManager="+manager, body).SecretLike(r.Inputs.Value()).Fields().Clone()
	outputs["__fieldManager"], outputs["__inputs"] = value.String(manager), r.Inputs.Value()
	return outputs
}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

func (u *user) deployGoogle(r checkpoint.Resource) value.Object {
	path, body := "/compute.googleapis.com/"+strings.TrimPrefix(r.ID, "https://www.googleapis.com/"), r.Inputs.Clone()
	for _, name := range []string{"__autonamed", "project", "zone", "region"} {
		delete(body, name)
	}
	u.callGoogle("POST", path[:strings.LastIndexByte(path, '/')], body.Value().JSON())
	return u.callGoogle("GET", path, nil).With(value.Keys("__inputs"), r.Inputs.Value().Secret()).Fields()
}

func (u *user) callGoogle(method, path string, body []byte) value.Value {
	u.Helper()
	w, request := httptest.NewRecorder(), httptest.NewRequest(method, path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if u.google.ServeHTTP(w, request); w.Code != http.StatusOK {
		u.Fatalf("%s %s: %s", method, path, w.Body)
	}
	return u.parse(w.Body.String())
}

// versions maps each object of a namespace to its uid and resourceVersion.
func (u *user) versions(namespace string) value.Value {
	all := value.Object{}
	for _, plural := range []string{"configmaps", "secrets", "services"} {
		for _, item := range u.get("/" + namespace + "/" + plural).Get("items").Items() {
			if name := item.Get("metadata", "name").Text(); name != "kube-root-ca.crt" {
				all[name] = value.List(item.Get("metadata", "uid"), item.Get("metadata", "resourceVersion"))
			}
		}
	}
	return all.Value()
}

// untouched checks that work writes to neither cloud.
func (u *user) untouched(namespace string, work func()) {
	u.Helper()
	before := u.versions(namespace)
	u.google.ClearRequests()
	work()
	if after := u.versions(namespace); before.IsZero() || !value.Equal(before, after) {
		u.Errorf("the objects were %s, and are %s", before, after)
	}
	for _, request := range u.google.Requests() {
		if request.Verb != http.MethodGet {
			u.Errorf("Google was sent %s %s", request.Verb, request.Path)
		}
	}
}

// has checks pairs of a path and the JSON that v holds there.
func (u *user) has(v value.Value, pairs ...string) {
	u.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, err := value.ParsePath(pair[0])
		if u.check(err); v.At(path).String() != pair[1] {
			u.Errorf("%s is %s, want %s", path, v.At(path), pair[1])
		}
	}
}
