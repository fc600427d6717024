package terraform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/value"
)

// endpoints maps the provider's word for an API to the start of its URLs.
var endpoints = map[string]string{
	"artifact_registry":      "artifactregistry.googleapis.com/v1/",
	"big_query":              "bigquery.googleapis.com/bigquery/v2/",
	"cloud_resource_manager": "cloudresourcemanager.googleapis.com/v1/",
	"cloud_run_v2":           "run.googleapis.com/v2/",
	"cloud_scheduler":        "cloudscheduler.googleapis.com/v1/",
	"cloud_tasks":            "cloudtasks.googleapis.com/v2/",
	"compute":                "compute.googleapis.com/compute/v1/",
	"container":              "container.googleapis.com/v1/",
	"dns":                    "dns.googleapis.com/dns/v1/",
	"iam":                    "iam.googleapis.com/v1/",
	"iam_beta":               "iam.googleapis.com/v1/",
	"kms":                    "cloudkms.googleapis.com/v1/",
	"logging":                "logging.googleapis.com/v2/",
	"monitoring":             "monitoring.googleapis.com/",
	"org_policy":             "orgpolicy.googleapis.com/v2/",
	"pubsub":                 "pubsub.googleapis.com/v1/",
	"redis":                  "redis.googleapis.com/v1/",
	"resource_manager":       "cloudresourcemanager.googleapis.com/v1/",
	"secret_manager":         "secretmanager.googleapis.com/v1/",
	"service_networking":     "servicenetworking.googleapis.com/v1/",
	"service_usage":          "serviceusage.googleapis.com/v1/",
	"spanner":                "spanner.googleapis.com/v1/",
	"sql":                    "sqladmin.googleapis.com/sql/v1beta4/",
	"storage":                "storage.googleapis.com/storage/v1/",
	"vpc_access":             "vpcaccess.googleapis.com/v1/",
}

// A call that has no endpoint above, such as the one for the user's name, ends at this closed port.
const deadProxy = "http://127.0.0.1:9"

const settings = "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n"

// tofu is OpenTofu in a folder of its own, with a provider that knows the emulator alone.
type tofu struct {
	t       *testing.T
	program string
	dir     string
	env     []string
}

func newTofu(t *testing.T, cloud string) *tofu {
	prefix, err := conda.Cached(t.Context(), "opentofu-google", "opentofu=1.11", "terraform-provider-google=7.33")
	check(t, err)
	tf := &tofu{t: t, program: filepath.Join(prefix, "bin", "tofu"), dir: t.TempDir()}
	tf.env = []string{
		"HOME=" + t.TempDir(), "TF_CLI_CONFIG_FILE=" + filepath.Join(tf.dir, "settings.tfrc"), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1",
		"HTTPS_PROXY=" + deadProxy, "HTTP_PROXY=" + deadProxy, "NO_PROXY=127.0.0.1",
	}
	check(t, os.WriteFile(filepath.Join(tf.dir, "settings.tfrc"), fmt.Appendf(nil, settings, filepath.Join(prefix, "plugins")), 0o644))

	provider := map[string]any{
		"access_token": "unused", "project": rig.Project, "region": rig.Region, "zone": rig.Zone,
		"poll_interval": "100ms", "batching": map[string]any{"send_after": "100ms"},
	}
	for api, path := range endpoints {
		provider[api+"_custom_endpoint"] = cloud + "/" + path
	}
	source := map[string]any{"google": map[string]any{"source": "registry.terraform.io/hashicorp/google"}}
	tf.write("provider.tf.json", map[string]any{
		"terraform": map[string]any{"required_providers": source},
		"provider":  map[string]any{"google": provider},
	})
	tf.run("init")
	return tf
}

func (tf *tofu) write(name string, content any) {
	data, err := json.Marshal(content)
	check(tf.t, err)
	check(tf.t, os.WriteFile(filepath.Join(tf.dir, name), data, 0o644))
}

// declare writes the configuration: one resource of each type, with these arguments.
func (tf *tofu) declare(arguments map[string]value.Object) {
	resources := map[string]any{}
	for name, object := range arguments {
		resources[name] = map[string]json.RawMessage{"it": object.Value().JSON()}
	}
	tf.write("main.tf.json", map[string]any{"resource": resources})
}

// message is a line of OpenTofu's machine-readable output.
type message struct {
	Type   string
	Change struct {
		Action   string
		Resource struct {
			Type string `json:"resource_type"`
		}
	}
	Diagnostic struct{ Severity, Summary, Detail, Address string }
}

// run returns the action that the command planned for each type. It leaves out those that stay the same.
func (tf *tofu) run(args ...string) map[string]string {
	tf.t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(tf.t.Context(), tf.program, append(args, "-json", "-input=false")...)
	command.Dir, command.Env, command.Stderr = tf.dir, tf.env, &stderr
	stdout, err := command.Output()

	actions := map[string]string{}
	var problems []string
	for line := range bytes.Lines(stdout) {
		var m message
		check(tf.t, json.Unmarshal(line, &m))
		if m.Type == "planned_change" {
			actions[m.Change.Resource.Type] = m.Change.Action
		}
		if d := m.Diagnostic; d.Severity == "error" {
			problems = append(problems, fmt.Sprintf("%s: %s %s", d.Address, d.Summary, d.Detail))
		}
	}
	if err != nil {
		tf.t.Fatalf("tofu %s: %v\n%s\n%s", args[0], err, strings.Join(problems, "\n"), &stderr)
	}
	return actions
}

// showPlan returns the known values of the plan, for a failure's message.
func (tf *tofu) showPlan() string {
	command := exec.CommandContext(tf.t.Context(), tf.program, "plan", "-no-color", "-input=false")
	command.Dir, command.Env = tf.dir, tf.env
	output, err := command.CombinedOutput()
	check(tf.t, err)
	_, changes, _ := strings.Cut(string(output), "will perform the following actions:")
	var shown strings.Builder
	for line := range strings.Lines(changes) {
		if !strings.Contains(line, "(known after apply)") {
			shown.WriteString(line)
		}
	}
	return shown.String()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
