package pulumi

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/builtin/withpulumi"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// openWith opens stack prod of a project that has the given files beside its Pulumi.yaml.
func openWith(t *testing.T, files map[string]string) *workspace.Workspace {
	dir := t.TempDir()
	files["Pulumi.yaml"] = "name: site\nruntime: go\n"
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options := workspace.Options{Dir: dir, Stack: "prod", OpenForeign: Open, Packages: withpulumi.Registry()}
	options.Getenv = func(name string) string { return map[string]string{"GOOGLE_REGION": "here"}[name] }
	w, err := workspace.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func TestWhatARunTakesFromAStacksFile(t *testing.T) {
	for text, want := range map[string]string{
		"config: {gcp:project: p}":                           `{"gcp:project":"p","google-native:project":"p"}`,
		"config: {gcp:project: p, google-native:project: q}": `{"gcp:project":"p","google-native:project":"q"}`,
		"config: {gcp:region: elsewhere}":                    `the environment gives the Google provider "here"`,
		"config: {gcp:userProjectOverride: 'true'}":          `{"gcp:userProjectOverride":"true"}`,
		"config: {kubernetes:deleteUnreachable: 'true'}":     `{"kubernetes:deleteUnreachable":"true"}`,
		"config: {gcp:projct: p}":                            "reads only the key google:project",
		"config: {k8s:context: c}":                           "reads only the key kubernetes:context",
		"config: {google: {value: 1, project: p}}":           "reads only the key google:project",
		"config: {google-native:projct: p}":                  "no such setting",
		"google-native:project: p":                           "only keys under config",
		"kubernetes: {context: c}":                           "only keys under config",

		"config: {allowDataLoss: a, purlin:allowDataLoss: [b]}\nallowDataLoss: [c]": `{"allowDataLoss":["c","a","b"]}`,
	} {
		w := openWith(t, map[string]string{"Pulumi.prod.yaml": text})
		settings, err := w.Stack.Config()
		if err == nil {
			err = openGoogle(t, w)
		}
		got := string(settings.Value().JSON())
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// openGoogle opens the native provider, which makes no call.
func openGoogle(t *testing.T, w *workspace.Workspace) error {
	pkg, err := w.Stack.Packages("google-native")
	if err != nil {
		t.Fatal(err)
	}
	opened, err := pkg.New(t.Context(), provider.Config{})
	if err != nil {
		return err
	}
	return opened.Close()
}

func TestThePluginsKeysConcernOnlyAStackThatUsesTheNativeProvider(t *testing.T) {
	const text = "config: {gcp:region: elsewhere, gcp:credentials: key.json, google:storageCustomEndpoint: e}"
	w := openWith(t, map[string]string{"Pulumi.prod.yaml": text})
	if _, err := w.Stack.Config(); err != nil {
		t.Error(err)
	}
	if err := openGoogle(t, w); err == nil || !strings.Contains(err.Error(), "gcp:credentials") {
		t.Errorf("the native provider opens with %v", err)
	}
}

func TestALostStackFileStopsAPlan(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"is missing now": {"purlin.prod.yaml": "key: only the state's"},
		"is empty now":   {"Pulumi.prod.yaml": "\n"},
		"passed over":    {"Pulumi.prod.yaml": "config: {}", "Pulumi.prod.yml": "config: {a: b}"},
	} {
		if _, err := openWith(t, files).Stack.SettingsFile(true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", files, err, want)
		}
	}
	w := openWith(t, map[string]string{"Pulumi.prod.yml": "config: {}"})
	if has, err := w.Stack.SettingsFile(true); !has || err != nil || w.Stacks.CheckExists(t.Context()) != nil {
		t.Errorf("Pulumi's other extension gives %v and %v", has, err)
	}
}
