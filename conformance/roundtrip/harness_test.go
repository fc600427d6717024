package roundtrip

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/pulumicli"
	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/pulumi/pulumitest"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

const token = "s3cret-of-the-shop"

// A call that has no endpoint on the emulator, such as the one for the user's name, ends at this closed port.
const deadProxy = "http://127.0.0.1:9"

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

// project is one folder, in which both tools run with the same plugins.
type project struct {
	*testing.T
	pulumi *pulumicli.CLI
	purlin purlincli.CLI
	google *cloudtest.Cloud
}

func newProject(t *testing.T, program string, bridged ...tofutest.Provider) *project {
	p := &project{T: t, pulumi: pulumicli.New(t), google: cloudtest.Start(t, emulator.Options{LogSize: 10000})}
	t.Cleanup(func() { pulumitest.EndBridged(p.pulumi.Dir) })
	plugins := t.TempDir()
	p.check(pulumitest.LinkBridge(t.Context(), plugins))
	for _, provider := range bridged {
		p.check(pulumitest.DeclareBridged(p.pulumi.Dir, provider.Name, tofutest.Binary(t, provider)))
	}
	p.pulumi.Env = append(p.pulumi.Env, "PATH="+plugins, "HTTPS_PROXY="+deadProxy, "HTTP_PROXY="+deadProxy, "NO_PROXY=127.0.0.1",
		"CHECKPOINT_DISABLE=1", "PURLIN_GOOGLE_ENDPOINT="+p.google.URL, "PURLIN_KEY_FILE="+filepath.Join(t.TempDir(), "key.txt"))
	p.purlin = purlincli.CLI{Dir: p.pulumi.Dir, Env: p.pulumi.Env, Secret: token}
	p.program(program)
	p.pulumi.Run("stack", "init", "dev")
	p.pulumi.Run("config", "set", "--secret", "token", token)
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) program(text string) {
	p.pulumi.Write("Pulumi.yaml", "name: shop\nruntime: yaml\n"+strings.ReplaceAll(text, "EMULATOR", p.google.URL))
}

// read returns the resources of an export by their URNs.
func (p *project) read(file string) map[string]checkpoint.Resource {
	p.Helper()
	getenv := func(name string) string {
		return map[string]string{"PULUMI_CONFIG_PASSPHRASE": pulumicli.Passphrase}[name]
	}
	resources, err := checkpoint.Read(filepath.Join(p.pulumi.Dir, file), getenv)
	p.check(err)
	named := map[string]checkpoint.Resource{}
	for _, r := range resources {
		named[string(r.URN)] = r
	}
	return named
}

// adopt takes Pulumi's stack over, with an empty plan and no write, and checks that an export would give all of it back.
func (p *project) adopt() {
	p.Helper()
	p.pulumi.Run("stack", "export", "--file", "theirs.json")
	earlier := len(p.google.Requests())
	p.purlin.Run(p, 0, "adopt", "pulumi", "theirs.json", "--yes")
	for _, request := range p.google.Requests()[earlier:] {
		if request.Verb != "GET" {
			p.Errorf("adoption sent %s %s", request.Verb, request.Path)
		}
	}
	p.purlin.Run(p, 0, "state", "export", "--format", "pulumi", "ours.json")
	ours := p.read("ours.json")
	for name, theirs := range p.read("theirs.json") {
		// Purlin also marks an output that repeats a secret input, which Pulumi leaves in clear.
		theirs.Outputs = secrets.Spread(theirs.Outputs, theirs.Inputs)
		if got, want := essence(ours[name]), essence(theirs); got != want && !theirs.External {
			p.Errorf("%s came back as\n%s\nand was\n%s", name, got, want)
		}
	}
}

// essence is all of a resource, secrets and their marks included, but for the ids of providers, which are made up.
func essence(r checkpoint.Resource) string {
	r.Provider = r.Provider[:max(0, strings.LastIndex(r.Provider, "::"))]
	if strings.HasPrefix(r.Type, "pulumi:providers:") {
		r.ID, r.Outputs = "", nil
	}
	header, _ := json.Marshal(r.Header)
	tree := value.List(r.Inputs.Clone().Value(), r.Outputs.Clone().Value())
	return fmt.Sprintf("%s\n%s\n%s", header, tree, tree.Reveal().JSON())
}

func (p *project) up(want plan.Summary, flags ...string) {
	p.Helper()
	events, _ := p.purlin.Run(p, 0, append([]string{"up", "--yes", "--json"}, flags...)...)
	if strings.Contains(events, `"type":"warning"`) {
		p.Errorf("up warned:\n%s", events)
	}
	got := purlincli.Summary(p, events)
	if got.Same = 0; got != want {
		p.Fatalf("up did %+v, want %+v\n%s", got, want, events)
	}
}

// handBack gives the stack to Pulumi, which must find nothing to do.
func (p *project) handBack() {
	p.Helper()
	p.purlin.Run(p, 0, "state", "export", "--format", "pulumi", "back.json")
	if strings.Contains(p.pulumi.Read("back.json"), token) {
		p.Error("the export holds the secret in clear")
	}
	p.pulumi.Run("stack", "import", "--file", "back.json")
	p.pulumi.Run("preview", "--expect-no-changes", "--diff")
}

// outputs returns the stack's outputs as Pulumi has them.
func (p *project) outputs() value.Value {
	p.Helper()
	outputs, err := value.ParseJSON([]byte(p.pulumi.Run("stack", "output", "--json", "--show-secrets")))
	p.check(err)
	return outputs
}
