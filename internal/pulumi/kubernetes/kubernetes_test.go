package kubernetes_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/pulumi/kubernetes"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func object(t *testing.T, text string) value.Object {
	t.Helper()
	var v value.Value
	data, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = v.UnmarshalJSON(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return v.Fields()
}

func want(t *testing.T, got value.Object, text string) {
	t.Helper()
	if !value.Identical(got.Value(), object(t, text).Value()) {
		t.Errorf("got %s, want %s", got.Value(), text)
	}
}

// speaker returns the dialect with the given variables set to true.
func speaker(variables ...string) dialect.Dialect {
	return kubernetes.New(func(name string) string { return map[bool]string{true: "true"}[slices.Contains(variables, name)] })
}

func declare(t *testing.T, token, inputs string) goal.Goal {
	return goal.Goal{URN: urn.New("dev", "shop", "", "kubernetes:"+token, "it"), Kind: goal.Managed, Inputs: object(t, inputs)}
}

func TestPulumisBehaviourBecomesOptions(t *testing.T) {
	const mutable = "PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE"
	for _, tc := range []struct {
		token, kind, settings, variable, replaceOn string
		patch                                      bool
	}{
		{token: "core/v1:ConfigMap", kind: "ConfigMap", replaceOn: "data binaryData"},
		{token: "v1:ConfigMap", kind: "ConfigMap", replaceOn: "data binaryData"},
		{token: "core/v1:ConfigMap", kind: "ConfigMap", settings: `enableConfigMapMutable: "true"`},
		{token: "core/v1:ConfigMap", kind: "ConfigMap", variable: mutable},
		{
			token: "core/v1:ConfigMap", kind: "ConfigMap", settings: `enableConfigMapMutable: false`,
			variable: mutable, replaceOn: "data binaryData",
		},
		{token: "core/v1:Secret", kind: "Secret", variable: mutable, replaceOn: "data stringData"},
		{token: "core/v1:Secret", kind: "Secret", settings: `enableSecretMutable: true`},
		{token: "core/v1:ConfigMapPatch", kind: "ConfigMap", patch: true},
		{token: "acme.io/v1:ConfigMap", kind: "ConfigMap"},
		{token: "acme.io/v1:KernelPatch", kind: "KernelPatch"},
		{token: "acme.io/v1:KernelPatchPatch", kind: "KernelPatch", patch: true},
		{token: "acme.io/v1:AllowList", kind: "AllowList"},
	} {
		g, err := speaker(tc.variable).Goal(declare(t, tc.token, "kind: "+tc.kind), object(t, tc.settings))
		if err != nil || strings.Join(g.ReplaceOnChanges, " ") != tc.replaceOn || g.Inputs["$createsTarget"].Bool() != tc.patch {
			t.Errorf("%+v: got %+v, %v", tc, g, err)
		}
	}
}

func TestCustomTimeoutsOutrankTheAnnotation(t *testing.T) {
	g := declare(t, "batch/v1:Job", `metadata: {annotations: {pulumi.com/timeoutSeconds: "7200"}}`)
	if got, err := speaker().Goal(g, nil); err != nil || got.Timeout <= 2*time.Hour || got.Inputs["$deadlineWins"].Bool() {
		t.Errorf("the annotation alone: %+v, %v", got, err)
	}
	g.Timeout = 3 * time.Hour
	if got, err := speaker().Goal(g, nil); err != nil || got.Timeout != g.Timeout || !got.Inputs["$deadlineWins"].Bool() {
		t.Errorf("both: %+v, %v", got, err)
	}
}

func TestWhatIsUnsupportedIsNamed(t *testing.T) {
	declaring := func(token, inputs, settings string) error {
		_, err := speaker().Goal(declare(t, token, inputs), object(t, settings))
		return err
	}
	invoking := func(token, args string) error {
		_, err := speaker().Invoke(t.Context(), dialect.Invocation{Token: token, Args: object(t, args), Site: noSecrets()})
		return err
	}
	_, rendering := speaker().Settings(object(t, "renderYamlToDirectory: out"))
	for text, err := range map[string]error{
		"helm.sh/v3:Release can be declared, but not read": declaring("helm.sh/v3:Release", "chart: x", ""),
		"core/v1:PodList is not supported":                 declaring("core/v1:PodList", "items: []", ""),
		"strictMode":                                       declaring("core/v1:Pod", "", "strictMode: true"),
		"helm:other is not supported":                      invoking("kubernetes:helm:other", ""),
		"the manifest:1":                                   invoking("kubernetes:yaml:decode", "text: 'kind: Pod'"),
		"renderYamlToDirectory":                            rendering,
	} {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("want %q, got %v", text, err)
		}
	}
}

func TestSettings(t *testing.T) {
	got, err := speaker("PULUMI_K8S_ENABLE_PATCH_FORCE").Settings(object(t,
		`{context: a, contxt: b, version: 4.32.0, deleteUnreachable: "false", __internal: {}, kubeconfig: {kind: Config}}`))
	if err != nil {
		t.Fatal(err)
	}
	want(t, got, `{context: a, contxt: b, enablePatchForce: true, kubeconfig: '{"kind":"Config"}'}`)
}

func TestSchemaExtensionsAreRespelt(t *testing.T) {
	const pulumis = `spec: {versions: [{schema: {x_kubernetes_map_type: atomic, default: {x_kubernetes_list_type: a},
    properties: {x_kubernetes_list_type: {x_kubernetes_int_or_string: true}, default: {x_kubernetes_int_or_string: true}}}}]}`
	g, err := speaker().Goal(declare(t, "apiextensions.k8s.io/v1:CustomResourceDefinition", pulumis), nil)
	if err != nil {
		t.Fatal(err)
	}
	want(t, g.Inputs, strings.NewReplacer("x_kubernetes_map_type", "x-kubernetes-map-type",
		"x_kubernetes_int_or_string", "x-kubernetes-int-or-string").Replace(pulumis))
	want(t, speaker().Result(g, goal.Result{Outputs: g.Inputs.With(value.Keys("$name"), value.String("it"))}).Outputs, pulumis)
}

func TestAPlannedUpdateLeavesTheNameKnown(t *testing.T) {
	const open = `name: a, labels: {$unknown: true}, resourceVersion: {$unknown: true}`
	for _, tc := range []struct {
		token, uid, want string
		unborn           bool
	}{
		{token: "Namespace", uid: "u", want: `name: a, labels: {b: c}, uid: u`},
		{token: "NamespacePatch", uid: "{$unknown: true}", want: `name: a, labels: {b: c}`},
		{token: "Namespace", uid: "{$unknown: true}", unborn: true, want: open + ", uid: {$unknown: true}"},
		{token: "NamespacePatch", uid: "{$unknown: true}", unborn: true, want: open + ", uid: {$unknown: true}"},
	} {
		planned := goal.Result{Outputs: object(t, "metadata: {"+open+", uid: "+tc.uid+"}"), Partial: true, ToBeCreated: tc.unborn}
		want(t, speaker().Result(declare(t, "core/v1:"+tc.token, "metadata: {labels: {b: c}}"), planned).Outputs, "metadata: {"+tc.want+"}")
	}
}

func TestDecode(t *testing.T) {
	const text = `{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: v}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: b}}
---
{apiVersion: acme.io/v1, kind: Kiln, metadata: {name: c, namespace: own}}`
	got, err := speaker().Invoke(t.Context(), dialect.Invocation{
		Site:  noSecrets(),
		Token: "kubernetes:yaml:decode", Args: value.Object{"text": value.String("---\n" + text), "defaultNamespace": value.String("shop")},
	})
	if err != nil {
		t.Fatal(err)
	}
	want(t, got, "result: ["+strings.NewReplacer("\n---\n", ", ", "name: a}", "name: a, namespace: shop}").Replace(text)+"]")
}

func noSecrets() dialect.Site {
	return dialect.Site{Remark: func(o value.Object) value.Object { return o }, Follow: func(value.Value) {}}
}
