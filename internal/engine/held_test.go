package engine_test

import (
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAnUnsettledIntentHoldsBackOnlyItsOwn(t *testing.T) {
	net, stuck := declare("net"), declare("stuck", "name", "x", "ref", "net.id")
	w := worldWith(t, script{net, declare("old")})
	w.faults = []fault{lostReply}
	if err := w.apply(upTo(script{net, declare("old"), stuck})); err == nil {
		t.Fatal("the reply was not lost")
	}
	w.unsettled = 100
	program := script{net, stuck, declare("user", "note", "stuck.uid"), declare("literal", "ref", "a/x"), declare("new")}
	if err := w.apply(upTo(program)); blamed(err, plan.HeldBack) != "literal stuck" || w.story() != "create new, delete old" {
		t.Errorf("up: %q, %v", w.story(), err)
	}
	excluding := upTo(script{net, stuck, declare("new", "size", "2")})
	excluding.Selection.Excludes = []string{"stuck"}
	if err := w.apply(excluding); err != nil || w.story() != "update new" {
		t.Errorf("up without it: %q, %v", w.story(), err)
	}
	// What the create may be using stays too.
	if err := w.apply(engine.Request{Mode: plan.Destroy}); blamed(err, plan.HeldBack) != "stuck" || w.story() != "delete new" {
		t.Errorf("destroy: %q, %v", w.story(), err)
	}
	w.unsettled = 0
	if err := w.apply(engine.Request{Mode: plan.Destroy}); err != nil || w.story() != "delete stuck, delete net" {
		t.Errorf("destroy, once it is settled: %q, %v", w.story(), err)
	}
}

func secretive(name string) declaration {
	d := declare(name)
	d.Inputs["word"] = value.String("canary-word").Secret()
	return d
}

func TestWithoutTheKeyWhatHasNoSecretIsStillManaged(t *testing.T) {
	keyless := func(stack *engine.Stack) { stack.Keyring = &secrets.Keyring{KeyFile: t.TempDir() + "/lost"} }
	before := script{secretive("login"), declare("user", "note", "login.uid"), declare("a", "size", "1"), declare("old")}
	w := worldWith(t, before)
	after := script{secretive("login"), declare("user", "note", "login.uid", "size", "2"), declare("a", "size", "2"), secretive("token")}
	if err := w.apply(upTo(after), keyless); !errors.Is(err, plan.HeldBack) || w.story() != "update a, delete old" {
		t.Errorf("up: %q, %v", w.story(), err)
	}
	targeted := upTo(script{secretive("login"), declare("user", "note", "login.uid"), declare("a", "size", "3")})
	targeted.Selection.Targets = []string{"a"}
	if err := w.apply(targeted, keyless); err != nil || w.story() != "update a" {
		t.Errorf("a targeted up: %q, %v", w.story(), err)
	}
	if err := w.apply(engine.Request{Mode: plan.Destroy}, keyless); !errors.Is(err, plan.HeldBack) || len(w.things) != 1 {
		t.Errorf("destroy: %q, %v", w.story(), err)
	}
	if err := w.apply(engine.Request{Mode: plan.Destroy}); err != nil || w.story() != "delete login" {
		t.Errorf("destroy, with the key back: %q, %v", w.story(), err)
	}
}
