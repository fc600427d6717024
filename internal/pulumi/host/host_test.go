package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
)

const runner = "node_modules/@pulumi/pulumi/cmd/run/index.js"

// project makes a folder with a Pulumi.yaml and empty executables, and puts only it on the PATH.
func project(t *testing.T, text string, others ...string) *files.Project {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("PULUMI_HOME", dir)
	for _, name := range append(others, "Pulumi.yaml") {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("name: app\n"+text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	p, err := files.LoadProject(filepath.Join(dir, "Pulumi.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestNodeCommand(t *testing.T) {
	p := project(t, `main: out/app.js
runtime: {name: nodejs, options: {typescript: false, tsconfig: other.json, nodeargs: '--title="a b"  --no-warnings'}}`,
		"node", "node.exe", runner, "out/app.js")
	built, err := Build(t.Context(), p, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := built.launcher.command(goal.Info{Project: "app", Stack: "dev", Preview: true}, "here")
	if !slices.Equal(got.Args[:5], []string{
		"--title=a b", "--no-warnings", "--require", p.Resolve(".purlin/preload.cjs"), p.Resolve(runner),
	}) || got.Dir != p.Resolve("out") ||
		!slices.Equal(got.Args[len(got.Args)-2:], []string{"--dry-run", "app.js"}) ||
		!slices.Equal(got.Env, []string{
			"PULUMI_NODEJS_TYPESCRIPT=false", "PULUMI_NODEJS_ROOT_DIRECTORY=" + p.Resolve("."), "PULUMI_NODEJS_TSCONFIG_PATH=other.json",
		}) {
		t.Errorf("got %+v", got)
	}
}

func TestProgramsThatCannotRun(t *testing.T) {
	for _, tc := range []struct {
		text   string
		others []string
		want   string
	}{
		{"", nil, "names no runtime"},
		{"runtime: dotnet", nil, "needs pulumi-language-dotnet"},
		{"runtime: go", nil, "no go command"},
		{"runtime: go\nmain: gone", nil, "main"},
		{"runtime: {name: go, options: {binary: bin/app}}", nil, `no executable "bin/app"`},
		{"runtime: nodejs", []string{runner}, "no node command"},
		{"runtime: nodejs", []string{"node", "node.exe"}, "npm install"},
		{`runtime: {name: nodejs, options: {nodeargs: '--title="a'}}`, []string{"node", "node.exe", runner}, "a quote is not closed"},
		{"runtime: nodejs\nconfig: {size: {type: integer}}", []string{"node", "node.exe", runner}, "purlin config set app:size"},
	} {
		built, err := Build(t.Context(), project(t, tc.text, tc.others...), nil)
		if err == nil {
			err = built.Run(t.Context(), goal.Info{}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%q: got %v, want %q", tc.text, err, tc.want)
		}
	}
}
