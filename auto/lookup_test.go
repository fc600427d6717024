package auto_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

const labHoldsNothing = "holdings: {none: [lab_*]}"

type foundThing struct {
	ID    purlin.Output[string]        `purlin:"id"`
	Size  purlin.Output[purlin.Number] `purlin:"size"`
	Token purlin.Output[string]        `purlin:"token"`
}

func lookupThing(ctx *purlin.Context, name purlin.Input[string], opts ...purlin.Option) *foundThing {
	found, _ := binding.Invoke[foundThing](ctx, lab+":LookupThing", &noteArgs{Name: name}, opts) // an error fails the run by itself
	return found
}

func noteOf(ctx *purlin.Context, name string, text purlin.Input[string]) error {
	_, err := binding.New[note](ctx, lab+":Note", name, &noteArgs{purlin.String(name), text}, nil)
	return err
}

func lookups(world *tofutest.World) int {
	return len(slices.DeleteFunc(world.Calls(), func(call string) bool { return !strings.HasPrefix(call, "lookup") }))
}

func TestAnApplyUsesThePlansAnswer(t *testing.T) {
	t.Parallel()
	world := tofutest.NewWorld(t)
	world.Put("x1", map[string]any{"id": "x1", "name": "x", "size": 7, "token": "token-of-x"})
	stack, _ := labStack(t, world, labHoldsNothing)
	stack.Program = func(ctx *purlin.Context) error {
		found := lookupThing(ctx, purlin.String("x"))
		ctx.Export("token", found.Token)
		ctx.Export("id", found.ID)
		ctx.Export("hidden", lookupThing(ctx, purlin.Secret(purlin.String("x"))).ID)
		return noteOf(ctx, "a", purlin.Sprintf("%d", found.Size))
	}
	result, err := stack.Up(t.Context(), auto.Options{Approve: func(*auto.Plan) error {
		world.Put("x1", map[string]any{"id": "x1", "name": "x", "size": 8})
		return nil
	}})
	expecting(t, "")(result, err)
	if text := world.Objects()["a"]["text"]; text != "7" || lookups(world) != 2 {
		t.Errorf("the note says %v after the calls %v", text, world.Calls())
	}
	if out := result.Outputs; !out["token"].HasSecret() || !out["hidden"].HasSecret() || out["id"].HasSecret() {
		t.Errorf("the outputs are %v", out)
	}
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	if text := world.Objects()["a"]["text"]; text != "8" {
		t.Errorf("after another run the note says %v", text)
	}
}

func TestALookupWaitsForAPendingChange(t *testing.T) {
	t.Parallel()
	type thingArgs struct {
		Name purlin.Input[string] `purlin:"name"`
		Size purlin.NumberInput   `purlin:"size"`
	}
	type thing struct {
		purlin.ResourceBase
		Name purlin.Output[string] `purlin:"name"`
	}
	world, size := tofutest.NewWorld(t), purlin.Int(1)
	stack, _ := labStack(t, world, labHoldsNothing)
	stack.Program = func(ctx *purlin.Context) error {
		made, err := binding.New[thing](ctx, lab+":Thing", "x", &thingArgs{purlin.String("x"), size}, nil)
		if err != nil {
			return err
		}
		byName, byOption := lookupThing(ctx, made.Name), lookupThing(ctx, purlin.String("x"), purlin.DependsOn(made))
		if err := noteOf(ctx, "a", purlin.Sprintf("%v", byName.Size)); err != nil {
			return err
		}
		return noteOf(ctx, "b", purlin.Sprintf("%v", byOption.Size))
	}
	for _, want := range []string{"1", "2"} {
		before := lookups(world)
		expecting(t, "")(stack.Up(t.Context(), auto.Options{Approve: func(*auto.Plan) error {
			if lookups(world) != before {
				t.Error("the plan has read what is about to change")
			}
			return nil
		}}))
		if objects := world.Objects(); objects["a"]["text"] != want || objects["b"]["text"] != want {
			t.Fatalf("want the size %s in %v", want, objects)
		}
		if result, err := stack.Up(t.Context(), auto.Options{}); err != nil || result.Plan.HasChanges() {
			t.Fatalf("a further run has changes, or fails: %v", err)
		}
		size++
	}
	expecting(t, "")(stack.Destroy(t.Context(), auto.Options{}))
	if calls := world.Calls(); calls[len(calls)-1] != "delete x" {
		t.Errorf("what uses a lookup does not depend on what that does: %v", calls)
	}
}

func TestALookupThroughAProviderThatIsNotKnownYet(t *testing.T) {
	t.Parallel()
	home, other := tofutest.NewWorld(t), tofutest.NewWorld(t)
	other.Put("x1", map[string]any{"id": "x1", "name": "x"})
	stack, _ := labStack(t, home, labHoldsNothing)
	stack.Program = func(ctx *purlin.Context) error {
		ticket, err := binding.New[note](ctx, lab+":Ticket", "server", &noteArgs{Name: purlin.String("server")}, nil)
		if err != nil {
			return err
		}
		dir := purlin.Apply(ticket.ID, func(string) (string, error) { return filepath.Clean(other.Dir), nil })
		provider, err := binding.NewProvider(ctx, lab, "other", &labSettings{Dir: dir}, nil)
		if err != nil {
			return err
		}
		return noteOf(ctx, "a", lookupThing(ctx, purlin.String("x"), purlin.Provider(provider)).ID)
	}
	if _, err := stack.Preview(t.Context(), auto.Options{}); err != nil || lookups(home)+lookups(other) > 0 {
		t.Fatalf("the preview gives %v after the calls %v and %v", err, home.Calls(), other.Calls())
	}
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	if text := home.Objects()["a"]["text"]; text != "x1" {
		t.Errorf("the note says %v", text)
	}
	expecting(t, "")(stack.Destroy(t.Context(), auto.Options{}))
}

func TestAFailedLookupDeletesNothing(t *testing.T) {
	t.Parallel()
	world := tofutest.NewWorld(t)
	stack, _ := labStack(t, world, labHoldsNothing)
	expecting(t, "")(stack.Up(t.Context(), auto.Options{}))
	stack.Program = func(ctx *purlin.Context) error {
		lookupThing(ctx, purlin.Secret(purlin.String("a-secret-name"))) // nothing uses it
		return nil
	}
	_, err := stack.Up(t.Context(), auto.Options{})
	for _, text := range []string{"lookup_test.go:", "purlin/lab:LookupThing: name:", "nothing is named"} {
		expecting(t, text)(auto.Result{}, err)
	}
	if strings.Contains(err.Error(), "a-secret-name") || len(world.Objects()) != 1 {
		t.Errorf("the error is %v, and the server holds %v", err, world.Objects())
	}
}
