package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/auth"
	detect "cloud.google.com/go/auth/credentials"
	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googleentry"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

const kubeImport = "package main\n\nimport _ \"github.com/purlin-iac/purlin/kube\"\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fakeGoogle answers in memory, by the token. Port 1 is closed, and any other is the emulator's.
type fakeGoogle struct{}

func (fakeGoogle) RoundTrip(r *http.Request) (*http.Response, error) {
	switch r.URL.Port() {
	case "":
	case "1":
		return nil, errors.New("connection refused")
	default:
		return http.DefaultTransport.RoundTrip(r)
	}
	reply := httptest.NewRecorder()
	code := map[string]int{"Bearer good": http.StatusOK, "Bearer weak": http.StatusForbidden}[r.Header.Get("Authorization")]
	if code == 0 {
		code = http.StatusUnauthorized
	}
	reply.WriteHeader(code)
	_, err := reply.WriteString("{}")
	return reply.Result(), err
}

// options see no variable but the given ones, so neither the machine's kubeconfig nor its keys.
func options(t *testing.T, dir string, env map[string]string) Options {
	all := map[string]string{"PURLIN_KEY_FILE": filepath.Join(dir, "key.txt"), "GOOGLE_PROJECT": "demo", "GOOGLE_OAUTH_ACCESS_TOKEN": "good"}
	maps.Copy(all, env)
	o := Options{Options: workspace.Options{Dir: dir, Stack: "dev", Getenv: func(name string) string { return all[name] }},
		Transport: fakeGoogle{}}
	o.Packages = builtin.Registry()
	o.Packages.Listed[0] = googleentry.New(func(*detect.DetectOptions) (*auth.Credentials, error) {
		if env["FIND"] == "" {
			t.Error("default credentials were looked up")
		}
		return nil, errors.New("none were found")
	})
	return o
}

func newProject(t *testing.T) string {
	p, err := project.New(filepath.Join(t.TempDir(), "shop"))
	must(t, err)
	_, err = gen.Add(t.Context(), gen.AddRequest{Packages: builtin.Registry(), Dir: p.Dir, Module: p.Module,
		Types: project.StarterTypes, FactsOnly: true})
	must(t, err)
	return p.Dir
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		files[path] = string(data)
		return err
	}))
	return files
}

func storeSecret(t *testing.T, dir string) {
	w, err := workspace.Open(t.Context(), options(t, dir, nil).Options)
	must(t, err)
	must(t, errors.Join(w.Settings.Set(t.Context(), "password", value.String("hunter2").Secret()), w.Close()))
}

func TestFindings(t *testing.T) {
	type texts = map[string]string
	cluster, err := controlplane.Start(t.Context(), controlplane.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	must(t, os.WriteFile(kubeconfig, cluster.Kubeconfig(), 0o600))
	standIn, err := googleentry.Serve(emulator.Options{})
	must(t, err)
	t.Cleanup(func() { must(t, standIn.Stop()) })
	emulated := standIn.Address
	starter := newProject(t)

	const wireFile = "purlin-sdk/internal/sdk/wire/message.go"
	for name, c := range map[string]struct {
		env, files      texts // a file with no text is removed
		secret, sandbox bool
		// want has, for a check, its status and some of its words. No other check may be broken.
		want texts
	}{
		"a new project": {want: texts{"go": "ok go1.", "project": "ok shop", "runtime": "ok this purlin's", "state": "ok yet to be made",
			"secrets": "ok a key is made", "google": "ok default project is demo", "cluster": "note no use of it"}},
		"no project": {files: texts{"purlin.yaml": ""}, env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "old"},
			want: texts{"project": "note purlin new", "google": "note refuses", "cluster": "note no kubeconfig"}},
		"bad project":     {files: texts{"purlin.yaml": "namme: x"}, want: texts{"project": "broken namme", "state": "note not checked"}},
		"missing type":    {files: texts{"gen": ""}, want: texts{"project": "broken purlin add"}},
		"missing runtime": {files: texts{"purlin-sdk": ""}, want: texts{"project": "broken purlin sdk", "runtime": "broken purlin sdk"}},
		"other runtime":   {files: texts{wireFile: "package wire\nconst Version = 1\n"}, want: texts{"runtime": "note purlin sdk"}},
		"newer runtime":   {files: texts{wireFile: "package wire\nconst Version = 99\n"}, want: texts{"runtime": "broken upgrade purlin"}},
		"damaged state": {files: texts{"s.db": "junk"}, env: texts{"PURLIN_STATE": "s.db"},
			want: texts{"state": "broken backup", "secrets": "note not fully"}},
		"right key": {secret: true, want: texts{"secrets": "ok opens"}},
		"lost key":  {secret: true, files: texts{"key.txt": ""}, want: texts{"secrets": "broken bring that key here"}},
		"no credentials": {env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "", "FIND": "1"},
			want: texts{"google": "broken gcloud auth application-default login"}},
		"bad key file": {env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "", "GOOGLE_CREDENTIALS": filepath.Join(starter, "go.mod")},
			want: texts{"google": "broken not a JSON object"}},
		"expired token": {env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "old"}, want: texts{"google": "broken renew"}},
		"token in settings": {files: texts{"purlin.dev.yaml": "config: {'google:accessToken': weak}"},
			want: texts{"google": "note your roles"}},
		"no default": {env: texts{"GOOGLE_PROJECT": ""}, want: texts{"google": "note config set google:project"}},
		"emulator": {env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "", "PURLIN_GOOGLE_ENDPOINT": emulated},
			want: texts{"google": "ok the emulator at"}},
		"emulator, no default": {env: texts{"GOOGLE_PROJECT": "", "PURLIN_GOOGLE_ENDPOINT": emulated},
			want: texts{"google": "note no default project"}},
		"emulator is down": {env: texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "", "PURLIN_GOOGLE_ENDPOINT": "http://127.0.0.1:1"},
			want: texts{"google": "broken purlin emulator"}},
		"sandbox": {sandbox: true, files: texts{"k.go": kubeImport},
			env:  texts{"GOOGLE_OAUTH_ACCESS_TOKEN": "", "PURLIN_STATE": "gs://real/state"},
			want: texts{"google": "ok built in", "state": "ok sandbox"}},
		"no cluster": {files: texts{"k.go": kubeImport}, want: texts{"cluster": "broken set KUBECONFIG"}},
		"a cluster":  {files: texts{"k.go": kubeImport}, env: texts{"KUBECONFIG": kubeconfig}, want: texts{"cluster": "ok answers"}},
		"own cluster": {files: texts{"k.go": kubeImport + "func _() { purlin.NewKubernetesProvider(nil, \"gke\", nil) }\n"},
			want: texts{"cluster": "note default provider"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(starter)))
			if c.secret {
				storeSecret(t, dir)
			}
			for file, text := range c.files {
				if must(t, os.RemoveAll(filepath.Join(dir, file))); text != "" {
					must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600))
				}
			}
			before, o := contents(t, dir), options(t, dir, c.env)
			o.Sandbox, o.Timeout = c.sandbox, time.Hour
			for _, f := range Run(t.Context(), o) {
				status, words, wanted := strings.Cut(c.want[f.Check], " ")
				if wanted && (f.Status != Status(status) || !strings.Contains(f.Text(), words)) || !wanted && f.Status == Broken {
					t.Errorf("got %s\nwant %q", f.Text(), c.want[f.Check])
				}
				if f.Status == Broken && f.Next == "" {
					t.Errorf("%s has no next step", f.Text())
				}
			}
			if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
				t.Errorf("the project changed:\n%s", diff)
			}
		})
	}
}

func TestWithoutGo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if got := Run(t.Context(), options(t, t.TempDir(), nil))[0]; got.Status != Broken || !strings.Contains(got.Next, "go.dev/dl") {
		t.Errorf("got %s", got.Text())
	}
}

func TestASearchThatNeverEndsIsLeftBehind(t *testing.T) {
	ctx, expire := context.WithCancel(t.Context())
	defer expire()
	o := options(t, t.TempDir(), map[string]string{"GOOGLE_OAUTH_ACCESS_TOKEN": ""})
	o.Packages.Listed[0] = googleentry.New(func(*detect.DetectOptions) (*auth.Credentials, error) {
		expire()
		<-t.Context().Done()
		return nil, errors.New("too late")
	})
	if got := fmt.Sprint(Run(ctx, o)); !strings.Contains(got, "no answer in time") {
		t.Errorf("got %s", got)
	}
}

func TestStateShowsANeedThatTheProgramNoLongerHas(t *testing.T) {
	for explicit, want := range map[state.Key]need{0: certain, 2: unused} {
		stored := state.NewSnapshot()
		stored.Records[1] = &state.Record{URN: "urn:pulumi:dev::shop::kubernetes:core/v1:Pod::web", Kind: goal.Managed, Provider: explicit}
		if got := (signs{pkg: "kubernetes"}).inState(stored); got != want {
			t.Errorf("with provider %d the need is %d, want %d", explicit, got, want)
		}
	}
}
