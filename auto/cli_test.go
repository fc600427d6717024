package auto_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
)

func password(ctx *purlin.Context) error {
	made, err := purlin.NewRandomPassword(ctx, "admin", nil)
	if err == nil {
		ctx.Export("password", made.Result)
	}
	return err
}

const passwordMain = `package main

import "github.com/purlin-iac/purlin"

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		made, err := purlin.NewRandomPassword(ctx, "admin", nil)
		ctx.Export("password", made.Result)
		return err
	})
}
`

func TestStacksPassBetweenAutoAndTheCommand(t *testing.T) {
	t.Parallel()
	f, dir := newFixture(t), t.TempDir()
	self, err := os.Executable()
	must(t, err)
	command := func(args ...string) string {
		t.Helper()
		cmd := exec.Command(self, args...)
		cmd.Dir = dir
		cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
			return strings.HasPrefix(entry, "PURLIN_") || strings.HasPrefix(entry, "GOOGLE_")
		}),
			asPurlin+"=1", "PURLIN_STATE="+f.Project.State, "PURLIN_KEY="+f.Project.Key, "PURLIN_GOOGLE_ENDPOINT="+f.server.URL)
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("purlin %v: %v\n%s", args, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	command("new", "shop")
	dir = filepath.Join(dir, "shop")

	f.Secrets = map[string]string{"token": "hunter2-hunter2"}
	f.up(auto.Summary{Create: 2})
	equal(t, "auto's secret", command("output", "token", "--show-secrets"), "hunter2-hunter2")
	command("destroy", "--yes")
	f.hasObjects(0)

	must(t, os.WriteFile(filepath.Join(dir, "main.go"), []byte(passwordMain), 0o600))
	command("stack", "new", "prod")
	command("up", "--yes", "--stack", "prod")
	f.Name, f.Program = "prod", password
	made := f.up(auto.Summary{Same: 1}).Outputs["password"].Reveal().String()
	equal(t, "the command's secret", made, command("output", "password", "--show-secrets", "--stack", "prod"))
}

func TestWhatIsLinked(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-deps", ".").Output()
	must(t, err)
	equal(t, "links the engine", strings.Contains(string(listing), "/internal/engine\n"), true)
	for _, banned := range []string{"/internal/pulumi", "/internal/cli\n", "github.com/pulumi", "github.com/spf13/cobra"} {
		equal(t, "links "+banned, strings.Contains(string(listing), banned), false)
	}
}
