package program

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/testdata/sample"
)

func TestArgumentsReachTheWire(t *testing.T) {
	type args = sample.WidgetArgs
	type embedded struct{ Flat int }
	type custom struct {
		embedded
		Renamed purlin.Input[string] `json:"renamed"`
		Empty   string               `json:"empty,omitempty"`
		Skipped string               `json:"-"`
		When    time.Time
	}
	for name, tc := range map[string]struct {
		args *args
		want string
	}{
		"nil": {nil, `{}`},
		"zeros": {
			&args{Size: purlin.Int(0), Enabled: purlin.Bool(false), Name: purlin.String(""), Ratio: purlin.Float(0)},
			`{"enabled":false,"name":"","ratio":0,"size":0}`,
		},
		"nils": {
			&args{
				Part: (*sample.PartArgs)(nil), Parts: sample.PartList(nil), Labels: purlin.StringMap(nil),
				Blob: purlin.Bytes(nil), Name: purlin.Output[string]{},
			}, `{}`,
		},
		"empties": {
			&args{Part: &sample.PartArgs{}, Tags: purlin.StringList{nil}, Labels: purlin.StringMap{"a": nil}, Blob: purlin.Bytes{}},
			`{"blob":"","labels":{},"part":{},"tags":[]}`,
		},
		"enums": {
			&args{Mode: sample.WidgetModeFast, Modes: purlin.List[sample.WidgetMode]{sample.WidgetModeSafe}}, `{"mode":"FAST","modes":["SAFE"]}`,
		},
		"nested": {&args{
			Parts:  sample.PartList{{Inner: &sample.PartArgs{Count: purlin.Int(1<<63 - 1)}}},
			Spares: purlin.Map[sample.Part]{"$k": &sample.PartArgs{Name: purlin.String("<&>")}},
		}, `{"parts":[{"inner":{"count":9223372036854775807}}],"spares":{"$$k":{"name":"<&>"}}}`},
		"bytes":       {&args{Blob: purlin.Bytes{0xfb, 0xff}}, `{"blob":"+/8="}`},
		"port number": {&args{Port: purlin.Int(80)}, `{"port":80}`},
		"port name":   {&args{Port: purlin.String("http")}, `{"port":"http"}`},
		"port digits": {&args{Port: purlin.IntOrString("80")}, `{"port":80}`},
		"reserved words": {
			&args{Parent: purlin.String("p"), Provider: purlin.String("q"), Urn: purlin.String("u")}, `{"parent":"p","provider":"q","urn":"u"}`,
		},
		"free-form": {
			&args{
				Extra: purlin.Any([]any{nil, float32(0.1), map[int]bool{1: true}, custom{Renamed: purlin.Secret(purlin.String("s")), Skipped: "x"}}),
			},
			`{"extra":[null,0.1,{"1":true},{"Flat":0,"When":"0001-01-01T00:00:00Z","renamed":{"$secret":"s"}}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := mustRun(t, func(ctx *purlin.Context) { widget(ctx, "w", tc.args) })
			if got := tagged(r.goals["w"].Inputs.Value()); got != tc.want {
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestArgumentsAreCopiedAndConstantsFilled(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		metadata := &sample.PartArgs{Name: purlin.String("before")}
		_, _ = sample.NewGadget(ctx, "g", &sample.GadgetArgs{Region: purlin.String("r"), Metadata: metadata})
		metadata.Name = purlin.String("after")
	})
	const want = `{"apiVersion":"sample/v1","kind":"Gadget","metadata":{"name":"before"},"region":"r"}`
	if got := tagged(r.goals["g"].Inputs.Value()); got != want {
		t.Errorf("got %s", got)
	}
}

func show[T any](in purlin.Input[T]) purlin.Output[string] {
	return purlin.Apply(in, func(v T) (string, error) { return fmt.Sprintf("%v", v), nil })
}

func TestCombinators(t *testing.T) {
	type opaque struct {
		hidden int
		Call   func()
	}
	type testCase struct {
		value      any
		want, deps string
	}
	const unknown, secretUnknown = `{"$unknown":true}`, `{"$secret":{"$unknown":true}}`
	var cases map[string]testCase
	r := mustRun(t, func(ctx *purlin.Context) {
		a, b, later := widget(ctx, "a", nil), widget(ctx, "b", nil), widget(ctx, "later", &sample.WidgetArgs{Name: purlin.String("n")})
		hidden := purlin.Lookup(a.Labels, "hidden")
		join2 := func(x, y string) (string, error) { return x + y, nil }
		join3 := func(x string, y int64, z bool) (string, error) { return fmt.Sprint(x, y, z), nil }
		opaques := purlin.All(purlin.Apply(a.Size, func(n int64) (opaque, error) { return opaque{int(n), func() {}}, nil }))
		cases = map[string]testCase{
			"id and urn":     {[]any{a.ID, a.URN}, `["id-a","urn:pulumi:dev::p::google-native:sample/v1:Widget::a"]`, "a"},
			"unknown id":     {later.ID, unknown, "later"},
			"known in plan":  {later.Name, `"n"`, "later"},
			"wire tree":      {a.Part, `{"count":2,"inUse":1,"inner":{"name":"deep"},"novel":true}`, "a"},
			"absent":         {a.Name, `null`, "a"},
			"absent in list": {purlin.StringList{a.Name, b.SelfLink}, `["https://link"]`, "a b"},
			"decoding": {
				[]any{show(a.Size), show(a.Blob), show(a.Ratio), show(a.Port), show(a.Extra), show(a.Name)},
				`["7","[251 255]","0.5","80","map[n:[1 1.5 <nil>]]",""]`, "a",
			},
			"unsigned id": {
				[]any{a.Id, purlin.Sprintf("%d", a.Id), purlin.Apply(a.Id, func(n int64) (uint64, error) { return uint64(n), nil })},
				`[18446744073709551615,"18446744073709551615",18446744073709551615]`, "a",
			},
			"plain struct":   {purlin.Apply(a.Part, func(p sample.Part) (sample.Part, error) { return *p.Inner, nil }), `{"name":"deep"}`, "a"},
			"opaque result":  {purlin.Apply(purlin.Index(opaques, 0), func(o opaque) (int, error) { return o.hidden, nil }), `7`, "a"},
			"apply unknown":  {show(later.SelfLink), unknown, "later"},
			"apply secret":   {purlin.Apply(a.Labels, func(m map[string]string) (int, error) { return len(m), nil }), `{"$secret":2}`, "a"},
			"apply2":         {purlin.Apply2(hidden, later.SelfLink, join2), secretUnknown, "a later"},
			"apply3":         {purlin.Apply3(a.SelfLink, b.Size, purlin.Bool(true), join3), `"https://link7 true"`, "a b"},
			"all":            {show(purlin.All(a.Name, b.SelfLink, purlin.String("c"))), `"[ https://link c]"`, "a b"},
			"all in part":    {purlin.All(hidden, later.SelfLink), `[{"$secret":"hunter2"},` + unknown + `]`, "a later"},
			"index":          {[]any{purlin.Index(a.Tags, 1), purlin.Has(purlin.Index(a.Tags, 2))}, `["b",false]`, "a"},
			"index unknown":  {purlin.Index(purlin.Secret(later.Tags), 0), secretUnknown, "later"},
			"index secret":   {purlin.Index(purlin.Secret(a.Tags), 0), `{"$secret":"a"}`, "a"},
			"lookup":         {[]any{purlin.Lookup(a.Labels, "open"), hidden}, `["o",{"$secret":"hunter2"}]`, "a"},
			"lookup unknown": {purlin.Lookup(later.Labels, "k"), unknown, "later"},
			"has": {
				[]any{purlin.Has(a.Enabled), purlin.Has(a.Name), purlin.Has[string](nil), purlin.Has(later.Size)},
				`[true,false,false,` + unknown + `]`, "a later",
			},
			"has secret": {purlin.Has(purlin.Secret(a.Name)), `{"$secret":false}`, "a"},
			"or else": {
				[]any{purlin.OrElse(a.Enabled, purlin.Bool(true)), purlin.OrElse(a.Name, b.SelfLink)}, `[false,"https://link"]`, "a b",
			},
			"or else later": {purlin.OrElse(later.SelfLink, hidden), secretUnknown, "a later"},
			"sprintf": {
				purlin.Sprintf("%03d %s %v %v", a.Size, purlin.String("x"), purlin.StringList{b.SelfLink}, time.Second),
				`"007 x [https://link] 1s"`, "a b",
			},
			"sprintf secret": {purlin.Sprintf("%s!", hidden), `{"$secret":"hunter2!"}`, "a"},
			"sprintf later":  {purlin.Sprintf("%s", later.SelfLink), unknown, "later"},
			"json":           {purlin.JSON(map[string]any{"n": a.Size, "gone": b.Name, "null": nil}), `"{\"n\":7,\"null\":null}"`, "a b"},
			"json later":     {purlin.JSON([]any{hidden, later.Size}), secretUnknown, "a later"},
		}
		for name, tc := range cases {
			widget(ctx, name, &sample.WidgetArgs{Extra: purlin.Any(tc.value)})
			ctx.Export(name, tc.value)
		}
	})
	for name, tc := range cases {
		g := r.goals[name]
		if got, deps := tagged(g.Inputs["extra"]), names(g.Dependencies); got != tc.want || deps != tc.deps {
			t.Errorf("%s: got %s from %q, want %s from %q", name, got, deps, tc.want, tc.deps)
		}
		if got := tagged(r.exports[name]); got != tc.want {
			t.Errorf("%s: exported %s, want %s", name, got, tc.want)
		}
	}
}

func TestConfig(t *testing.T) {
	type pool struct {
		Size int `json:"size"`
		Spot bool
	}
	r := mustRun(t, func(ctx *purlin.Context) {
		ctx.Export("all", []any{
			ctx.Project(), ctx.Stack(), ctx.Preview(),
			purlin.Config(ctx, "count", 1), purlin.Config(ctx, "count", purlin.String("")), purlin.Config(ctx, "unset", 4),
			purlin.Config(ctx, "flag", false), purlin.Config(ctx, "rate", 0.0), purlin.Config(ctx, "wait", time.Hour).String(),
			purlin.RequireConfig[[]string](ctx, "zones"), purlin.RequireConfig[[]int](ctx, "text"), purlin.RequireConfig[pool](ctx, "pool"),
			purlin.RequireSecretConfig[string](ctx, "token"), purlin.SecretConfig[int64](ctx, "count"),
			purlin.Has(purlin.SecretConfig[string](ctx, "unset")),
		})
	})
	const want = `["p","dev",false,7,"007",4,true,1.1,"1m30s",["a","b"],[1,2],{"Spot":true,"size":3},` +
		`{"$secret":"hunter2"},{"$secret":7},false]`
	if got := tagged(r.exports["all"]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	r, err := run(t, func(ctx *purlin.Context) {
		purlin.RequireConfig[string](ctx, "unset")
		purlin.Config(ctx, "token", "")
		purlin.Config(ctx, "rate", 0)
		purlin.Config(ctx, "typo", pool{})
		purlin.SecretConfig[int](ctx, "token")
	})
	wantError(t, err, "values_test.go:", "purlin config set unset VALUE", "config token: the value is secret",
		"config rate: this string cannot be read as int", "config typo.sise: there is no such field", "--secret token")
	if strings.Contains(err.Error(), "hunter2") || r.declared != nil {
		t.Errorf("the secret was shown, or the run went on: %v", err)
	}
}
