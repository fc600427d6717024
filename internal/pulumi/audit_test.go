package pulumi

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/builtin/withpulumi"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openProject(t *testing.T, project, stack string, env map[string]string) *workspace.Workspace {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), []byte("name: site\nruntime: nodejs\n"+project), 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "Pulumi.prod.yaml"), []byte(stack), 0o600))
	w, err := workspace.Open(t.Context(), workspace.Options{
		Dir: dir, Stack: "prod", OpenForeign: Open, Packages: withpulumi.Registry(), Getenv: func(name string) string { return env[name] },
	})
	check(t, err)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestEveryKeyOfPulumisFilesIsDecided(t *testing.T) {
	honored := strings.Fields("name runtime main config stackConfigDir packages plugins requiredPulumiVersion providers languages " +
		"type items default value secret encryptionsalt options")
	refused := strings.Fields("analyzers environment secretsprovider")
	noEffect := strings.Fields("description author website license template backend refresh encryptedkey")

	listed, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-json", "github.com/pulumi/pulumi/sdk/v3").Output()
	check(t, err)
	var module struct{ Dir, Version string }
	check(t, json.Unmarshal(listed, &module))
	if module.Version != "v"+policy.Version {
		t.Errorf("policy.Version is %s, and the module is at %s", policy.Version, module.Version)
	}
	source, err := os.ReadFile(filepath.Join(module.Dir, "go", "common", "workspace", "project.go"))
	check(t, err)
	docs, err := os.ReadFile("../../docs/pulumi.md")
	check(t, err)
	for _, name := range []string{"Project", "ProjectOptions", "ProjectConfigType", "Plugins", "ProjectStack"} {
		keys := regexp.MustCompile(`yaml:"(\w+)`).FindAllSubmatch(regexp.MustCompile(`(?s)type `+name+` struct \{.*?\n\}`).Find(source), -1)
		if len(keys) == 0 {
			t.Errorf("found no keys of %s", name)
		}
		for _, found := range keys {
			key := string(found[1])
			isDocumented := slices.Contains(noEffect, key) && regexp.MustCompile("[`.]"+key+"`").Match(docs)
			if !slices.Contains(honored, key) && !slices.Contains(refused, key) && !isDocumented {
				t.Errorf("%s of %s must be honored, refused, or listed in docs/pulumi.md as having no effect", key, name)
			}
		}
	}
}

func TestNothingIsPassedOver(t *testing.T) {
	const guard = `"pulumi:disable-default-providers":["*"]`
	for _, tc := range []struct{ project, stack, variable, want string }{
		{project: `config: {pulumi:disable-default-providers: ["*"]}`, want: guard},
		{project: `config: {pulumi:disable-default-providers: {value: ["*"]}}`, want: guard},
		{stack: `config: {pulumi:disable-default-provider: ["*"]}`, want: "no such setting"},
		{stack: `pulumi:disable-default-providers: ["*"]`, want: "only keys under config"},
		{stack: `config: {pulumi:tags: {team: a}}`, want: `{"team":"a"}`},
		{project: `requiredPulumiVersion: ">=3.0.0"`, want: "{}"},
		{project: `requiredPulumiVersion: "<3.0.0"`, want: "Pulumi <3.0.0 is required"},
		{project: `requiredPulumiVersion: new`, want: "not a range"},
		{project: `plugins: {analyzers: [{name: a, path: b}]}`, want: "analyzers"},
		{project: `config: {n: {type: integer}}`, stack: `config: {n: 3}`, want: `{"n":"3"}`},
		{project: `config: {n: {type: integer}}`, stack: `config: {n: many}`, want: "not the integer"},
		{project: `config: {n: {type: array, items: {type: boolean}}}`, stack: `config: {n: [true, 2]}`, want: "not the array"},
		{variable: "PULUMI_STACK", want: `PULUMI_STACK names the stack "other"`},
		{variable: "PULUMI_OPTION_TARGET", want: "PULUMI_OPTION_TARGET is set"},
	} {
		settings, err := openProject(t, tc.project, tc.stack, map[string]string{tc.variable: "other"}).Stack.Config()
		if got := fmt.Sprint(string(settings.Value().JSON()), err); !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestAdviceIsInPulumisTerms(t *testing.T) {
	advise := openProject(t, "", "", nil).Stack.Advise
	if got := advise(&diag.Error{Cause: &provider.ExistsError{ID: "a/b"}}); !strings.Contains(got, `{ import: "a/b" }`) {
		t.Errorf("got %q", got)
	}
	if got := advise(&diag.Error{Next: "the Timeout option allows more time"}); got != "the customTimeouts option allows more time" {
		t.Errorf("got %q", got)
	}
}

func TestSetAtKeepsCommentsAndNeighbors(t *testing.T) {
	const before = "config:\n  site:db: # main\n    # the port\n    port: 1 # usual\n    hosts:\n      - a # first\n      - b # second\n"
	w := openProject(t, "", before, map[string]string{"PULUMI_CONFIG_PASSPHRASE": "phrase"})
	set := func(text string, leaf value.Value) error {
		path, err := value.ParsePath(text)
		check(t, err)
		return w.Settings.SetAt(t.Context(), path, leaf)
	}
	check(t, set("db.port", value.Int(2)))
	check(t, set("db.hosts[0]", value.Value{}))
	check(t, set("db.hosts[1]", value.String("007")))
	check(t, set("db.users[0].password", value.String("hunter2").Secret()))
	check(t, set("more[0]", value.Bool(true)))
	for _, bad := range []string{"db.hosts[5]", "db.port.x", "db[0]", "db.hosts[*]", "fresh.secure"} {
		if set(bad, value.String("x")) == nil {
			t.Errorf("%s was set", bad)
		}
	}
	settings, err := w.Stack.Config()
	check(t, err)
	const want = `{"db":{"hosts":["b","007"],"port":2,"users":[{"password":"hunter2"}]},"more":[true]}`
	if got := string(settings.Value().Reveal().JSON()); got != want {
		t.Errorf("got %s", got)
	}
	text, err := os.ReadFile(filepath.Join(w.Project.Dir, "Pulumi.prod.yaml"))
	check(t, err)
	if !regexp.MustCompile(`(?s)# main.*# the port.*2 # usual.*b # second.*secure: v1:`).Match(text) {
		t.Errorf("the file is now:\n%s", text)
	}
}
