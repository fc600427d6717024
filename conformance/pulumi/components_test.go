package pulumi

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/conformance/pulumicli"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// withShop builds the plugin of remote components, and puts it first on the PATH. It returns the plugin's folder.
func (f *folder) withShop(more ...string) string {
	bin := f.TempDir()
	build := exec.Command("go", "build", "-o", bin+string(filepath.Separator), "./pulumi-resource-shop")
	build.Dir = filepath.Join("testdata", "go")
	if output, err := build.CombinedOutput(); err != nil {
		f.Fatalf("building the plugin: %v\n%s", err, output)
	}
	path := strings.Join(slices.Concat([]string{bin}, more, []string{os.Getenv("PATH")}), string(filepath.ListSeparator))
	f.env = append(f.env, "PATH="+path, "PULUMI_HOME="+f.TempDir(), "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true")
	return bin
}

// revealed returns the outputs with their secrets.
func (f *folder) revealed() value.Value {
	f.Helper()
	return f.parse(f.output("--json", "--show-secrets"))
}

func (f *folder) parse(text string) value.Value {
	f.Helper()
	parsed, err := value.ParseJSON([]byte(text))
	f.check(err)
	return parsed
}

// exported returns the stack as Pulumi's state would hold it.
func (f *folder) exported() string {
	f.Helper()
	path := filepath.Join(f.TempDir(), "export.json")
	f.purlin(0, "state", "export", "--format", "pulumi", path)
	text, err := os.ReadFile(path)
	f.check(err)
	return string(text)
}

// family lists the resources of an export, each with its parent. Default providers are named differently.
func (f *folder) family(export string) (lines []string) {
	for _, r := range f.parse(export).Get("deployment", "resources").Items() {
		if !strings.HasPrefix(r.Get("type").Text(), "pulumi:providers:") {
			lines = append(lines, r.Get("urn").Text()+" in "+r.Get("parent").Text())
		}
	}
	slices.Sort(lines)
	return lines
}

func TestRemoteComponentFromNode(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "components", "components", "name: components\nruntime: nodejs\n")
	f.withShop()
	f.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	f.post("/api/v1/namespaces", `{"metadata":{"name":"components-default"}}`)
	f.set("kubernetes:namespace", "components-default")
	f.set("namespace", "components")
	f.set("item", "tea")
	f.set("--secret", "password", password)
	if _, stderr := f.purlin(1, "preview", "--sandbox"); !strings.Contains(stderr, "has not declared shop harmless") {
		t.Errorf("the sandbox says:\n%s", stderr)
	}
	f.up(plan.Summary{Create: 4})
	f.has(f.revealed(), "first", `"tea own stack"`, "stocked", `"tea own stack store stack"`,
		"greeting", `"Ada, we have tea own stack store stack"`, "login", `"`+password+"/"+password+` store stack"`)
	f.has(f.kube("api/v1", "configmaps/sign"), "data.item", `"tea own stack store stack"`)
	f.purlin(0, "output") // which must not show the password
	f.keepsSecret()

	f.set("item", "jam")
	f.set("name", "market")
	f.up(plan.Summary{Update: 2, Replace: 1})
	f.set("protect", "true")
	f.purlin(0, "up", "--yes")
	f.has(f.revealed(), "first", `"tea own stack"`, "greeting", `"Ada, we have jam own stack store stack"`)
	if stdout, stderr := f.purlin(1, "destroy", "--yes"); !strings.Contains(stdout+stderr, "protect") {
		t.Errorf("the children are not protected:\n%s%s", stdout, stderr)
	}

	f.set("protect", "false")
	f.set("closed", "true")
	if stdout, stderr := f.purlin(1, "up", "--yes"); !strings.Contains(stdout+stderr, "the store is closed") {
		t.Errorf("the plugin's error is lost:\n%s%s", stdout, stderr)
	}
	f.has(f.kube("api/v1", "configmaps/sign"), "data.item", `"jam own stack store stack"`)
	f.purlin(0, "config", "rm", "closed")
	f.purlin(0, "up", "--yes")
	f.does(plan.Summary{Delete: 4}, "destroy")
	f.has(f.kube("api/v1", "configmaps/sign"), "data", "null")
}

const shopProgram = `name: shops
runtime: yaml
config:
  password: {type: string, secret: true}
  item: {type: string}
resources:
  corner:
    type: shop:index:Store
    properties: {item: "${item}", password: "${password}"}
  market:
    type: shop:index:Store
    properties: {item: "more ${corner.stocked}", password: open}
outputs:
  stocked: ${market.stocked}
  login: ${corner.login}
`

func TestRemoteComponentFromYAMLAsInPulumi(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "yaml", "shops", shopProgram)
	theirs := pulumicli.New(t).WithYAML()
	path := f.withShop(pulumicli.YAMLHost(t)) + string(filepath.ListSeparator) + strings.TrimPrefix(theirs.Env[0], "PATH=")
	theirs.Env = append(theirs.Env, "PATH="+path, "PULUMI_CONFIG_PASSPHRASE=open sesame")
	theirs.Write("Pulumi.yaml", shopProgram)
	theirs.Run("stack", "init", "dev")
	theirs.Run("config", "set", "item", "tea")
	theirs.Run("config", "set", "--secret", "password", password)
	theirs.Run("up", "--yes", "--skip-preview")
	f.write("Pulumi.dev.yaml", theirs.Read("Pulumi.dev.yaml"))
	same := func() {
		t.Helper()
		if got, want := f.revealed(), f.parse(theirs.Run("stack", "output", "--json", "--show-secrets")); !value.Equal(got, want) {
			t.Errorf("the outputs are %v, and Pulumi's %v", got, want)
		}
		if got, want := f.family(f.exported()), f.family(theirs.Run("stack", "export")); len(got) != 9 || !slices.Equal(got, want) {
			t.Errorf("the resources are\n%s\nand Pulumi's\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	f.up(plan.Summary{Create: 4})
	same()
	f.does(plan.Summary{Delete: 4}, "destroy")

	// Pulumi's stack comes here, changes, and goes back.
	f.write("export.json", theirs.Run("stack", "export"))
	f.purlin(0, "adopt", "pulumi", "export.json", "--yes")
	f.set("item", "jam")
	f.up(plan.Summary{Update: 2})
	f.keepsSecret()
	theirs.Write("back.json", f.exported())
	theirs.Run("stack", "import", "--file", "back.json")
	theirs.Run("config", "set", "item", "jam")
	theirs.Run("up", "--yes", "--skip-preview", "--expect-no-changes")
	same()
}

func TestTransformsAndStashFromGo(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "go", "transforms", "name: transforms\nruntime: go\nmain: transforms\n")
	f.set("item", "tea")
	f.set("--secret", "password", password)
	f.up(plan.Summary{Create: 2})
	f.set("item", "jam")
	f.up(plan.Summary{Update: 1})
	f.has(f.revealed(), "first", `"tea own parent stack"`, "latest", `"jam own parent stack"`, "login", `"`+password+` stack"`)
	f.purlin(0, "output") // which must not show the password
	f.keepsSecret()
	f.does(plan.Summary{Delete: 2}, "destroy")
}

func TestTransformsOfChartsAndManifests(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "charts", "transformed", "name: charts\nruntime: {name: nodejs, options: {typescript: false}}\nmain: transforms.js\n")
	f.run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline")
	f.set("--secret", "password", password)
	for _, team := range []string{"north", "south"} {
		f.set("team", team)
		f.purlin(0, "up", "--yes")
		f.has(f.kube("api/v1", "services/chart-web"), "metadata.labels.team", `"`+team+`"`, "metadata.labels.stack", `"yes"`,
			"spec.ports[0].name", `"blue"`)
	}
	f.purlin(0, "preview", "--expect-no-changes")
	f.has(f.kube("api/v1", "services/release-web"), "spec.ports[0].name", `"red"`, "metadata.labels.stack", "null")
	f.has(f.kube("api/v1", "configmaps/given"), "metadata.labels.team", `"group"`)
	f.has(f.kube("api/v1", "configmaps/after"), "metadata.labels.stack", `"yes"`)
	f.keepsSecret()
	f.purlin(0, "destroy", "--yes")
	f.has(f.kube("api/v1", "services/chart-web"), "spec", "null")
	f.has(f.kube("api/v1", "secrets/chart-key"), "metadata.name", `"chart-key"`)
}
