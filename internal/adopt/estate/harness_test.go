package estate

import (
	"flag"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/adopt"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// assigned matches the addresses that the emulator draws.
var assigned = regexp.MustCompile(`(10\.128|203\.0)\.\d+\.\d+`)

// world is a new project, and an emulator of its own.
type world struct {
	t      *testing.T
	dir    string
	google *emulator.Server
	env    map[string]string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	google, err := emulator.New(emulator.Options{LogSize: 10_000})
	must(t, err)
	server := httptest.NewServer(google)
	t.Cleanup(func() {
		server.Close()
		must(t, google.Close())
	})
	home := t.TempDir()
	w := &world{t: t, dir: filepath.Join(home, "infra"), google: google, env: map[string]string{
		"PURLIN_GOOGLE_ENDPOINT": server.URL, "PURLIN_PASSPHRASE": "for tests only", "HOME": home, "KUBECONFIG": filepath.Join(home, "none"),
	}}
	_, err = project.New(w.dir)
	must(t, err)
	return w
}

// call changes the cloud as someone's own tool would.
func (w *world) call(verb, path, body string) {
	w.t.Helper()
	request, reply := httptest.NewRequestWithContext(w.t.Context(), verb, path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	if w.google.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		w.t.Fatalf("%s %s: %s", verb, path, reply.Body)
	}
}

func (w *world) open(work func(*workspace.Workspace)) {
	w.t.Helper()
	getenv := func(name string) string { return w.env[name] }
	options := workspace.Options{Dir: w.dir, Stack: "dev", Packages: builtin.Registry(), Getenv: getenv}
	opened, err := workspace.Open(w.t.Context(), options)
	must(w.t, err)
	work(opened)
	must(w.t, opened.Close())
}

// adopt fails the test if the adoption sends anything but reads.
func (w *world) adopt(found adopt.Estate) (report adopt.Report, err error) {
	w.t.Helper()
	w.google.ClearRequests()
	w.open(func(opened *workspace.Workspace) {
		report, err = Adopt(w.t.Context(), opened, found, Options{Command: "adopt", FactsOnly: true})
	})
	for _, request := range w.google.Requests() {
		if request.Verb != http.MethodGet && !strings.HasSuffix(request.Method, "getIamPolicy") {
			w.t.Errorf("the adoption called %s", request.Method)
		}
	}
	return report, err
}

func (w *world) apply(mode plan.Mode) (summary plan.Summary) {
	w.t.Helper()
	w.open(func(opened *workspace.Workspace) {
		program := opened.Program()
		consent := func(p *plan.Plan) error {
			p.Consent("*")
			return nil
		}
		outcome, err := opened.Stack.Apply(w.t.Context(), engine.Request{Mode: mode, Program: program, Approve: consent})
		must(w.t, err)
		must(w.t, program.Close())
		summary = outcome.Summary
	})
	return summary
}

// files returns the project's, apart from the runtime and what is never committed.
func (w *world) files() map[string]string {
	files := map[string]string{}
	must(w.t, fs.WalkDir(os.DirFS(w.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == workspace.LocalDir || name == project.RuntimeDir:
			return fs.SkipDir
		case err != nil || entry.IsDir():
			files[name+"/"] = ""
			return err
		}
		text, err := os.ReadFile(filepath.Join(w.dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}

func (w *world) write(name, text string) {
	must(w.t, os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600))
}

// matchesGolden compares some of the project's files with testdata.
func (w *world) matchesGolden(name string, files []string) {
	w.t.Helper()
	var got strings.Builder
	all := w.files()
	for _, file := range files {
		got.WriteString("-- " + file + " --\n" + assigned.ReplaceAllString(all[file], "ASSIGNED"))
	}
	path := filepath.Join("testdata", name+".txtar")
	if *update {
		must(w.t, os.WriteFile(path, []byte(got.String()), 0o600))
	}
	want, err := os.ReadFile(path)
	must(w.t, err)
	if got.String() != string(want) {
		w.t.Errorf("the code is not as in %s; if that is meant, run with -update\n%s", path, &got)
	}
}
