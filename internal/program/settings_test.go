package program

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestARunReportsTheSettingsThatItAskedFor(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		purlin.Config(ctx, "unset", 1)
		purlin.RequireSecretConfig[string](ctx, "token")
		ctx.Export("late", purlin.Apply(purlin.Int(1), func(int64) (int, error) { return purlin.Config(ctx, "count", 0), nil }))
	})
	if want := map[string]bool{"unset": false, "token": true, "count": false}; !maps.Equal(r.use.Asked, want) {
		t.Errorf("got %v, want %v", r.use.Asked, want)
	}
	if r := mustRun(t, func(*purlin.Context) {}); r.use.Asked == nil {
		t.Error("a program that reads nothing is taken for one that cannot tell")
	}
}

func TestASecretSettingThatCannotBeOpenedIsUnknown(t *testing.T) {
	r, info := &recorder{}, goal.Info{Project: "p", Stack: "dev", Config: value.Object{"token": value.Unknown().Secret()}}
	err := Inline(func(ctx *purlin.Context) error {
		ctx.Export("required", purlin.RequireSecretConfig[int](ctx, "token"))
		ctx.Export("optional", purlin.OrElse(purlin.SecretConfig[string](ctx, "token"), purlin.String("fallback")))
		return nil
	}).Run(t.Context(), info, r)
	for _, name := range []string{"required", "optional"} {
		if got := r.exports[name]; err != nil || !got.IsUnknown() || !got.IsSecret() {
			t.Errorf("%s: got %s and %v", name, tagged(got), err)
		}
	}
}

func TestTheEngineHearsOfASecretThatNoGoalHoldsWhole(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		ctx.Export("url", purlin.Sprintf("%s@%s", purlin.Secret(purlin.String("opensesame")), widget(ctx, "later", nil).SelfLink))
	})
	if !slices.Contains(r.concealed, "opensesame") {
		t.Errorf("it heard of %q", r.concealed)
	}
}

func TestSearchSource(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.go": `package main
			// purlin.Config(ctx, "comment", 1)
			func f() { purlin.Config(ctx, "size", "small"); p.RequireSecretConfig[[]string](ctx, keys.Login); m.Get("entry") }`,
		"keys/keys.go": `package keys; const Login = "login"`,
		"guest.go": `package main; import "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"; ` +
			`var a, b = c.GetInt("n"), config.RequireSecret(ctx, "pin")`,
		"index.ts":              `import "@pulumi/pulumi"; config.getObject<string[]>('tenants'); config.requireSecret("seed")`,
		"broken.go":             `not Go`,
		"main_test.go":          `package main; var _ = purlin.Config(ctx, "test", 1)`,
		"node_modules/index.js": `require("@pulumi/pulumi").config.get("library")`,
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), text)
	}
	found := SearchSource(dir)
	want := map[string]bool{"size": false, "login": true, "n": false, "pin": true, "tenants": false, "seed": true}
	if !maps.Equal(found.Asked, want) || !found.Quoted["entry"] || found.Quoted["comment"] {
		t.Errorf("got %+v, want %v", found, want)
	}
}

func TestSecretKeysAreRemembered(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, ".purlin"), 0o700); err != nil {
		t.Fatal(err)
	}
	noteSecretKeys(dir, map[string]bool{"north": true, "south": true})
	noteSecretKeys(dir, map[string]bool{"south": false})
	if !ReadsAsSecret(dir, "north") || ReadsAsSecret(dir, "south") {
		t.Errorf("the note holds %v", notedSecretKeys(dir))
	}
}
