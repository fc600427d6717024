package policies

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

type shop struct {
	*testing.T
	cli   purlincli.CLI
	cloud *cloudtest.Cloud
}

func newShop(t *testing.T) shop {
	home, cloud := t.TempDir(), cloudtest.Start(t, emulator.Options{})
	s := shop{t, purlincli.CLI{Dir: home, Env: purlincli.Environ(home, cloud.URL, ""), Secret: "hunter2-hunter2"}, cloud}
	s.run(0, "new", "shop")
	s.cli.Dir = filepath.Join(home, "shop")
	s.run(0, "add", "--facts-only", "storage/v1:Bucket", "storage/v1:BucketIamMember")
	s.write("main.go", s.read("testdata/main.go.txt"))
	s.run(0, "config", "set", "google:project", "demo")
	s.run(0, "config", "set", "--secret", "token", s.cli.Secret)
	return s
}

func (s shop) run(status int, args ...string) string {
	s.Helper()
	stdout, _ := s.cli.Run(s, status, args...)
	return stdout
}

func (s shop) read(path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		s.Fatal(err)
	}
	return string(text)
}

func (s shop) write(name, text string) {
	path := filepath.Join(s.cli.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		s.Fatal(err)
	}
}

// fromManual returns the text between two lines of the page on policies.
func (s shop) fromManual(start, end string) string {
	return regexp.MustCompile(`(?s)` + start + `\n(.*?\n)` + end).FindStringSubmatch(s.read("../../docs/policies.md"))[1]
}

func (s shop) wantIn(text, part string) {
	s.Helper()
	if !strings.Contains(text, part) {
		s.Errorf("want %q in:\n%s", part, text)
	}
}

func TestAViolationStopsEveryKindOfRun(t *testing.T) {
	s := newShop(t)
	s.run(0, "config", "set", "reader", "allUsers")
	s.run(0, "preview", "--out", "plan.json")
	s.write("../org/storage.yaml", s.fromManual("<<'EOF'", "EOF"))
	const violated = "policy no-public-buckets is violated: buckets stay private"
	for _, format := range []string{"json", "markdown", "document"} {
		s.wantIn(s.run(1, "preview", "--policies", "../org", "--format", format), violated)
	}
	for _, args := range [][]string{{"preview"}, {"up", "--yes"}, {"up", "-y", "--plan", "plan.json"}, {"up", "-y", "--target", "site"}} {
		_, complaint := s.cli.Run(t, 1, append(args, "--policies", "../org")...)
		s.wantIn(complaint, violated)
	}
	s.run(1, "up", "--yes", "--policies", "")
	s.run(1, "up", "--yes", "--policies", "../missing")
	s.cloud.WantEmpty()
}

func TestOpenPolicyAgentReadsTheDocument(t *testing.T) {
	prefix, err := conda.Cached(t.Context(), "opa-1", "opa=1")
	if err != nil {
		t.Fatal(err)
	}
	s := newShop(t)
	s.write("plan.rego", s.fromManual("```rego unchecked", "```"))
	s.write("policies/all.yaml", `rules: [{name: named, types: ["*"], require: name != "admin", advisory: true}]`)
	ask := func(query string) (answer string, defined bool) {
		s.write("document.json", s.run(0, "preview", "--format", "document"))
		opa := exec.Command(filepath.Join(prefix, "bin", "opa"),
			"eval", "--fail-defined", "--format", "raw", "--data", "plan.rego", "--input", "document.json", query)
		opa.Dir = s.cli.Dir
		output, err := opa.CombinedOutput()
		return strings.TrimSpace(string(output)), err != nil
	}
	want := func(query, want string) {
		t.Helper()
		if got, defined := ask(query); got != want || defined != (want != "") {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	want("data.purlin.deny[_]", "")
	s.run(0, "up", "--yes")
	s.run(0, "config", "set", "spare", "true")
	want("data.purlin.deny[_]", "bucket spare has no grant")
	want(`[[r.name, r.action, r.before == null] | some r in input.resources]`,
		`[["site","same",false],["admin","same",false],["spare","create",true],["reader","same",false]]`)
	want(`[["inputs", "labels", "token"] in input.resources[0].before.secret, input.outputs.after.secret]`, `[true,[["token"]]]`)
	want(`[input.resources[1].after.outputs.result, input.policies.results[0].verdict]`, `[null,"violation"]`)
}
