package auto_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/install"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofurules"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

const lab = "tofu:purlin/lab"

type labSettings struct {
	Dir   purlin.Input[string] `purlin:"dir"`
	Token purlin.Input[string] `purlin:"token"`
}

type noteArgs struct {
	Name purlin.Input[string] `purlin:"name"`
	Text purlin.Input[string] `purlin:"text"`
}

type note struct {
	purlin.ResourceBase
	Text purlin.Output[string] `purlin:"text"`
}

func newNote(ctx *purlin.Context, name, text string, opts ...purlin.Option) (*note, error) {
	return binding.New[note](ctx, lab+":Note", name, &noteArgs{purlin.String(name), purlin.String(text)}, opts)
}

func oneNote(ctx *purlin.Context) error {
	_, err := newNote(ctx, "a", "text")
	return err
}

// labStack returns a stack of a project that has pinned the lab provider, and has the given rules for it.
func labStack(t *testing.T, world *tofutest.World, rules string) (auto.Stack, map[string]string) {
	t.Helper()
	dir, env := t.TempDir(), map[string]string{install.MirrorVariable: tofutest.Mirror(t)}
	getenv := func(name string) string { return env[name] }
	_, err := install.Ensure(t.Context(), install.Options{Project: dir, Getenv: getenv}, install.Address{Namespace: "purlin", Name: "lab"}, "")
	path := filepath.Join(dir, tofurules.Path("purlin/lab"))
	key, keyErr := age.GenerateX25519Identity()
	must(t, errors.Join(err, keyErr))
	if rules != "" {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(rules), 0o600))
	}
	project := auto.Project{Name: "lab", State: filepath.Join(dir, "state.db"), Files: os.DirFS(dir), Key: key.String(), Getenv: getenv}
	return auto.Stack{Project: project, Name: "dev", Program: oneNote, Config: map[string]string{"lab:dir": world.Dir}}, env
}

// expecting returns a check of a run's outcome: that its error holds a text or, given none, that there is no error.
func expecting(t *testing.T, text string) func(auto.Result, error) {
	return func(_ auto.Result, err error) {
		t.Helper()
		if (text == "") != (err == nil) || !strings.Contains(fmt.Sprint(err), text) {
			t.Fatalf("got the error %v, want %q", err, text)
		}
	}
}

func TestAChangedHostNeitherCopiesNorForgets(t *testing.T) {
	t.Parallel()
	first, second := tofutest.NewWorld(t), tofutest.NewWorld(t)
	stack, _ := labStack(t, first, "holdings: {none: [lab_note]}\nlocators: {dir: []}")
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))

	stack.Config["lab:dir"] = second.Dir
	expecting(t, "it was last seen with dir=")(stack.Up(t.Context(), auto.Options{}))
	expecting(t, "it was last seen with dir=")(stack.Refresh(t.Context(), auto.Options{}))
	expecting(t, "it was last seen with dir=")(stack.Destroy(t.Context(), auto.Options{}))
	expecting(t, "it was last seen with dir=")(stack.Up(t.Context(), auto.Options{TrustState: true}))
	if len(first.Objects()) != 1 || len(second.Objects()) != 0 {
		t.Fatalf("the servers hold %v and %v", first.Objects(), second.Objects())
	}

	// Another address for the same server. From then on, an object that is missing there has vanished.
	stack.Config["lab:dir"] = first.Dir + string(filepath.Separator)
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	first.Remove("a")
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	if len(first.Objects()) != 1 {
		t.Errorf("the server holds %v", first.Objects())
	}
}

func TestAnOpenWriteIsNotSettledOnAnotherHost(t *testing.T) {
	t.Parallel()
	first, second := tofutest.NewWorld(t), tofutest.NewWorld(t)
	stack, _ := labStack(t, first, "locators: {dir: []}")
	first.Break("create", tofutest.CrashAfter)
	expecting(t, "purlin/lab")(stack.Up(t.Context(), auto.Options{}))
	stack.Config["lab:dir"] = second.Dir
	expecting(t, "it was sent with dir=")(stack.Up(t.Context(), auto.Options{}))
	if len(second.Objects()) != 0 {
		t.Errorf("the second server holds %v", second.Objects())
	}
}

func TestAnExplicitProviderThatMovesDuringTheApply(t *testing.T) {
	t.Parallel()
	home, first, second := tofutest.NewWorld(t), tofutest.NewWorld(t), tofutest.NewWorld(t)
	stack, _ := labStack(t, home, "holdings: {none: [lab_*]}\nlocators: {dir: []}")
	at := func(world *tofutest.World) func(*purlin.Context) error {
		return func(ctx *purlin.Context) error {
			server, err := binding.New[note](ctx, lab+":Ticket", "server", &noteArgs{Name: purlin.String(filepath.Base(world.Dir))}, nil)
			if err != nil {
				return err
			}
			dir := purlin.Apply(server.ID, func(string) (string, error) { return world.Dir, nil }) // unknown in a preview
			explicit, err := binding.NewProvider(ctx, lab, "moving", &labSettings{Dir: dir}, nil)
			if err != nil {
				return err
			}
			_, err = newNote(ctx, "b", "text", purlin.Provider(explicit))
			return err
		}
	}
	stack.Program = at(first)
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	stack.Program = at(second)
	for range 2 {
		expecting(t, "it was last seen with dir=")(stack.Up(t.Context(), auto.Options{}))
	}
	if len(first.Objects()) != 1 || len(second.Objects()) != 0 {
		t.Errorf("the servers hold %v and %v", first.Objects(), second.Objects())
	}
}

func TestTheEnvironmentDoesNotMoveAHostedStack(t *testing.T) {
	t.Parallel()
	first, second := tofutest.NewWorld(t), tofutest.NewWorld(t)
	stack, env := labStack(t, first, "locators: {dir: [LAB_DIR]}")
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	stack.Config, env["LAB_DIR"] = nil, second.Dir
	expecting(t, "")(stack.Destroy(t.Context(), auto.Options{}))
	if len(first.Objects()) != 0 || len(second.Calls()) != 0 {
		t.Errorf("the first server holds %v, and the second got %v", first.Objects(), second.Calls())
	}
}

func TestAHostedTypeHoldsDataWithoutARule(t *testing.T) {
	t.Parallel()
	stack, _ := labStack(t, tofutest.NewWorld(t), "holdings: {none: [lab_thing]}")
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	stack.Program = func(ctx *purlin.Context) error {
		_, err := newNote(ctx, "other", "text")
		return err
	}
	if _, err := stack.Up(t.Context(), auto.Options{}); !errors.Is(err, auto.ErrDataLoss) {
		t.Errorf("got %v", err)
	}
}

func TestASandboxRunsOnlyHarmlessProviders(t *testing.T) {
	t.Parallel()
	world := tofutest.NewWorld(t)
	stack, _ := labStack(t, world, "")
	stack.Project.Sandbox = &auto.Sandbox{Harmless: []string{"tofu:hashicorp/tls"}}
	expecting(t, "has not declared "+lab+" harmless")(stack.Up(t.Context(), auto.Options{}))
	if calls := world.Calls(); len(calls) > 0 {
		t.Errorf("the provider got %v", calls)
	}
	stack.Project.Sandbox.Harmless = []string{lab}
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
}

func TestNoHostedProviderIsDownloaded(t *testing.T) {
	t.Parallel()
	registry := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the run asked for %s", r.URL) }))
	defer registry.Close()
	stack, env := labStack(t, tofutest.NewWorld(t), "")
	env[install.MirrorVariable], env[install.RegistryVariable] = "", registry.URL
	expecting(t, "this run downloads nothing")(stack.Up(t.Context(), auto.Options{}))
}

func TestAnExplicitHostedProvider(t *testing.T) {
	t.Parallel()
	first, second := tofutest.NewWorld(t), tofutest.NewWorld(t)
	stack, _ := labStack(t, first, "holdings: {none: [lab_note]}")
	withToken := func(token string, ran *bool) func(*purlin.Context) error {
		return func(ctx *purlin.Context) error {
			*ran = true
			address, err := newNote(ctx, "address", second.Dir)
			if err != nil {
				return err
			}
			explicit, err := binding.NewProvider(ctx, lab, "second", &labSettings{address.Text, purlin.Secret(purlin.String(token))}, nil)
			if err != nil {
				return err
			}
			_, err = newNote(ctx, "b", "text", purlin.Provider(explicit))
			return err
		}
	}
	var ran, ranRotated bool
	stack.Program = withToken("old-token-3f9a", &ran)
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	if first.Objects()["address"] == nil || second.Objects()["b"] == nil {
		t.Fatalf("the servers hold %v and %v", first.Objects(), second.Objects())
	}
	if stored, _ := os.ReadFile(stack.Project.State); strings.Contains(string(stored), "old-token-3f9a") {
		t.Error("state holds the token in clear")
	}

	stack.Program = withToken("new-token-77c1", &ranRotated)
	expecting(t, "")(stack.Refresh(t.Context(), auto.Options{}))
	if !ranRotated {
		t.Error("the refresh did not ask the program for its credentials")
	}

	stack.Program = oneNote // the provider goes with its resource
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	if len(second.Objects()) != 0 {
		t.Errorf("the second server still holds %v", second.Objects())
	}
	for _, pid := range slices.Concat(first.Processes(), second.Processes()) {
		if _, err := os.Stat("/proc/" + pid); err == nil {
			t.Errorf("the plugin %s outlived its run", pid)
		}
	}
}
