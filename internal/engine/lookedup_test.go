package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const lookedUpPassword = "canary-5f1e0c7a"

// strictCloud has one object with secret fields and, as real providers do, refuses a secret name.
type strictCloud struct{ provider.Provider }

func (c strictCloud) Lookup(context.Context, provider.LookupRequest) (*provider.Object, error) {
	data := value.Object{"password": value.String(lookedUpPassword), "username": value.String("app"), "pin": value.String("731")}
	return &provider.Object{ID: "login", Outputs: value.Object{"data": data.Value().Secret()}}, nil
}

func (c strictCloud) Check(ctx context.Context, req provider.CheckRequest) (provider.Checked, error) {
	if req.Inputs["name"].IsSecret() {
		return provider.Checked{}, errors.New("the name cannot be secret")
	}
	return c.Provider.Check(ctx, req)
}

// upAfterLookup applies a program that looks the secrets up before it declares anything.
func upAfterLookup(t *testing.T, w *world, declared script, exports value.Object) (engine.Outcome, error) {
	stack := w.stack(8)
	stack.Packages = only(engine.Package{New: func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		made, err := w.factory(ctx, config)
		return strictCloud{made}, err
	}})
	return stack.Apply(t.Context(), engine.Request{Mode: plan.Up, Program: programFunc(func(ctx context.Context, m goal.Monitor) error {
		if _, err := m.Lookup(ctx, thingType, "login", nil); err != nil {
			return err
		}
		defer m.Export(exports)
		return declared.Run(ctx, goal.Info{}, m)
	})})
}

func TestWhatALookupReadsStaysSecret(t *testing.T) {
	w := newWorld(moment{})
	outcome, err := upAfterLookup(t, w,
		script{declare("a", "name", "app-config", "dsn", "db://u:"+lookedUpPassword+"@h", "code", "pin731", "user", "app", "size", "large")},
		value.Object{"dsn": value.String("x" + lookedUpPassword), "pin": value.Int(731), "name": value.String("app-config")})
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"code":"[secret]","dsn":"[secret]","name":"app-config","size":"large","user":"[secret]","zone":"a"} ` +
		`{"dsn":"[secret]","name":"app-config","pin":"[secret]"}`
	if got := fmt.Sprint(w.stored.Sorted()[0].Object.Inputs.Value(), " ", outcome.Outputs.Value()); got != want {
		t.Errorf("stored %s, want %s", got, want)
	}
	if sent := w.things["a/app-config"].inputs["code"].Text(); sent != "pin731" {
		t.Errorf("the cloud got %q", sent)
	}
}

func TestALookedUpPasswordCannotBeAName(t *testing.T) {
	for want, c := range map[string]struct {
		declared declaration
		exports  value.Object
	}{
		"the name cannot be secret": {declared: declare("a", "name", "db-"+lookedUpPassword)},
		"Thing holds a secret":      {declared: declare("db-" + lookedUpPassword)},
		"an export holds a secret":  {declare("a"), value.Object{lookedUpPassword: value.Bool(true)}},
	} {
		w := newWorld(moment{})
		_, err := upAfterLookup(t, w, script{c.declared}, c.exports)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), lookedUpPassword) || len(w.things) > 0 {
			t.Errorf("made %d things, and ended with %v", len(w.things), err)
		}
	}
}

func TestAShortSecretDoesNotShowInAnError(t *testing.T) {
	w, a, refused := newWorld(moment{}), declare("a"), errors.New("refused")
	a.Inputs["pin"] = value.String("x7q").Secret()
	w.hook = func(context.Context, call) error {
		return provider.Failed(fmt.Errorf("%w: 'x7q' is too short", refused), nil)
	}
	_, err := w.up(script{a})
	if wantError(t, err, "'[secret]' is too short"); !errors.Is(err, refused) {
		t.Errorf("%v has lost its kind", err)
	}
}
