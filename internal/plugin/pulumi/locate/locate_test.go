package locate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/files"
)

// machine makes a project with the given executables around it, and keeps the finder from seeing any others.
func machine(t *testing.T, text string, executables ...string) (Finder, string) {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, folder := range map[string]string{"PATH": "bin", "PULUMI_HOME": "home", "XDG_CACHE_HOME": "cache", "HOME": "user"} {
		t.Setenv(name, filepath.Join(dir, folder))
	}
	t.Setenv("PULUMI_IGNORE_AMBIENT_PLUGINS", "")
	t.Setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
	for _, name := range executables {
		name, content, _ := strings.Cut(name, "=")
		put(t, filepath.Join(dir, name), content)
	}
	put(t, filepath.Join(dir, "Pulumi.yaml"), "name: app\n"+text)
	project, err := files.LoadProject(filepath.Join(dir, "Pulumi.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return Finder{Project: project}, dir
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
}

func TestFind(t *testing.T) {
	const name = "/pulumi-resource-dice"
	home := func(version string) string { return "home/plugins/resource-dice-v" + version + name }
	versions := []string{home("1.9.0"), home("1.10.0"), home("2.0.0-beta"), home("3.0.0"), "home/plugins/resource-dice-v3.0.0.partial"}
	source := "own/PulumiPlugin.yaml=runtime: nodejs"
	for _, tc := range []struct {
		text, version, want string
		files               []string
	}{
		{"", "", home("1.10.0"), versions},
		{"", "v1.9.0", home("1.9.0"), versions},
		{"", "1.8.0", "is not installed", versions},
		{"", "3.0.0", "is not installed", versions},
		{"", "../1", "is not a version", versions},
		{"", "1.9.0", "bin" + name, []string{home("1.9.0"), "bin" + name}},
		{"packages: {dice: dice@1.9.0}", "", home("1.9.0"), versions},
		{"packages: {other: {source: dice, version: 1.9.0, parameters: [a]}}", "", home("1.9.0"), versions},
		{"packages: {dice: github.com/a/dice@1.0.0}", "", "Git repository", nil},
		{"packages: {dice: ./own}", "", "own" + name, []string{"own" + name, "bin" + name}},
		{"plugins: {providers: [{name: dice, path: own}]}", "1.9.0", "own" + name, []string{"own" + name, "bin" + name}},
		{"plugins: {providers: [{name: dice, path: own, version: 1.0.0}]}", "1.9.0", home("1.9.0"), versions},
		{"plugins: {providers: [{name: dice, path: own}]}", "", "no executable pulumi-resource-dice", versions},
		{"packages: {dice: ./own}", "", "dependencies are not installed", []string{source, "own" + name}},
		{"packages: {dice: ./own}", "", "bin/node", []string{source, "bin/node", "node_modules/@pulumi/pulumi/cmd/run-plugin/index.js"}},
		{"packages: {dice: ./own}", "", `runtime "dotnet"`, []string{"own/PulumiPlugin.yaml=runtime: dotnet"}},
	} {
		finder, dir := machine(t, tc.text, tc.files...)
		found, err := finder.Find(t.Context(), Request{Name: "dice", Version: tc.version})
		if found.Path != filepath.Join(dir, tc.want) && (err == nil || !strings.Contains(err.Error(), tc.want)) {
			t.Errorf("%q at %q: got %+v and %v, want %s", tc.text, tc.version, found, err, tc.want)
		}
	}
}

func TestHost(t *testing.T) {
	const name = "/pulumi-language-java"
	for _, place := range []string{"bin", "home/bin", "home/plugins/language-java-v1.2.3", "beside"} {
		finder, dir := machine(t, "", place+name, "beside/pulumi", "bin/other")
		if err := os.Symlink(filepath.Join(dir, "beside/pulumi"), filepath.Join(dir, "bin/pulumi")); err != nil {
			t.Fatal(err)
		}
		if found, err := finder.Host("java"); found.Path != filepath.Join(dir, place+name) {
			t.Errorf("%s: got %+v and %v", place, found, err)
		}
		if _, err := finder.Host("dotnet"); err == nil || !strings.Contains(err.Error(), "install the Pulumi CLI") {
			t.Errorf("a missing host gave %v", err)
		}
	}
}
