package tofu_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/plugin/tofu"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// interruption is one write to the lab provider that its run does not see the end of. It is that write's Tracker.
type interruption struct {
	t     *testing.T
	world *tofutest.World
	opts  tofu.Options
	first provider.Provider
	m     provider.Mutation
}

func (in *interruption) Save(_ context.Context, progress value.Object) error {
	in.m.Progress = progress
	return nil
}
func (in *interruption) Note(value.Object) {}
func (in *interruption) Status(string)     {}

func (in *interruption) must(err error) {
	in.t.Helper()
	if err != nil {
		in.t.Fatal(err)
	}
}

func (in *interruption) open() provider.Provider {
	opened, err := tofu.New(in.opts)(in.t.Context(), provider.Config{Settings: value.Object{"dir": value.String(in.world.Dir)}})
	in.must(err)
	in.t.Cleanup(func() { in.must(opened.Close()) })
	return opened
}

func newInterruption(t *testing.T, typeName string, release tofutest.Provider) *interruption {
	t.Parallel()
	in := &interruption{t: t, world: tofutest.NewWorld(t), opts: optionsFor(t, release)}
	in.first = in.open()
	in.m = provider.Mutation{URN: urn.New("dev", "shop", "", "tofu:purlin/lab:"+typeName, "a"), Tracker: in}
	return in
}

// intend makes the intent of the step from old to some inputs, as the engine does. Without inputs it is a delete.
func (in *interruption) intend(old *provider.Object, inputs string) {
	in.m.Old, in.m.New, in.m.RequestID = old, nil, in.m.RequestID+"x"
	if inputs != "" {
		checked, err := in.first.Check(in.t.Context(), provider.CheckRequest{URN: in.m.URN, Inputs: tree(in.t, inputs), Old: old})
		in.must(err)
		in.m.New = &checked.Object
	}
	in.m.Progress = in.first.(provider.Preparer).Prepare(in.m)
}

// send makes the call amid a fault, and ends the run. If the call is held, the run gives it up once it has begun.
func (in *interruption) send(call string, fault tofutest.Fault) {
	in.world.Break(call, fault)
	ctx, cancel := context.WithCancel(in.t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		var err error
		switch call {
		case "create":
			_, err = in.first.Create(ctx, in.m)
		case "update":
			_, err = in.first.Update(ctx, in.m)
		default:
			err = in.first.Delete(ctx, in.m)
		}
		ended <- err
	}()
	if fault == tofutest.Hold {
		for len(ended) == 0 && !slices.Contains(in.world.Calls(), call+" a") {
			time.Sleep(5 * time.Millisecond)
		}
		cancel()
	}
	if err := <-ended; err == nil {
		in.t.Fatalf("the %s was not interrupted", call)
	}
	in.must(in.first.Close())
	in.world.Mend(call)
}

// settle asks a new run, which must write nothing.
func (in *interruption) settle() (*provider.Object, error) {
	writes := func() []string {
		return slices.DeleteFunc(in.world.Calls(), func(call string) bool {
			return !slices.Contains([]string{"create a", "update a", "delete a"}, call)
		})
	}
	before := writes()
	object, err := in.open().Recover(in.t.Context(), in.m)
	if after := writes(); len(after) != len(before) {
		in.t.Errorf("recovery wrote: %v", after)
	}
	return object, err
}

func TestRecoverACreate(t *testing.T) {
	const claimed, absent = "claimed", "absent"
	const note = `{"name":"a","text":"ours"}`
	theirs := func(text string) func(*interruption) {
		return func(in *interruption) { in.world.Put("a", map[string]any{"name": "a", "text": text}) }
	}
	moveMachine := func(in *interruption) { in.opts.Plugin.Replies = in.t.TempDir() }
	for name, tc := range map[string]struct {
		typeName      string
		fault         tofutest.Fault
		before, after func(*interruption)
		want          string // or else the reason for holding it back
	}{
		"never sent":               {typeName: "Ticket", want: absent},
		"reply stored":             {typeName: "Ticket", fault: tofutest.Hold, want: claimed},
		"reply lost":               {typeName: "Ticket", fault: tofutest.CrashAfter, want: "its reply was lost"},
		"reply nonsense":           {typeName: "Ticket", fault: tofutest.Nonsense, want: "made no sense"},
		"reply elsewhere":          {typeName: "Ticket", fault: tofutest.Nonsense, after: moveMachine, want: "not on this machine"},
		"named, reply lost":        {typeName: "Note", fault: tofutest.CrashAfter, want: claimed},
		"named, reply elsewhere":   {typeName: "Note", fault: tofutest.CrashAfter, after: moveMachine, want: claimed},
		"named, nothing made":      {typeName: "Note", fault: tofutest.Crash, want: absent},
		"named, a twin was there":  {typeName: "Note", fault: tofutest.Crash, before: theirs("ours"), want: "its reply was lost"},
		"named, another came next": {typeName: "Note", fault: tofutest.Crash, after: theirs("theirs"), want: "one of: a"},
	} {
		t.Run(name, func(t *testing.T) {
			in := newInterruption(t, tc.typeName, tofutest.Lab)
			if tc.before != nil {
				tc.before(in)
			}
			in.intend(nil, note)
			if tc.fault != "" {
				in.send("create", tc.fault)
			}
			in.must(in.first.Close())
			if tc.after != nil {
				tc.after(in)
			}
			object, err := in.settle()
			got := absent
			if held, ok := errors.AsType[*provider.AmbiguousError](err); ok {
				got = held.Error()
			} else {
				in.must(err)
			}
			if object != nil && in.world.Objects()[object.ID] != nil && value.Equal(object.Inputs.Value(), in.m.New.Inputs.Value()) {
				got = claimed
			}
			if !strings.Contains(got, tc.want) || (object != nil) != (tc.want == claimed) {
				t.Errorf("got %s (%v), want %s", got, object, tc.want)
			}
		})
	}
}

func TestRecoverAnUpdateOrADelete(t *testing.T) {
	for _, tc := range []struct {
		call  string
		fault tofutest.Fault
		want  string // the text in force afterwards
	}{
		{"update", tofutest.Hold, "new"}, {"update", tofutest.CrashAfter, "new"}, {"update", tofutest.Crash, "old"},
		{"delete", tofutest.Hold, ""}, {"delete", tofutest.CrashAfter, ""}, {"delete", tofutest.Crash, "old"},
	} {
		t.Run(tc.call+" "+string(tc.fault), func(t *testing.T) {
			in := newInterruption(t, "Ticket", tofutest.Lab)
			in.intend(nil, `{"name":"a","text":"old"}`)
			made, err := in.first.Create(t.Context(), in.m)
			in.must(err)
			in.first = in.open()
			in.intend(&made, map[string]string{"update": `{"name":"a","text":"new"}`}[tc.call])
			in.send(tc.call, tc.fault)
			object, err := in.settle()
			in.must(err)
			if (object == nil) != (tc.want == "") || object != nil && object.Inputs["text"].Text() != tc.want {
				t.Errorf("got %v, want the text %q", object, tc.want)
			}
		})
	}
}

func TestAStoredFailureKeepsItsObject(t *testing.T) {
	in := newInterruption(t, "Thing", tofutest.Lab)
	in.intend(nil, `{"name":"a"}`)
	if !in.m.Progress["replyKey"].IsSecret() {
		t.Error("the key to a reply with a token is no secret")
	}
	in.send("create", tofutest.Partial)
	_, err := in.settle()
	if failure, ok := errors.AsType[*provider.Failure](err); !ok || failure.Left == nil || !failure.Left.Outputs["token"].IsSecret() {
		t.Errorf("got %v", err)
	}
}

func TestAReplyInAnOlderSchemaIsNotMisread(t *testing.T) {
	in := newInterruption(t, "Thing", tofutest.OldLab)
	in.intend(nil, `{"name":"a"}`)
	in.send("create", tofutest.Hold)
	replies := in.opts.Plugin.Replies
	in.opts = optionsFor(t, tofutest.Lab)
	in.opts.Plugin.Replies = replies
	if _, err := in.settle(); err == nil || !strings.Contains(err.Error(), "go back to version 1.0.0") {
		t.Errorf("got %v", err)
	}
}

func TestARuleGivesTheIDToRecoverBy(t *testing.T) {
	in := newInterruption(t, "Note", tofutest.Lab)
	in.opts.ImportID = func(string) string { return "{text}" }
	in.first = in.open()
	in.intend(nil, `{"name":"a","text":"a"}`)
	in.send("create", tofutest.CrashAfter)
	if object, err := in.settle(); err != nil || object == nil || in.m.Progress["free"].Text() != "a" {
		t.Errorf("got %v and %v, with the progress %v", object, err, in.m.Progress)
	}
}
