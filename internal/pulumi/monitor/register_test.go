package monitor_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const prefix = "urn:pulumi:dev::shop::"

func TestLifeOfAStack(t *testing.T) {
	s := newStack(t)
	s.must(os.WriteFile(filepath.Join(s.dir, "page.html"), []byte("hi"), 0o600))
	outputs := s.settle(func(c *client) {
		away := c.provider("away", `{"region":"away","flavour":"mint","version":"1.2.3"}`)
		a := c.register(&request{Name: "a", Object: c.wire(`{"password":{"$secret":"hunter2"}}`), AdditionalSecretOutputs: []string{"token"}})
		c.register(&request{Name: "b", Provider: away, Dependencies: []string{a.GetUrn()}, Object: property.Encode(value.Object{
			"peer": property.Tagged(property.Reference, value.Object{"urn": value.String(a.GetUrn()), "id": value.String(a.GetId())}),
			"page": property.Tagged(property.Asset, value.Object{"path": value.String("page.html")}),
		}, property.Options{})})
		c.exports = c.decoded(a.GetObject())
	})
	s.wantValue(outputs.Value(), `{"name":"a","flavour":"plain","translated":true,"status":{"ip":"10.0.0.1"},
		"password":{"$secret":"hunter2"},"token":{"$secret":"minted-for-home/a"}}`)
	s.wantValue(s.get("away/b").Inputs.Value(), `{"name":"b","flavour":"mint","peer":"home/a","page":"aGk="}`)
	files, _ := filepath.Glob(filepath.Join(s.dir, "state.db*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "hunter2") || strings.Contains(string(data), "minted-for-home/a") {
			t.Errorf("%s holds a secret in clear", file)
		}
	}
	s.wantValue(s.destroy().Value(), `{}`)
	s.wantThings()
}

func TestManyAtOnce(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) {
		var all sync.WaitGroup
		for i := range 200 {
			all.Go(func() { c.register(&request{Name: strconv.Itoa(i)}) })
		}
		all.Wait()
	})
	if got := len(s.ids()); got != 200 {
		t.Errorf("got %d things, want 200", got)
	}
}

func TestOptionsAndWhatChildrenInherit(t *testing.T) {
	s := newStack(t)
	const group, away, first = prefix + "my:app:Group::g", prefix + "pulumi:providers:toy::away", prefix + thing + "::first"
	p := s.preview(func(c *client) {
		c.register(&request{Name: "first", CustomTimeouts: &pulumirpc.RegisterResourceRequest_CustomTimeouts{Delete: "1m"}})
		c.register(&request{Type: "my:app:Group", Name: "g", Protect: new(true), RetainOnDelete: new(true), DeletedWith: first,
			Providers: map[string]string{"toy": c.provider("away", `{"region":"away"}`)}})
		c.register(&request{
			Name: "heir", Parent: group, SourcePosition: &pulumirpc.SourcePosition{Uri: "file://" + filepath.Join(c.dir, "main.go"), Line: 7},
		})
		c.register(&request{Name: "own", Parent: group, Protect: new(false), RetainOnDelete: new(false), DeleteBeforeReplace: true,
			IgnoreChanges: []string{"size"}, ReplaceOnChanges: []string{"*"}, Dependencies: []string{c.root, "", first},
			CustomTimeouts: &pulumirpc.RegisterResourceRequest_CustomTimeouts{Create: "5m", Delete: "7m"}})
	})
	got := map[string]goal.Goal{}
	for _, step := range p.Steps {
		g := step.Goal
		g.Inputs = nil
		got[g.URN.Name()] = g
	}
	inside := prefix + "my:app:Group$" + thing
	want := map[string]goal.Goal{
		"first": {URN: first, Kind: goal.Managed},
		"away":  {URN: away, Kind: goal.Provider},
		"g":     {URN: group, Kind: goal.Component, Dependencies: []urn.URN{first}},
		"heir": {URN: urn.URN(inside + "::heir"), Kind: goal.Managed, Source: "main.go:7", Parent: group, Provider: away,
			Dependencies: []urn.URN{first}, Protect: true, RetainOnDelete: true},
		"own": {URN: urn.URN(inside + "::own"), Kind: goal.Managed, Parent: group, Provider: away, Dependencies: []urn.URN{first},
			DeleteBeforeReplace: true, IgnoreChanges: []string{"size"}, ReplaceOnChanges: []string{"*"}, Timeout: 7 * time.Minute},
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(value.Identical), cmp.Comparer(slices.Equal[[]urn.URN])); diff != "" {
		t.Error(diff)
	}
}

func spec(s *pulumirpc.Alias_Spec) []*pulumirpc.Alias {
	return []*pulumirpc.Alias{{Alias: &pulumirpc.Alias_Spec_{Spec: s}}}
}

func TestAliases(t *testing.T) {
	noParent := &pulumirpc.Alias_Spec{Parent: &pulumirpc.Alias_Spec_NoParent{NoParent: true}}
	const inherited, top = "my:app:Old$" + thing + "::old-x", thing + "::new-x"
	for name, tc := range map[string]struct {
		agent string
		child *request
		want  []string
	}{
		"the parent's alone": {child: &request{}, want: []string{inherited}},
		"an earlier name": {child: &request{Aliases: spec(&pulumirpc.Alias_Spec{Name: "y"})},
			want: []string{inherited, "my:app:New$" + thing + "::y", "my:app:Old$" + thing + "::y"}},
		"no parent": {child: &request{Aliases: spec(noParent)}, want: []string{inherited, top}},
		"no parent, in Node": {
			agent: "grpc-node-js/1", child: &request{Aliases: spec(noParent), AliasSpecs: true}, want: []string{inherited, top},
		},
		"old Node's same parent": {agent: "grpc-node-js/1", child: &request{Aliases: spec(noParent)}, want: []string{inherited}},
		"the root as parent": {child: &request{
			Aliases: spec(&pulumirpc.Alias_Spec{Parent: &pulumirpc.Alias_Spec_ParentUrn{ParentUrn: prefix + "pulumi:pulumi:Stack::shop-dev"}}),
		},
			want: []string{inherited, top}},
		"a URN of the project's old name": {
			child: &request{AliasURNs: []string{"urn:pulumi:dev::store::" + top}}, want: []string{inherited, top},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			s.agent = tc.agent
			p := s.preview(func(c *client) {
				parent := c.register(&request{
					Type: "my:app:New", Name: "new", AliasSpecs: true, Aliases: spec(&pulumirpc.Alias_Spec{Type: "my:app:Old", Name: "old"}),
				})
				tc.child.Name, tc.child.Parent = "new-x", parent.GetUrn()
				c.register(tc.child)
			})
			var got []string
			for _, alias := range p.Steps[1].Aliases {
				got = append(got, strings.TrimPrefix(string(alias), prefix))
			}
			if !slices.Equal(got, tc.want) {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestUnknownsInAPreview(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) { c.register(&request{Name: "a"}) })
	for old, want := range map[bool]string{false: `{"ip":{"$unknown":true}}`, true: `null`} {
		s.old = old
		s.preview(func(c *client) {
			updated := c.register(&request{Name: "a", Object: c.wire(`{"size":2}`)})
			c.wantValue(c.decoded(updated.GetObject())["status"], want)
			if created := c.register(&request{Name: "b"}); updated.GetId() != "home/a" || created.GetId() != "" {
				t.Errorf("got the ids %q and %q, want the updated thing's alone", updated.GetId(), created.GetId())
			}
		})
	}
}

func TestImport(t *testing.T) {
	s := newStack(t)
	s.settle(func(c *client) { c.register(&request{Name: "a", RetainOnDelete: new(true)}) })
	s.destroy()
	if p := s.preview(func(c *client) { c.register(&request{Name: "a", ImportId: "a"}) }); !p.Steps[0].Import {
		t.Errorf("got %+v, want an import", p.Steps[0])
	}
}

func TestAResourceThatNodeExportsPlansNoChange(t *testing.T) {
	newStack(t).settle(func(c *client) {
		c.exports = c.object(`{"bucket":{"id":"b"}}`)
		if c.preview {
			c.exports = c.object(`{"bucket":{"id":"b","@isPulumiResource":true,"website":{"$unknown":true}}}`)
		}
	})
}
