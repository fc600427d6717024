package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/e2e/setup"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

var cluster controlplanetest.Shared

var must, read = setup.Must, setup.Read

func TestMain(m *testing.M) {
	setup.ActAsPurlin()
	os.Exit(cluster.Run(m))
}

// project is a user's folder, with an emulator of its own.
type project struct {
	t      *testing.T
	dir    string
	env    map[string]string
	google *emulator.Server
}

func newProject(t *testing.T, name string, options emulator.Options, types ...string) *project {
	t.Helper()
	options.LogSize = 100_000
	sandbox := setup.NewSandbox(t, options)
	p := &project{t: t, dir: sandbox.Home, google: sandbox.Google, env: sandbox.Env}
	p.ok("new", name)
	p.dir = filepath.Join(sandbox.Home, name)
	if len(types) > 0 {
		p.ok(append([]string{"add", "--facts-only"}, types...)...)
	}
	return p
}

// useCluster points the project at the shared API server, in a namespace of its own.
func (p *project) useCluster(namespace string) {
	p.t.Helper()
	must(p.t, os.WriteFile(p.env["KUBECONFIG"], cluster.Get(p.t).Kubeconfig(), 0o600))
	if status, reply := cluster.Do(p.t, "POST", "/api/v1/namespaces", fmt.Sprintf(`{"metadata":{"name":%q}}`, namespace)); status != 201 {
		p.t.Fatalf("making a namespace: %s", reply)
	}
	p.ok("config", "set", "kubernetes:namespace", namespace)
}

func (p *project) write(name, text string) {
	p.t.Helper()
	must(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

// edit replaces pairs of texts in the program, each of which must be there.
func (p *project) edit(pairs ...string) {
	p.t.Helper()
	source := read(p.t, filepath.Join(p.dir, "main.go"))
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(source, pair[0]) {
			p.t.Fatalf("the program has no %q", pair[0])
		}
		source = strings.Replace(source, pair[0], pair[1], 1)
	}
	p.write("main.go", source)
}

// command returns purlin with none of this machine's credentials or settings.
func (p *project) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	must(p.t, err)
	cmd := exec.Command(self, args...)
	cmd.Dir = p.dir
	cmd.Env = setup.Environ(p.env)
	return cmd
}

type result struct {
	t              *testing.T
	stdout, stderr string
	status         int
}

func (p *project) run(args ...string) result {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := p.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return result{p.t, stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (p *project) exits(status int, args ...string) result {
	p.t.Helper()
	r := p.run(args...)
	if r.status != status {
		p.t.Fatalf("purlin %s: status %d, want %d\n%s%s", strings.Join(args, " "), r.status, status, r.stdout, r.stderr)
	}
	return r
}

func (p *project) ok(args ...string) result {
	p.t.Helper()
	return p.exits(0, args...)
}

func (p *project) fails(args ...string) result {
	p.t.Helper()
	return p.exits(1, args...)
}

// does runs a command with --json and checks its summary, ignoring the unchanged.
func (p *project) does(want plan.Summary, args ...string) result {
	p.t.Helper()
	r := p.ok(append(args, "--json")...)
	got := r.summary()
	if got.Same = want.Same; got != want {
		p.t.Fatalf("purlin %s: %+v, want %+v\n%s", strings.Join(args, " "), got, want, r.stdout)
	}
	return r
}

// up applies, and checks the plan before it and that the next one is empty.
func (p *project) up(want plan.Summary) result {
	p.t.Helper()
	p.does(want, "preview")
	p.google.ClearRequests()
	r := p.does(want, "up", "--yes")
	p.ok("preview", "--expect-no-changes")
	return r
}

// summary checks that every line is a JSON event, and returns the last.
func (r result) summary() plan.Summary {
	r.t.Helper()
	var last struct {
		Type string
		plan.Summary
	}
	for line := range strings.Lines(r.stdout) {
		if err := json.Unmarshal([]byte(line), &last); err != nil {
			r.t.Fatalf("%q is not a JSON event: %v", line, err)
		}
	}
	if last.Type != "summary" {
		r.t.Fatalf("the last event is not the summary:\n%s", r.stdout)
	}
	return last.Summary
}

func (r result) says(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("the output lacks %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

func (r result) omits(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("the output has %q:\n%s%s", text, r.stdout, r.stderr)
		}
	}
	return r
}

// objects returns the emulator's objects in the given collections, or in all.
func (p *project) objects(collections ...string) []value.Value {
	p.t.Helper()
	stored, err := p.google.Objects()
	must(p.t, err)
	var bodies []value.Value
	for _, object := range stored {
		if len(collections) == 0 || slices.Contains(collections, object.Collection) {
			data, err := json.Marshal(object.Body)
			must(p.t, err)
			body, err := value.ParseJSON(data)
			must(p.t, err)
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// only returns the one object of a collection.
func (p *project) only(collection string) value.Value {
	p.t.Helper()
	objects := p.objects(collection)
	if len(objects) != 1 {
		p.t.Fatalf("there are %d %s, want 1: %v", len(objects), collection, objects)
	}
	return objects[0]
}

// writes returns the emulator's mutations since its log was last cleared.
func (p *project) writes() []emulator.Request {
	return slices.DeleteFunc(p.google.Requests(), func(r emulator.Request) bool { return r.Verb == "GET" })
}

// wrote checks the methods of those mutations, in order.
func (p *project) wrote(methods ...string) []emulator.Request {
	p.t.Helper()
	var got []string
	writes := p.writes()
	for _, request := range writes {
		got = append(got, request.Method)
	}
	if !slices.Equal(got, methods) {
		p.t.Fatalf("the emulator got %v, want %v", got, methods)
	}
	return writes
}

// has checks pairs of a path and the JSON that v holds there.
func has(t *testing.T, v value.Value, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, err := value.ParsePath(pair[0])
		must(t, err)
		if got := v.At(path).String(); got != pair[1] {
			t.Errorf("%s is %s, want %s", path, got, pair[1])
		}
	}
}
