package terraform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/adopt"
	tfstate "github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/urn"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

// offline ends at a closed port any call that has no endpoint on loopback.
var offline = []string{
	"HTTPS_PROXY=" + deadProxy, "HTTP_PROXY=" + deadProxy, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "GOOGLE_OAUTH_ACCESS_TOKEN=unused",
}

// adoption is testdata/estate, as OpenTofu made it and as Purlin took it over.
type adoption struct {
	cloud  *cloudtest.Cloud
	state  *tfstate.State
	purlin purlincli.CLI
	// urns has what each instance became, by its address.
	urns map[string]urn.URN
}

// TestAdoptEstate is the move of a team from OpenTofu to Purlin.
func TestAdoptEstate(t *testing.T) {
	a := &adoption{cloud: cloudtest.Start(t, emulator.Options{LogSize: 1 << 20}), urns: map[string]urn.URN{}}
	mirror, home := tofutest.Mirror(t, tofutest.Google), t.TempDir()
	stateFile := applyEstate(t, a.cloud, mirror)
	data, err := os.ReadFile(stateFile)
	check(t, err)
	a.state, err = tfstate.Read(bytes.NewReader(data), stateFile)
	check(t, err)
	a.purlin = purlincli.CLI{
		Dir: filepath.Join(home, "estate"), Secret: a.state.Outputs["password"].Text(),
		Env: slices.Concat(purlincli.Environ(home, a.cloud.URL, ""), offline, []string{"PURLIN_PROVIDER_MIRROR=" + mirror}),
	}
	check(t, os.Mkdir(a.purlin.Dir, 0o755))

	a.cloud.ClearRequests()
	a.adopt(t, stateFile)
	a.wantEmptyPlan(t)
	a.wantOnlyReads(t)
	a.wantGoodCode(t)
	a.edit(t)
	a.destroy(t)
}

// applyEstate returns the path of the state.
func applyEstate(t *testing.T, cloud http.Handler, mirror string) string {
	// The provider sends each NAT with a field of its own, which Google ignores. The emulator refuses fields that it does not know.
	stray := regexp.MustCompile(`"initialNatIps":(\[]|null),`)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			t.Error(err)
		}
		r.Body = io.NopCloser(bytes.NewReader(stray.ReplaceAll(body, nil)))
		cloud.ServeHTTP(w, r)
	}))
	defer front.Close()

	tf := &tofu{t: t, program: tofutest.OpenTofu(t), dir: t.TempDir()}
	check(t, os.CopyFS(tf.dir, os.DirFS("testdata/estate")))
	settingsFile := filepath.Join(t.TempDir(), "settings.tfrc")
	check(t, os.WriteFile(settingsFile, fmt.Appendf(nil, settings, mirror), 0o644))
	tf.env = append([]string{"HOME=" + t.TempDir(), "TF_CLI_CONFIG_FILE=" + settingsFile, "CHECKPOINT_DISABLE=1"}, offline...)
	for api, path := range endpoints {
		tf.env = append(tf.env, "GOOGLE_"+strings.ToUpper(api)+"_CUSTOM_ENDPOINT="+front.URL+"/"+path)
	}
	tf.run("init")
	tf.run("apply", "-auto-approve", "-parallelism=64")
	return filepath.Join(tf.dir, "terraform.tfstate")
}

func (a *adoption) adopt(t *testing.T, stateFile string) {
	printed, _ := a.purlin.Run(t, 0, "adopt", "terraform", stateFile, "--yes", "--json", "--allow-provider", "hashicorp/random")
	for line := range strings.Lines(printed) {
		if !strings.HasPrefix(line, `{"type":"adoption"`) {
			continue
		}
		var report adopt.Report
		check(t, json.Unmarshal([]byte(line), &report))
		for _, r := range report.Resources {
			a.urns[r.Address] = r.URN
		}
	}
	native := map[string]bool{}
	for _, instance := range a.state.Instances {
		want := "tofu:hashicorp/random:"
		if instance.Provider.Name == "google" {
			want, native[instance.Type] = "google-native:", true
		}
		if got := a.urns[instance.Address()]; !strings.Contains(string(got), want) {
			t.Errorf("%s became %q, want a type of %s", instance.Address(), got, want)
		}
	}
	if len(native) < 60 {
		t.Errorf("the estate has only %d Google types", len(native))
	}
	t.Logf("resources: %d, Google types: %d", len(a.state.Instances), len(native))
}

func (a *adoption) wantEmptyPlan(t *testing.T) {
	t.Helper()
	events, _ := a.purlin.Run(t, 0, "preview", "--json")
	if got := purlincli.Summary(t, events); got != (plan.Summary{Same: len(a.state.Instances)}) {
		t.Fatalf("the plan is %+v, want %d the same\n%s", got, len(a.state.Instances), events)
	}
}

func (a *adoption) wantOnlyReads(t *testing.T) {
	requests := a.cloud.Requests()
	if len(requests) < len(a.state.Instances) {
		t.Errorf("the log has only %d calls", len(requests))
	}
	for _, r := range requests {
		if r.Verb != http.MethodGet && !strings.HasSuffix(r.Method, ".getIamPolicy") {
			t.Errorf("the adoption called %s %s", r.Verb, r.Path)
		}
	}
}

// sources returns the text of each file that a person would read, by its path.
func (a *adoption) sources(t *testing.T) map[string]string {
	paths, err := filepath.Glob(filepath.Join(a.purlin.Dir, "*.*"))
	check(t, err)
	sources := map[string]string{}
	for _, path := range paths {
		if extension := filepath.Ext(path); extension == ".go" || extension == ".yaml" {
			data, err := os.ReadFile(path)
			check(t, err)
			sources[path] = string(data)
		}
	}
	return sources
}

func (a *adoption) wantGoodCode(t *testing.T) {
	for path, source := range a.sources(t) {
		for _, text := range []string{a.purlin.Secret, "goog-terraform-provisioned", "/networks/main", "/subnetworks/", "gserviceaccount.com"} {
			if strings.Contains(source, text) {
				t.Errorf("%s holds %q", filepath.Base(path), text)
			}
		}
	}
}

// edit changes a topic, a firewall rule in a module, and a subnetwork of the second project.
func (a *adoption) edit(t *testing.T) {
	edits := []string{`"86400s"`, `"172800s"`, "35.235.240.0/20", "192.0.2.0/24", "10.8.0.0/20", "10.8.0.0/19"}
	for path, source := range a.sources(t) {
		check(t, os.WriteFile(path, []byte(strings.NewReplacer(edits...).Replace(source)), 0o600))
	}
	events, _ := a.purlin.Run(t, 0, "up", "--yes", "--json")
	if got := purlincli.Summary(t, events); got != (plan.Summary{Update: 3, Same: len(a.state.Instances) - 3}) {
		t.Fatalf("the edit did %+v, want 3 updates\n%s", got, events)
	}
	objects, err := a.cloud.Objects()
	check(t, err)
	all, err := json.Marshal(objects)
	check(t, err)
	for edit := range slices.Chunk(edits, 2) {
		if !bytes.Contains(all, []byte(edit[1])) {
			t.Errorf("the cloud lacks %s", edit[1])
		}
	}
	a.wantEmptyPlan(t)
}

// destroy holds Purlin to Terraform's own order, on top of the emulator's refusal to delete what is in use.
func (a *adoption) destroy(t *testing.T) {
	events, _ := a.purlin.Run(t, 0, "destroy", "--yes", "--json")
	started, done := map[urn.URN]int{}, map[urn.URN]int{}
	for i, line := range strings.Split(strings.TrimSpace(events), "\n") {
		var event struct {
			Type string
			URN  urn.URN
		}
		check(t, json.Unmarshal([]byte(line), &event))
		switch event.Type {
		case "start":
			started[event.URN] = i
		case "done":
			done[event.URN] = i
		}
	}
	compared := 0
	for _, user := range a.state.Instances {
		for _, used := range a.state.Instances {
			// The state names only the block, so which of several instances is used is not known.
			if used.Block() != used.Address() || !slices.Contains(user.Dependencies, used.Block()) {
				continue
			}
			compared++
			if end := done[a.urns[user.Address()]]; end == 0 || end > started[a.urns[used.Address()]] {
				t.Errorf("%s was deleted before %s, which uses it", used.Address(), user.Address())
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d dependencies were compared", compared)
	}
	objects, err := a.cloud.Objects()
	check(t, err)
	for _, o := range objects {
		stays := strings.Contains(o.Name, "/keyRings/") || strings.HasSuffix(o.Name, ".googleapis.com") // as under Terraform
		if !stays && o.Body["deleted"] != true {
			t.Errorf("%s is left over", o.Name)
		}
	}
}
