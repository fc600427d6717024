package registry_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/cli"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// toyMode makes the test binary the purlin command, and says how that finds the toy package.
const toyMode = "PURLIN_TEST_TOY"

func TestMain(m *testing.M) {
	mode := os.Getenv(toyMode)
	if mode == "" {
		os.Exit(m.Run())
	}
	packages, toy := builtin.Registry(), toyEntry()
	if mode == "without a stand-in" {
		toy.Sandbox = registry.Sandbox{}
	}
	if mode == "listed" {
		packages.Listed = append(packages.Listed, toy)
	} else {
		packages.Resolve = func(name string) *registry.Entry { return map[string]*registry.Entry{toy.Name: toy}[name] }
	}
	os.Exit(cli.MainWith(packages))
}

const toyProgram = `package main

import (
	"github.com/purlin-iac/purlin"

	desk "shop/gen/toys/acme/desk"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		_, err := desk.NewNote(ctx, "todo", &desk.NoteArgs{Text: purlin.String("buy milk")})
		return err
	})
}
`

// command runs purlin in one project, with none of the user's state or keys.
type command struct {
	t         *testing.T
	dir, mode string
}

func (c command) run(succeeds bool, args string, wanted ...string) {
	c.t.Helper()
	cmd := exec.Command(os.Args[0], strings.Fields(args)...)
	cmd.Dir = c.dir
	cmd.Env = append(os.Environ(), toyMode+"="+c.mode, "PURLIN_STATE=", "PURLIN_KEY=", "PURLIN_PASSPHRASE=",
		"PURLIN_KEY_FILE="+filepath.Join(c.dir, "key.txt"), "GOPROXY=off")
	out, err := cmd.CombinedOutput()
	if (err == nil) != succeeds {
		c.t.Fatalf("purlin %s: %v\n%s", args, err, out)
	}
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(string(out)), " "), want) {
			c.t.Errorf("purlin %s does not say %q:\n%s", args, want, out)
		}
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || !strings.Contains(string(got), want) {
		t.Errorf("%s: got %q and %v, want %q", path, got, err, want)
	}
}

func TestAPackageIsOneEntry(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	shop, desk := filepath.Join(home, "shop"), filepath.Join(home, "desk")
	command{t, home, "resolved"}.run(true, "new shop")
	purlin := command{t, shop, "resolved"}

	purlin.run(true, "explain toy:acme/desk:Note", "Proof: a toy. It writes files.", "Holds data: no", "text string updates required",
		"tags set of string", "computed if unset, null differs from unset", "desk.NewNote(")
	purlin.run(false, "add toy:acme/desk:Nite", "did you mean toy:acme/desk:Note?")
	purlin.run(true, "add toy:acme/desk:Note", `desk "shop/gen/toys/acme/desk"`)
	purlin.run(true, "types desk note", "toy:acme/desk:Note")
	must(os.WriteFile(filepath.Join(shop, "main.go"), []byte(toyProgram), 0o600))

	purlin.run(true, "config set toy:dir "+desk)
	purlin.run(true, "config set toy:pin 918273645")
	purlin.run(true, "config list", "toy:pin", "[secret]")
	command{t, shop, "listed"}.run(false, "config set plaything:dir x", "reads only the key toy:dir")

	purlin.run(false, "doctor", "1 check failed: desk", "buy a desk")
	must(os.Mkdir(desk, 0o700))
	purlin.run(true, "doctor", "the desk is there")

	command{t, shop, "without a stand-in"}.run(false, "up --yes --sandbox", `no stand-in for the package "toy"`)
	purlin.run(true, "up --yes --sandbox")
	wantFile(t, filepath.Join(shop, ".purlin", "sandbox", "toys", "todo"), "buy milk")
	if _, err := os.Stat(filepath.Join(desk, "todo")); err == nil {
		t.Error("the sandbox reached the real desk")
	}
	purlin.run(true, "up --yes")
	wantFile(t, filepath.Join(desk, "todo"), "buy milk")
	purlin.run(true, "preview --expect-no-changes")
}

func TestIsCredential(t *testing.T) {
	packages := builtin.Registry()
	packages.Listed = append(packages.Listed, &registry.Entry{Name: "bare", Settings: registry.Settings{Prefixes: []string{"bare:"}}})
	for setting, want := range map[string]bool{
		"google:accessToken=x": true, "google-native:credentials={}": true, "kubernetes:kubeconfig={broken": true,
		"google:credentials=key.json": false, "kubernetes:kubeconfig=/a/path": false, "accessToken=x": false,
		// These packages have no function that names credentials.
		"bare:x=y": false, "purlin:x=y": false, "purlin:=y": false, ":=y": false, "unknown:accessToken=y": false,
	} {
		key, text, _ := strings.Cut(setting, "=")
		if got := packages.IsCredential(key, text); got != want {
			t.Errorf("%s: got %v, want %v", setting, got, want)
		}
	}
}
