package program

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
	"github.com/purlin-iac/purlin/testdata/sample"
)

const widgetType = "google-native:sample/v1:Widget"

func TestOptionsAndInheritance(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		google, _ := purlin.NewGoogleProvider(ctx, "google", &purlin.GoogleProviderArgs{
			Project: purlin.String("x"), AccessToken: purlin.String("t"),
		})
		kube, _ := purlin.NewKubernetesProvider(ctx, "kube", nil)
		outer := component(ctx, "a:Outer", "outer", purlin.Protect(), purlin.RetainOnDelete(), purlin.Disposable(),
			purlin.Provider(google), purlin.Provider(kube))
		inner := struct{ *purlin.Component }{component(ctx, "a:Inner", "inner", purlin.Parent(outer))}
		widget(ctx, "w", nil, purlin.Parent(inner), purlin.DependsOn(outer), purlin.DeleteBeforeReplace(), purlin.Timeout(time.Minute),
			purlin.IgnoreChanges("a"), purlin.IgnoreChanges("b"), purlin.ReplaceOnChanges("c"), purlin.Import("old"))
		_, _ = purlin.NewRandomID(ctx, "id", &purlin.RandomIDArgs{ByteLength: purlin.Int(8)}, purlin.Parent(outer))
		_, _ = purlin.NewRandomPassword(ctx, "password", nil, purlin.DependsOn(outer))
		_, _ = sample.GetWidget(ctx, "got", widget(ctx, "later", nil).ID)
		widget(ctx, "nils", nil, nil, purlin.Parent(nil), purlin.Provider(nil),
			purlin.DependsOn(nil, (*sample.Widget)(nil), struct{ *purlin.Component }{}))
	})
	at := func(name string) urn.URN { return r.goals[name].URN }
	top := func(token, name string) urn.URN { return urn.New("dev", "p", "", token, name) }
	for _, want := range []goal.Goal{
		{
			URN: top(goal.ProviderType+"google-native", "google"), Kind: goal.Provider,
			Inputs: object(t, `{"accessToken":{"$secret":"t"},"project":"x"}`),
		},
		{URN: top(goal.ProviderType+"kubernetes", "kube"), Kind: goal.Provider},
		{URN: top("a:Outer$a:Inner", "inner"), Kind: goal.Component, Parent: at("outer"), Protect: true, RetainOnDelete: true, Disposable: true},
		{
			URN: top("a:Outer$a:Inner$"+widgetType, "w"), Kind: goal.Managed, ID: value.String("old"), Parent: at("inner"), Provider: at("google"),
			Protect: true, RetainOnDelete: true, Disposable: true, DeleteBeforeReplace: true,
			Timeout: time.Minute, IgnoreChanges: []string{"a", "b"}, ReplaceOnChanges: []string{"c"},
		},
		{
			URN: top("a:Outer$purlin:random:Id", "id"), Kind: goal.Managed, Inputs: object(t, `{"byteLength":8}`),
			Parent: at("outer"), Protect: true, RetainOnDelete: true, Disposable: true,
		},
		{URN: top("purlin:random:Password", "password"), Kind: goal.Managed, Dependencies: []urn.URN{at("w"), at("id")}},
		{URN: top(widgetType, "got"), Kind: goal.External, ID: value.Unknown(), Dependencies: []urn.URN{at("later")}},
		{URN: top(widgetType, "nils"), Kind: goal.Managed},
	} {
		got := r.goals[want.URN.Name()]
		if !strings.Contains(got.Source, "_test.go:") {
			t.Errorf("%s is declared at %q", got.URN, got.Source)
		}
		got.Source, want.Inputs = "", want.Inputs.Clone()
		if diff := cmp.Diff(want, got, cmp.Transformer("tagged", tagged)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAliases(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		site := component(ctx, "a:Site", "site", purlin.Aliases(purlin.Alias{Name: "web", Type: "a:Web"}))
		box := component(ctx, "a:Box", "box")
		widget(ctx, "site-db", nil, purlin.Parent(site))
		widget(ctx, "moved", nil, purlin.Parent(box),
			purlin.Aliases(purlin.Alias{NoParent: true}, purlin.Alias{ParentType: "a:X$a:Y"}, purlin.Alias{}))
		widget(ctx, "out", nil, purlin.Aliases(purlin.Alias{Parent: box, Name: "in"}))
	})
	shorten := strings.NewReplacer("urn:pulumi:dev::p::", "", widgetType, "W")
	for name, want := range map[string]string{
		"site": "a:Web::web ", "site-db": "a:Web$W::web-db a:Web$W::site-db ", "moved": "W::moved a:X$a:Y$W::moved ",
		"out": "a:Box$W::in ", "box": "",
	} {
		got := ""
		for _, alias := range r.goals[name].Aliases {
			got += shorten.Replace(string(alias)) + " "
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestLookup(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		if w, err := sample.LookupWidget(ctx, "w"); err != nil || w.Labels["open"] != "o" || uint64(w.Id) != 1<<64-1 || w.Port != "80" {
			t.Errorf("got %+v, %v", w, err)
		}
		bare, _ := purlin.NewGoogleProvider(ctx, "bare", nil)
		if _, err := sample.LookupWidget(ctx, "missing", purlin.Provider(bare)); !errors.Is(err, purlin.ErrNotFound) {
			t.Errorf("got %v for a missing object", err)
		}
		known, _ := purlin.NewGoogleProvider(ctx, "known", &purlin.GoogleProviderArgs{AccessToken: purlin.SecretConfig[string](ctx, "token")})
		_, err := sample.LookupWidget(ctx, "forbidden", purlin.Parent(component(ctx, "a:B", "c", purlin.Provider(known))))
		wantError(t, err, "options_test.go:", `sample/v1:Widget "forbidden": permission denied`)

		late, _ := purlin.NewGoogleProvider(ctx, "late", &purlin.GoogleProviderArgs{Project: widget(ctx, "a", nil).Name})
		_, err = sample.LookupWidget(ctx, "w", purlin.Provider(late))
		wantError(t, err, "not known yet")
	})
	want := []value.Object{nil, {}, object(t, `{"accessToken":{"$secret":"hunter2"}}`)}
	if diff := cmp.Diff(want, r.settings, cmp.Transformer("tagged", tagged)); diff != "" {
		t.Error(diff)
	}
}
