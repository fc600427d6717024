package monitor_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// flag returns a field that the stubs do not know, set to true.
func flag(number protowire.Number) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, number, protowire.VarintType), 1)
}

func forEachClient(t *testing.T, test func(*stack)) {
	for _, old := range []bool{false, true} {
		t.Run(fmt.Sprint("old=", old), func(t *testing.T) {
			s := newStack(t)
			s.old = old
			test(s)
		})
	}
}

func withKept(c *client) {
	c.register(&request{Name: "kept"})
	c.exports["version"] = value.Int(1)
}

func TestAFailedStepStopsOnlyWhatWaitsForIt(t *testing.T) {
	forEachClient(t, func(s *stack) {
		s.settle(withKept)
		outputs, err := s.up(func(c *client) {
			c.register(&request{Name: "apart"})
			if broken := c.register(&request{Name: "broken"}); broken != nil {
				child := c.register(&request{Name: "child", Parent: broken.GetUrn()})
				c.register(&request{Name: "after", Dependencies: []string{child.GetUrn()}})
				c.register(&request{Name: "smuggled", Object: c.wire(`{"peer":{"$unknown":true}}`)})
			}
		})
		if want := `core/v1:Thing "broken": out of stock`; err == nil || err.Error() != want {
			s.Errorf("got %v, want %q alone", err, want)
		}
		s.wantThings("home/apart", "home/kept")
		s.wantValue(outputs.Value(), `{"version":1}`)
	})
}

func TestAFailedReadIsToldOnce(t *testing.T) {
	forEachClient(t, func(s *stack) {
		_, err := s.up(func(c *client) {
			read, err := c.rpc.ReadResource(c.Context(), &pulumirpc.ReadResourceRequest{Type: thing, Name: "r", Id: "none"})
			c.must(err)
			c.register(&request{Name: "after", Dependencies: []string{read.GetUrn()}})
		})
		if s.wantError(err, `"r": nothing exists`); len(diag.Split(err)) != 1 {
			s.Errorf("got more than one problem: %v", err)
		}
	})
}

func TestResourcesInsideACallbackTakeAnotherRound(t *testing.T) {
	forEachClient(t, func(s *stack) {
		outputs := s.settle(func(c *client) {
			ip := c.decoded(c.register(&request{Name: "a"}).GetObject()).Get("status", "ip")
			if ip.Text() == "" {
				return
			}
			if late := c.register(&request{Name: ip.Text()}); late != nil {
				c.exports["last"] = value.String(c.register(&request{Name: "z", Dependencies: []string{late.GetUrn()}}).GetId())
			}
		})
		s.wantThings("home/10.0.0.1", "home/a", "home/z")
		s.wantValue(outputs.Value(), `{"last":"home/z"}`)
	})
}

func TestAProgramThatEndsBadlyDeletesNothing(t *testing.T) {
	s := newStack(t)
	s.settle(withKept)
	for want, body := range map[string]func(*client){
		"program failed: no quota": func(c *client) { c.failure = errors.New("no quota") },
		"exited before":            func(c *client) { c.quits = true },
		"logged, with status 0": func(c *client) {
			_, _ = c.log.Log(c.Context(), &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_ERROR, Message: "logged, with status 0"})
		},
	} {
		for _, inPreview := range []bool{true, false} {
			outputs, err := s.up(func(c *client) {
				if c.register(&request{Name: "new", Object: c.wire(fmt.Sprintf(`{"case":%q}`, want))}); c.preview == inPreview {
					body(c)
				}
			})
			s.wantError(err, want)
			if s.wantValue(outputs.Value(), `{"version":1}`); s.get("home/kept") == nil {
				t.Fatalf("%s: a thing was deleted", want)
			}
		}
	}
}

func TestRefusalsFailThePlanThoughTheProgramIgnoresThem(t *testing.T) {
	s := newStack(t)
	ctx := t.Context()
	newer := &request{Name: "x"}
	newer.ProtoReflect().SetUnknown(slices.Concat(flag(900), flag(901)))
	cases := map[string]func(*client){
		`calling aws:index:getRegion: Purlin does not support the Pulumi package "aws"`: func(c *client) {
			_, _ = c.invoke("aws:index:getRegion", "", `{}`)
		},
		"calling toy:helm:template: no such function": func(c *client) {
			_, _ = c.invoke("toy:helm:template", "", `{}`)
		},
		`hooks, such as "h"`: func(c *client) {
			_, _ = c.rpc.RegisterResourceHook(ctx, &pulumirpc.RegisterResourceHookRequest{Name: "h"})
		},
		`parameterized package "tf"`: func(c *client) {
			_, _ = c.rpc.RegisterPackage(ctx, &pulumirpc.RegisterPackageRequest{
				Name: "toy", Parameterization: &pulumirpc.Parameterization{Name: "tf"},
			})
		},
	}
	for want, req := range map[string]*request{
		`s3/bucket:Bucket "x": Purlin does not support the Pulumi package "aws"`: {Type: "aws:s3/bucket:Bucket", Name: "x"},
		`the Pulumi package "gcp"`:            {Type: "pulumi:providers:gcp", Name: "x"},
		"the remote component toy:helm:Chart": {Type: "toy:helm:Chart", Name: "x", Remote: true},
		"a transform failed":                  {Name: "x", Transforms: []*pulumirpc.Callback{{}}},
		"the hooks option": {
			Name: "x", Hooks: &pulumirpc.RegisterResourceRequest_ResourceHooksBinding{AfterDelete: []string{"h"}},
		},
		"the replaceWith option":                     {Name: "x", ReplaceWith: []string{"u"}},
		"the replacementTrigger option":              {Name: "x", ReplacementTrigger: structpb.NewBoolValue(false)},
		"newer Pulumi SDK (field 901 of its request": newer,
		`deletedWith on core/v1:Thing "retained"`:    {Name: "x", DeletedWith: prefix + thing + "::retained"},
		`"soon" is not a duration`: {
			Name: "x", CustomTimeouts: &pulumirpc.RegisterResourceRequest_CustomTimeouts{Update: "soon"},
		},
		"declared twice":                          {Name: "retained"},
		"name is empty":                           {},
		"parent: this program has not declared":   {Name: "x", Parent: prefix + "a:b:C::none"},
		"provider: this program has not declared": {Name: "x", Provider: "none"},
		`aliases: "x" is not a URN`:               {Name: "x", AliasURNs: []string{"x"}},
		"limit of 64 MiB": {
			Name:   "x",
			Object: &structpb.Struct{Fields: map[string]*structpb.Value{"a": structpb.NewStringValue(strings.Repeat("a", value.MaxBytes))}},
		},
	} {
		cases[want] = func(c *client) { c.register(req) }
	}
	for want, body := range cases {
		_, err := s.up(func(c *client) {
			c.register(&request{
				Name: "retained", RetainOnDelete: new(true), Hooks: &pulumirpc.RegisterResourceRequest_ResourceHooksBinding{},
				ReplacementTrigger: structpb.NewNullValue(),
			})
			body(c)
		})
		if s.wantError(err, want); err != nil && strings.Count(err.Error(), "\n") > 1 {
			t.Errorf("got more than one problem: %v", err)
		}
		s.wantThings()
	}
}

func TestARefusalIsToldOnce(t *testing.T) {
	forEachClient(t, func(s *stack) {
		_, err := s.up(func(c *client) {
			for _, name := range []string{"b", "a", "c"} {
				c.register(&request{Type: "aws:s3/bucket:Bucket", Name: name})
			}
		})
		want := `s3/bucket:Bucket "a": Purlin does not support the Pulumi package "aws"
the same for 2 more
next: Purlin runs toy; keep the rest in a stack that Pulumi runs`
		if err == nil || err.Error() != want {
			s.Errorf("got %v, want %s", err, want)
		}
	})
}

func TestLogsKeepSecrets(t *testing.T) {
	s := newStack(t)
	_, err := s.up(func(c *client) {
		group := c.register(&request{Type: "my:app:Group", Name: "g", Object: c.wire(`{"password":{"$secret":"hunter2"}}`)})
		for severity := range pulumirpc.LogSeverity(4) {
			_, err := c.log.Log(c.Context(), &pulumirpc.LogRequest{
				Severity: severity, Urn: group.GetUrn(), Message: severity.String() + " \x1b[1;36mhunter2\x1b[39m\n",
			})
			c.must(err)
		}
	})
	s.wantError(err, `my:app:Group "g": ERROR [secret]`)
	if want := []string{`my:app:Group "g": INFO [secret]`, `warning: my:app:Group "g": WARNING [secret]`}; !slices.Equal(s.printed, want) {
		t.Errorf("got %q, want %q", s.printed, want)
	}
}
