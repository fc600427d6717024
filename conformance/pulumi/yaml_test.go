package pulumi

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/pulumicli"
	"github.com/purlin-iac/purlin/internal/plan"
)

const yamlProgram = `name: fleet
runtime: yaml
config:
  password: {type: string, secret: true}
  size: {type: integer, default: 1}
resources:
  network:
    type: google-native:compute/v1:Network
    properties: {project: demo-project, autoCreateSubnetworks: false}
  login:
    type: kubernetes:core/v1:Secret
    properties:
      metadata: {name: login}
      stringData: {password: "${password}"}
  web:
    type: kubernetes:apps/v1:Deployment
    properties:
      metadata: {name: web, annotations: {pulumi.com/skipAwait: "true", network: "${network.name}", login: "${login.metadata.name}"}}
      spec:
        replicas: ${size}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: nginx}]}
outputs:
  network: ${network.name}
  password: ${password}
`

func TestYAMLProgramOnNativePackages(t *testing.T) {
	f := newFolder(t, "yaml", "yaml", yamlProgram)
	f.env = append(f.env, "PULUMI_HOME="+f.TempDir(), "PATH="+pulumicli.YAMLHost(t))
	f.set("password", password, "--secret")
	f.up(plan.Summary{Create: 3})
	web := f.kube("apis/apps/v1", "deployments/web")
	f.has(web, "spec.replicas", "1", "metadata.annotations.login", `"login"`)
	if name := f.output("network"); !strings.HasPrefix(name, "network-") || web.Get("metadata", "annotations", "network").Text() != name {
		t.Errorf("the network is %q, and the deployment has %v", name, web.Get("metadata"))
	}
	f.set("size", "2")
	f.up(plan.Summary{Update: 1})

	// A program that fails declares less than the stack has.
	for broken, want := range map[string]string{
		"resources: {a: {type: 'kubernetes:core/v1:Nothing'}}": "unable to find resource type",
		"resources: {a: {type: 'dice:Roll'}}":                  "plugin dice is not installed",
		// The error repeats the password, which must be masked.
		"config: {password: {type: string, secret: true}}\nvariables: {a: {'fn::readFile': './missing-${password}'}}": "missing-",
	} {
		f.write("Pulumi.yaml", "name: fleet\nruntime: yaml\n"+broken)
		f.env = append(f.env, "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true")
		if stdout, stderr := f.purlin(1, "up", "--yes"); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: want %q in\n%s%s", broken, want, stdout, stderr)
		}
		f.has(f.kube("apis/apps/v1", "deployments/web"), "spec.replicas", "2")
	}
	f.keepsSecret()
	f.does(plan.Summary{Delete: 3}, "destroy")
}

func TestYAMLProgramOnAPluginFromSource(t *testing.T) {
	f := newFolder(t, "yaml-hosted", "yaml-hosted", `name: game
runtime: yaml
harmless: [dice]
packages: {dice: ./dice}
config:
  sides: {type: integer, default: 6}
resources:
  roll: {type: "dice:Roll", properties: {sides: "${sides}"}}
  score: {type: "kubernetes:core/v1:ConfigMap", properties: {metadata: {name: score, labels: {shown: "n${roll.shown}"}}}}
`)
	f.env = append(f.env, "PULUMI_HOME="+t.TempDir(), "PATH="+pulumicli.YAMLHost(t)+string(os.PathListSeparator)+os.Getenv("PATH"),
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true")
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	install.Dir = filepath.Join(f.dir, "dice")
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("npm install: %v\n%s", err, output)
	}
	f.up(plan.Summary{Create: 2})
	f.set("sides", "20")
	f.does(plan.Summary{Update: 2}, "up")
	f.has(f.kube("api/v1", "configmaps/score"), "metadata.labels.shown", `"n20"`)
	f.does(plan.Summary{Delete: 2}, "destroy")
}
