package engine_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func (w *world) ids() string { return strings.Join(slices.Sorted(maps.Keys(w.things)), " ") }

// asFormat1 drops from state what the first format did not have.
func (w *world) asFormat1() {
	w.stored.Defaults, w.stored.Endpoints = nil, nil
	for key, r := range w.stored.Records {
		bare := *r
		bare.Defaults = nil
		w.stored.Records[key] = &bare
	}
}

func explicitProvider(name string) (declaration, func(*goal.Goal)) {
	d := declaration{Goal: goal.Goal{URN: urn.New("dev", "test", "", goal.ProviderType+"fake", name), Kind: goal.Provider}}
	return d, func(g *goal.Goal) { g.Provider = d.URN }
}

func TestTheEnvironmentMovesNothing(t *testing.T) {
	first, throughFirst := explicitProvider("first")
	second, throughSecond := explicitProvider("second")
	before := script{first, declare("x", "name", "x"), with(declare("y", "name", "y"), throughFirst)}
	after := append(slices.Clone(before), second, declare("p", "name", "p"),
		with(declare("q", "name", "q"), throughFirst), with(declare("r", "name", "r"), throughSecond))
	for name, c := range map[string]struct {
		format1 bool
		targets []string
	}{"recorded": {}, "learned": {format1: true}, "learned in a targeted run": {true, []string{"p", "q", "r"}}} {
		w := worldWith(t, before)
		w.zone = "b"
		if c.format1 {
			w.asFormat1()
		}
		req := upTo(after)
		req.Selection.Targets = c.targets
		if warnings := w.preview(t, req).Warnings; len(warnings) == 0 || !strings.Contains(warnings[0], `the environment's zone is "b"`) {
			t.Errorf("%s: the warnings are %q", name, warnings)
		}
		if err := w.apply(req); err != nil || w.ids() != "a/p a/q a/r a/x a/y" || w.stored.Defaults["fake"]["zone"] != "a" {
			t.Errorf("%s: %v, with %s and the defaults %v", name, err, w.ids(), w.stored.Defaults)
		}
	}
}

func TestASettingMovesTheStackAndItsRemovalDoesNot(t *testing.T) {
	program := script{declare("x", "name", "x")}
	w := worldWith(t, program)
	if err := w.apply(upTo(program), settings(value.Object{"fake:zone": value.String("c")})); err != nil || w.ids() != "c/x" {
		t.Fatalf("%v, with %s", err, w.ids())
	}
	if err := w.apply(upTo(program)); err != nil || w.ids() != "c/x" {
		t.Errorf("%v, with %s", err, w.ids())
	}
}

func TestAnExplicitProviderKeepsItsOwnDefaults(t *testing.T) {
	provider, through := explicitProvider("p")
	program := script{provider, declare("x", "name", "x"), with(declare("y", "name", "y"), through)}
	w, inC := newWorld(moment{}), settings(value.Object{"fake:zone": value.String("c")})
	for _, w.zone = range []string{"a", "b"} {
		if err := w.apply(upTo(program), inC); err != nil || w.ids() != "a/y c/x" {
			t.Errorf("with %s in the environment: %v, and %s", w.zone, err, w.ids())
		}
	}
}

func onServer(name string) func(*engine.Stack) {
	return func(stack *engine.Stack) {
		pkg, _ := stack.Packages("fake")
		pkg.Endpoint = func() *engine.Endpoint {
			return &engine.Endpoint{Name: name, Check: func(recorded string) error {
				if recorded != name {
					return plan.Elsewhere
				}
				return nil
			}}
		}
		stack.Packages = only(pkg)
	}
}

func TestAStackKeepsToItsServer(t *testing.T) {
	program := script{declare("x"), declare("y")}
	for _, format1 := range []bool{false, true} {
		home := newWorld(moment{})
		if err := home.apply(upTo(program), onServer("home")); err != nil {
			t.Fatal(err)
		}
		if format1 {
			home.asFormat1()
		}
		away := newWorld(moment{stored: home.stored})
		for _, req := range []engine.Request{
			upTo(program), {Mode: plan.Refresh}, {Mode: plan.Destroy}, {Mode: plan.Up, Program: program, TrustState: true},
		} {
			if err := away.apply(req, onServer("away")); !errors.Is(err, plan.Elsewhere) || away.stored.Serial != home.stored.Serial {
				t.Errorf("%s elsewhere, with format 1 %v: %q, %v", req.Mode, format1, away.story(), err)
			}
		}
		if err := home.apply(upTo(program), onServer("home")); err != nil || home.stored.Endpoints["fake"] != "home" {
			t.Errorf("at home: %v, and it records %v", err, home.stored.Endpoints)
		}
	}
}
