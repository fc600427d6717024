package estates

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/state"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

// folder is a place to run purlin in, against one emulator.
type folder struct {
	*testing.T
	purlincli.CLI
}

func newFolder(t *testing.T, cloud *cloudtest.Cloud, name string, env ...string) folder {
	home := t.TempDir()
	dir := filepath.Join(home, name)
	f := folder{t, purlincli.CLI{Dir: dir, Env: append(purlincli.Environ(home, cloud.URL, ""), env...), Secret: "PRIVATE KEY"}}
	f.check(os.Mkdir(dir, 0o700))
	return f
}

func (f folder) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) purlin(status int, args ...string) string {
	f.Helper()
	stdout, _ := f.CLI.Run(f, status, args...)
	return stdout
}

// deploy applies a copy of one of the examples.
func (f folder) deploy(example string) {
	root, err := filepath.Abs(filepath.Join("..", ".."))
	f.check(err)
	f.check(os.CopyFS(f.Dir, os.DirFS(filepath.Join(root, "examples", example))))
	f.check(os.RemoveAll(filepath.Join(f.Dir, ".purlin")))
	module, err := os.ReadFile(filepath.Join(f.Dir, "go.mod"))
	f.check(err)
	f.check(os.WriteFile(filepath.Join(f.Dir, "go.mod"), []byte(strings.Replace(string(module), "=> ../..", "=> "+root, 1)), 0o600))
	f.purlin(0, "up", "--yes")
}

// managed returns the stack's objects by identity.
func (f folder) managed() map[string]*state.Record {
	var export struct{ Records []*state.Record }
	f.check(json.Unmarshal([]byte(f.purlin(0, "state", "export")), &export))
	records := map[string]*state.Record{}
	for _, r := range export.Records {
		if r.Kind == goal.Managed && strings.HasPrefix(r.URN.Type(), "google-native:") {
			records[r.Object.Identity] = r
		}
	}
	return records
}

// liesIn reports whether a record is of something in a project. The project is not in itself, and a service agent is Google's.
func liesIn(project, identity string, r *state.Record) bool {
	if token := r.URN.Type(); strings.HasSuffix(token, ":Project") || strings.HasSuffix(token, ":ServiceIdentity") {
		return false
	}
	// The name of a bucket does not show its project, and the example keeps all of them in one.
	inBucket := strings.HasPrefix(identity, "//storage.") && strings.HasPrefix(project, "app")
	_, owner, _ := strings.Cut(identity, "/projects/")
	return inBucket || strings.HasPrefix(owner, project)
}

func TestLandingZone(t *testing.T) {
	cloud := cloudtest.Start(t, emulator.Options{LogSize: 100_000})
	original := newFolder(t, cloud, "zone")
	original.deploy("landing-zone")
	deployed := original.managed()
	projects := map[string]string{}
	for _, r := range deployed {
		if strings.HasSuffix(r.URN.Type(), ":Project") {
			projects[r.URN.Name()] = r.Object.Outputs["projectId"].Text()
		}
	}

	t.Log("while the stack is in the store, it keeps all that it manages")
	if said := original.purlin(0, "adopt", "project", projects["app"], "--yes"); !strings.Contains(said, "nothing to adopt") {
		t.Errorf("something was taken that the stack had not made:\n%s", said)
	}
	original.check(os.RemoveAll(original.Dir))

	var adopters []folder
	for _, name := range []string{"app", "host"} {
		adopter := newFolder(t, cloud, name)
		cloud.ClearRequests()
		adopter.purlin(0, "adopt", "project", projects[name], "--yes", "--facts-only")
		wantOnlyReads(t, cloud)
		adopter.purlin(0, "preview", "--expect-no-changes")
		compare(t, projects[name], deployed, adopter.managed())
		adopters = append(adopters, adopter)
	}

	// A bucket's objects are data, which no adoption takes, and which keeps the bucket from being deleted.
	if err := cloud.Remove("on-budget.zip"); err != nil {
		t.Fatal(err)
	}
	// The emulator refuses to delete what is still in use.
	for _, adopter := range adopters {
		adopted := adopter.managed()
		adopter.purlin(0, "destroy", "--yes")
		if left := adopter.managed(); len(left) > 0 {
			t.Errorf("%d of %d are left after destroy", len(left), len(adopted))
		}
	}
	objects, err := cloud.Objects()
	original.check(err)
	for _, object := range objects {
		isInProject := strings.HasPrefix(object.Name, "b/") || strings.Count(object.Name, "/") > 1 && strings.HasPrefix(object.Name, "projects/")
		if isInProject && !undeletable.MatchString(object.Name) {
			t.Errorf("%s is left over", object.Name)
		}
	}
}

// undeletable matches what a destroy only forgets or turns off.
var undeletable = regexp.MustCompile(`/billingInfo$|/keyRings/|/services/\w+\.googleapis\.com$`)

func compare(t *testing.T, project string, deployed, adopted map[string]*state.Record) {
	// Some services name a project by its number.
	byID := map[string]*state.Record{}
	for identity, r := range deployed {
		name, _, _ := strings.Cut(identity, "#")
		byID[strings.Replace(name, "projects/"+emulator.ProjectNumber(project), "projects/"+project, 1)+identity[len(name):]] = r
	}
	deployed = byID
	var inProject, back int
	for identity, r := range deployed {
		if !liesIn(project, identity, r) {
			continue
		}
		inProject++
		if adopted[identity] != nil {
			back++
		} else {
			t.Logf("not adopted: %s", r.URN.Label())
		}
	}
	t.Logf("%s: %d of %d came back", project, back, inProject)
	if inProject < 10 || back*100 < inProject*95 {
		t.Errorf("%s: under 95%% came back", project)
	}
	for identity := range adopted {
		if deployed[identity] == nil {
			t.Errorf("%s was adopted, though the program had not made it", identity)
		}
	}
}

func wantOnlyReads(t *testing.T, cloud *cloudtest.Cloud) {
	for _, call := range cloud.Requests() {
		verb := call.Method[strings.LastIndexByte(call.Method, '.')+1:]
		if call.Verb != http.MethodGet && verb != "getIamPolicy" && !strings.HasPrefix(verb, "list") {
			t.Errorf("the adoption sent %s %s", call.Verb, call.Path)
		}
	}
}
