package purlintest_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/purlintest"
)

// These stand for a generated struct, and for a bucket with nested outputs.
type (
	port struct {
		Number int64 `purlin:"number"`
	}
	portArgs struct {
		Number purlin.Input[int64] `purlin:"number"`
	}
	versioning struct {
		Enabled bool   `purlin:"enabled"`
		Missing string `purlin:"missing"`
	}
	corsRule struct {
		Origin []string `purlin:"origin"`
		MaxAge int64    `purlin:"maxAgeSeconds"`
	}
	nestedBucket struct {
		purlin.ResourceBase
		Versioning purlin.Output[versioning]        `purlin:"versioning"`
		Cors       purlin.Output[[]corsRule]        `purlin:"cors"`
		Labels     purlin.Output[map[string]string] `purlin:"labels"`
		Missing    purlin.Output[string]            `purlin:"missing"`
	}
)

func (*portArgs) PurlinInput(port) {}

func newNestedBucket(ctx *purlin.Context) *nestedBucket {
	return purlin.Must(binding.New[nestedBucket](ctx, bucketType, "nested", &map[string]any{
		"location": "US", "versioning": map[string]any{"enabled": false}, "labels": purlin.Dict{"empty": ""},
		"cors": []any{map[string]any{"origin": purlin.Strings("a"), "maxAgeSeconds": 5}},
	}, nil))
}

func wantJSON(t *testing.T, want string, values func(*purlin.Context) map[string]any) {
	t.Helper()
	s := purlintest.New(t, purlintest.Options{})
	s.Up(func(ctx *purlin.Context) error {
		ctx.Export("all", purlin.JSON(values(ctx)))
		return nil
	})
	if got := purlintest.Output[string](s, "all"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPlainSlicesAndMaps(t *testing.T) {
	t.Parallel()
	var none []string
	one := portArgs{Number: purlin.Int(1)}
	wantJSON(t, `{"args":{"a":{"number":1}},"dict":{"a":""},"empty":[],"intMap":{"a":0},"ints":[80,0],"list":[{"number":1}],`+
		`"map":{"a":{"number":1}},"numberMap":{"a":2},"numbers":[0.5,2],"plain":[0.25],"strings":["a",""]}`,
		func(*purlin.Context) map[string]any {
			return map[string]any{
				"strings": purlin.Input[[]string](purlin.Strings("a", "")),
				"empty":   purlin.Strings([]string{}...), "nil": purlin.Strings(none...), "nilDict": purlin.Dict(nil),
				"ints":      purlin.Input[[]int64](purlin.Ints([]int{80, 0}...)),
				"dict":      purlin.Input[map[string]string](purlin.Dict{"a": ""}),
				"intMap":    purlin.Input[map[string]int64](purlin.IntMap(map[string]int{"a": 0})),
				"numbers":   purlin.Input[[]purlin.Number](purlin.Numbers(0.5, 2)),
				"numberMap": purlin.Input[map[string]purlin.Number](purlin.NumberMap(map[string]int{"a": 2})),
				"list":      purlin.Input[[]port](purlin.ListOf([]*portArgs{&one})),
				"map":       purlin.Input[map[string]port](purlin.MapOf(map[string]*portArgs{"a": &one})),
				"args":      purlin.Input[map[string]port](purlin.ArgsMap[port](map[string]portArgs{"a": one})),
				"plain":     purlin.Input[[]float64](purlin.Plain([]float64{0.25})),
			}
		})
}

func TestPickTellsZeroFromAbsent(t *testing.T) {
	t.Parallel()
	wantJSON(t, `{"deep":"a","empty":"","false":false,"number":5,"struct":{"enabled":false}}`, func(ctx *purlin.Context) map[string]any {
		b := newNestedBucket(ctx)
		return map[string]any{
			"deep":       purlin.Pick(b.Cors, func(c []corsRule) string { return c[0].Origin[0] }),
			"number":     purlin.Pick(b.Cors, func(c []corsRule) int64 { return c[0].MaxAge }),
			"false":      purlin.Pick(b.Versioning, func(v versioning) bool { return v.Enabled }),
			"struct":     purlin.Pick(b.Versioning, func(v versioning) versioning { return v }),
			"empty":      purlin.Pick(b.Labels, func(l map[string]string) string { return l["empty"] }),
			"no element": purlin.Pick(b.Cors, func(c []corsRule) string { return c[1].Origin[0] }),
			"no field":   purlin.Pick(b.Versioning, func(v versioning) string { return v.Missing }),
			"no entry":   purlin.Pick(b.Labels, func(l map[string]string) string { return l["other"] }),
		}
	})
}

func TestPickKeepsASecret(t *testing.T) {
	t.Parallel()
	s := purlintest.New(t, purlintest.Options{})
	s.Up(func(ctx *purlin.Context) error {
		picked := purlin.Pick(purlin.Secret(purlin.Dict{"key": "hunter2"}), func(m map[string]string) string { return m["key"] })
		return declare(ctx, bucketType, "logs", args{Location: purlin.String("US"), Labels: purlin.StringMap{"key": picked}})
	})
	if shown := s.Resource("logs").Inputs.Get("labels", "key").String(); strings.Contains(shown, "hunter2") || shown == "" {
		t.Errorf("the label shows as %q", shown)
	}
}

func TestAnAbsentOutputIsNamed(t *testing.T) {
	t.Parallel()
	const ofBucket = ` of storage/v1:Bucket "nested" is absent`
	s := purlintest.New(t, purlintest.Options{})
	for want, output := range map[string]func(*nestedBucket) purlin.Output[string]{
		"unset because the output missing" + ofBucket:     func(b *nestedBucket) purlin.Output[string] { return purlin.Secret(b.Missing) },
		`unset because the output labels["x"]` + ofBucket: func(b *nestedBucket) purlin.Output[string] { return purlin.Lookup(b.Labels, "x") },
		" of the output versioning" + ofBucket: func(b *nestedBucket) purlin.Output[string] {
			return purlin.Pick(b.Versioning, func(v versioning) string { return v.Missing })
		},
	} {
		_ = s.UpFails(func(ctx *purlin.Context) error {
			object := args{Name: purlin.String("a"), Content: purlin.String("a"), Bucket: output(newNestedBucket(ctx))}
			return declare(ctx, "google-native:storage/v1:BucketObject", "object", object)
		}, want)
	}
}

func TestAnAbsentOutputIsNamedForKubernetes(t *testing.T) {
	t.Parallel()
	_ = purlintest.New(t, purlintest.Options{Kubernetes: true}).UpFails(func(ctx *purlin.Context) error {
		container := map[string]any{"name": "a", "image": newNestedBucket(ctx).Missing}
		pod := map[string]any{"spec": map[string]any{"containers": []any{container}}}
		purlin.Must(binding.New[resource](ctx, "kubernetes:core/v1:Pod", "pod", &pod, nil))
		return nil
	}, `unset because the output missing of storage/v1:Bucket "nested" is absent`)
}
