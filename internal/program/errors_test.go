package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/testdata/sample"
)

// line returns the position of its caller, moved down by offset.
func line(offset int) string {
	_, _, n, _ := runtime.Caller(1)
	return "errors_test.go:" + strconv.Itoa(n+offset)
}

func nested(levels int) (v any) {
	v = 1
	for range levels {
		v = []any{v}
	}
	return v
}

func TestBadDeclarationsStopTheRunBeforeItStarts(t *testing.T) {
	type args = sample.WidgetArgs
	with := func(a *args, opts ...purlin.Option) func(*purlin.Context) {
		return func(ctx *purlin.Context) { widget(ctx, "w", a, opts...) }
	}
	cycle := &sample.PartArgs{}
	cycle.Inner = cycle
	mebibyte, huge := purlin.String(strings.Repeat("x", 1<<20)), purlin.StringList{}
	for range 64 {
		huge = append(huge, mebibyte)
	}
	for name, tc := range map[string]struct {
		declare func(*purlin.Context)
		want    string
	}{
		"invalid text": {with(&args{Labels: purlin.StringMap{"k": purlin.String("\xff")}}), "labels.k: the text is not valid UTF-8"},
		"invalid key":  {with(&args{Labels: purlin.StringMap{"\xff": purlin.String("")}}), `labels["\xff"]: the text is not valid UTF-8`},
		"printed output": {
			with(&args{Name: purlin.String(fmt.Sprintf("a-%d", purlin.Output[int64]{}))}), "name: the text was made by printing an Output",
		},
		"cycle":       {with(&args{Part: cycle}), "part.inner: the value contains itself"},
		"too large":   {with(&args{Tags: huge}), "tags[63]: the value is over the limit of 64 MiB"},
		"bad path":    {with(nil, purlin.IgnoreChanges("a..b")), `"a..b" is not a field path`},
		"bad timeout": {with(nil, purlin.Timeout(-1)), "Timeout is negative"},
		"undeclared":  {with(nil, purlin.DependsOn(&sample.Widget{})), "did not declare"},
		"bad alias":   {with(nil, purlin.Aliases(purlin.Alias{NoParent: true, ParentType: "a"})), "more than one"},
		"no name":     {func(ctx *purlin.Context) { widget(ctx, "", nil) }, "the name is empty"},
		"bad token":   {func(ctx *purlin.Context) { component(ctx, "a$b", "c") }, "cannot be the type"},
		"idle option": {func(ctx *purlin.Context) { component(ctx, "a", "c", purlin.IgnoreChanges("x")) }, "do not pass from a component"},
		"no id":       {func(ctx *purlin.Context) { _, _ = sample.GetWidget(ctx, "w", nil) }, "id: the id is empty"},
		"required":    {func(ctx *purlin.Context) { _, _ = sample.NewGadget(ctx, "g", nil) }, "metadata.name: this argument is required"},
		"export twice": {
			func(ctx *purlin.Context) { ctx.Export("x", 1); ctx.Export("x", 2) }, "export x: this name is exported at errors_test.go:",
		},
		"export a func": {func(ctx *purlin.Context) { ctx.Export("x", t.Name) }, "export x: a func() string has no JSON form"},
		"panic":         {func(*purlin.Context) { panic("boom") }, line(0) + ": panic: boom"},
		"goexit":        {func(*purlin.Context) { runtime.Goexit() }, "ended before it had finished"},
		"wrong provider": {func(ctx *purlin.Context) {
			p, _ := purlin.NewKubernetesProvider(ctx, "k", nil)
			widget(ctx, "w", nil, purlin.Provider(p))
		}, `the provider "k" is for kubernetes, not google-native`},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := run(t, tc.declare)
			if wantError(t, err, tc.want); r.declared != nil || r.exports != nil {
				t.Errorf("the engine was told of %v and %v", r.declared, r.exports)
			}
		})
	}
}

func TestDuplicateNamesBothLinesOnce(t *testing.T) {
	first, second := line(2), line(3)
	err := Inline(func(ctx *purlin.Context) error {
		_, _ = sample.NewWidget(ctx, "w", nil)
		_, err := sample.NewWidget(ctx, "w", nil)
		wantError(t, err, `sample/v1:Widget "w" (`+second+")", first)
		return fmt.Errorf("wrapped: %w", err)
	}).Run(t.Context(), testInfo(t), &recorder{})
	if wantError(t, err, first, second); len(diag.Split(err)) != 1 {
		t.Errorf("want one problem, got %v", err)
	}
}

func TestFailedValuesAbandonOnlyTheirDependents(t *testing.T) {
	type widgetT = *sample.Widget
	apply := func(f func(*purlin.Context, string) (any, error)) func(*purlin.Context, widgetT) any {
		return func(ctx *purlin.Context, a widgetT) any {
			return purlin.Apply(purlin.Lookup(a.Labels, "hidden"), func(s string) (any, error) { return f(ctx, s) })
		}
	}
	var stale widgetT
	mustRun(t, func(ctx *purlin.Context) { stale = widget(ctx, "stale", nil) })
	for name, tc := range map[string]struct {
		value func(*purlin.Context, widgetT) any
		want  string
	}{
		"error": {func(_ *purlin.Context, a widgetT) any {
			return purlin.Apply(a.Name, func(string) (int, error) { return 0, errors.New("no") })
		}, line(-1) + ": no"},
		"panic": {
			apply(func(_ *purlin.Context, s string) (any, error) { return s[len(s)+1], nil }),
			line(-1) + ": panic: runtime error: index out of range",
		},
		"quoted secret": {apply(func(_ *purlin.Context, s string) (any, error) { return strconv.Atoi(s) }), `parsing "[secret]"`},
		"late resource": {
			apply(func(ctx *purlin.Context, _ string) (any, error) { return sample.NewWidget(ctx, "late", nil) }), "declared inside a callback",
		},
		"output result": {apply(func(*purlin.Context, string) (any, error) { return stale.Name, nil }), "the callback returned an Output"},
		"invalid result": {
			apply(func(_ *purlin.Context, s string) (any, error) { return []string{s + "\xff"}, nil }), "extra[0]: the text is not valid UTF-8",
		},
		"marshaled": {apply(func(*purlin.Context, string) (any, error) { return json.Marshal(stale.Name) }), "use purlin.JSON"},
		"too deep": {
			func(*purlin.Context, widgetT) any { return nested(200) },
			"extra[0][0][0][0][0][0][0][0][0][0][0]…: the value is nested deeper than the limit of 200",
		},
		"another run": {func(*purlin.Context, widgetT) any { return stale.Name }, "extra: the Output belongs to another run"},
		"wrong shape": {
			func(_ *purlin.Context, a widgetT) any { return show(purlin.Output[bool](a.Tags)) }, "this list cannot be read as bool",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, err := run(t, func(ctx *purlin.Context) {
				a := widget(ctx, "a", nil)
				user := widget(ctx, "user", &sample.WidgetArgs{Extra: purlin.Any(tc.value(ctx, a))})
				widget(ctx, "child", nil, purlin.Parent(user))
				widget(ctx, "other", &sample.WidgetArgs{Extra: purlin.Any(nested(199))}, purlin.DependsOn(a))
			})
			wantError(t, err, tc.want)
			if got := strings.Join(r.skipped, " "); got != "user child" || len(r.goals) != 2 || r.exports != nil || len(diag.Split(err)) != 1 {
				t.Errorf("abandoned %q, registered %d, exported %v: %v", got, len(r.goals), r.exports, err)
			}
		})
	}
}

func TestUnusedCallbackStillFailsTheRun(t *testing.T) {
	_, err := run(t, func(ctx *purlin.Context) {
		purlin.Apply(widget(ctx, "a", nil).Size, func(int64) (bool, error) { return false, errors.New("too big") })
	})
	wantError(t, err, "too big")
}

func TestFailedStepIsNotTheProgramsError(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		widget(ctx, "user", &sample.WidgetArgs{Name: show(widget(ctx, "fails", nil).Name)})
		ctx.Export("name", widget(ctx, "other", nil).ID)
	})
	if got := strings.Join(r.skipped, " "); got != "user" || len(r.goals) != 2 || r.exports != nil {
		t.Errorf("abandoned %q, registered %d, exported %v", got, len(r.goals), r.exports)
	}
}
