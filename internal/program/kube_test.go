package program

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/kube"
)

type kubeArgs struct {
	Metadata purlin.Input[any] `purlin:"metadata"`
	Data     purlin.Input[any] `purlin:"data"`
}

type kubeResource struct{ purlin.ResourceBase }

func kubeObject(ctx *purlin.Context, kind, name string, args *kubeArgs, opts ...purlin.Option) *kubeResource {
	r, _ := binding.New[kubeResource](ctx, "kubernetes:core/v1:"+kind, name, args, opts)
	return r
}

func TestKubeOptionsBecomeAnnotations(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		metadata := purlin.Apply(kubeObject(ctx, "Pod", "first", nil).ID, func(id string) (any, error) {
			return map[string]any{"annotations": map[string]string{"mine": id, "pulumi.com/patchForce": "false"}}, nil
		})
		kubeObject(ctx, "PodPatch", "all", &kubeArgs{Metadata: metadata}, kube.Force(), kube.OnDelete(kube.Keep), kube.OnDelete(kube.Release),
			kube.CreateIfMissing(), kube.Remove("data.a"), kube.Remove(), kube.Remove(`data["b.c"]`, "data.a"), kube.SkipWait(),
			kube.WaitForCondition("Ready", "False"), kube.WaitForField(`status["a.b"][0]`, "1"))
		kubeObject(ctx, "Pod", "bare", nil, kube.Force())
		kubeObject(ctx, "Pod", "unknown", &kubeArgs{Metadata: kube.Field[any](kubeObject(ctx, "Pod", "later", nil), "metadata")}, kube.Force())
		_, _ = purlin.NewKubernetesProvider(ctx, "k", &purlin.KubernetesProviderArgs{Force: purlin.Bool(true), SkipWait: purlin.Bool(true)})
	})
	annotations := r.goals["all"].Inputs.Get("metadata", "annotations")
	for key, want := range map[string]string{
		"mine": "id-first", "pulumi.com/patchForce": "true", "purlin/onDelete": "release", "purlin/createIfMissing": "true",
		"purlin/remove": `["data.a","data[\"b.c\"]"]`, "pulumi.com/skipAwait": "true",
		"pulumi.com/waitFor": `["condition=Ready=False","jsonpath={.status[\"a.b\"][0]}=1"]`,
	} {
		if got := annotations.Get(key).Text(); got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	for name, want := range map[string]string{
		"bare": `{"metadata":{"annotations":{"pulumi.com/patchForce":"true"}}}`, "k": `{"enablePatchForce":true,"skipAwait":true}`,
	} {
		if got := tagged(r.goals[name].Inputs.Value()); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if metadata := r.goals["unknown"].Inputs.Get("metadata"); !metadata.IsUnknown() {
		t.Errorf("unknown metadata became %s", metadata)
	}
}

func TestKubeMistakes(t *testing.T) {
	on := func(kind string, option purlin.Option) func(*purlin.Context) {
		return func(ctx *purlin.Context) { kubeObject(ctx, kind, "r", nil, option) }
	}
	for want, declare := range map[string]func(*purlin.Context){
		"kube.Force applies only to a Kubernetes":      func(ctx *purlin.Context) { widget(ctx, "w", nil, kube.Force()) },
		"kube.SkipWait applies only to a Kubernetes":   func(ctx *purlin.Context) { component(ctx, "a:b:C", "c", kube.SkipWait()) },
		"kube.OnDelete applies only to a patch":        on("Pod", kube.OnDelete(kube.Keep)),
		"kube.Remove applies only to a patch":          on("Pod", kube.Remove("a")),
		"kube.CreateIfMissing applies only to a patch": on("Pod", kube.CreateIfMissing()),
		`"drop" is not kube.Restore`:                   on("PodPatch", kube.OnDelete("drop")),
		"have no wildcard":                             on("PodPatch", kube.Remove("data.*")),
		"it takes a type and a status":                 on("Pod", kube.WaitForCondition("Ready", "")),
		"kube.WaitForField: ":                          on("Pod", kube.WaitForField("a[", "")),
		"no resource but a ConfigMap": func(ctx *purlin.Context) {
			ctx.Export("h", kube.ContentHash(kubeObject(ctx, "Pod", "p", nil)))
		},
		"the resource is nil": func(ctx *purlin.Context) { ctx.Export("f", kube.Field[string](nil, "a")) },
	} {
		_, err := run(t, declare)
		wantError(t, err, want, "_test.go:")
	}
}

func TestContentHash(t *testing.T) {
	r := mustRun(t, func(ctx *purlin.Context) {
		ctx.Export("plain", kube.ContentHash(purlin.StringMap{"b": purlin.String("2"), "a": purlin.String("1")}, "x"))
		ctx.Export("secret", kube.ContentHash(map[string]any{"a": purlin.Secret(purlin.String("1")), "b": "2"}, "x"))
		ctx.Export("resource", kube.ContentHash(kubeObject(ctx, "ConfigMap", "c", &kubeArgs{Data: purlin.Any(map[string]string{"k": "v"})})))
		ctx.Export("unknown", kube.ContentHash(kubeObject(ctx, "Secret", "later", nil)))
	})
	for name, hashed := range map[string]string{
		"plain": `[{"a":"1","b":"2"},"x"]`, "secret": `[{"a":"1","b":"2"},"x"]`, "resource": `[{"data":{"k":"v"}}]`,
	} {
		if got := r.exports[name]; got.Text() != fmt.Sprintf("%x", sha256.Sum256([]byte(hashed))) || got.IsSecret() != (name == "secret") {
			t.Errorf("%s: got %s", name, tagged(got))
		}
	}
	if !r.exports["unknown"].IsUnknown() {
		t.Errorf("the hash of unknown data is %s", r.exports["unknown"])
	}
}
