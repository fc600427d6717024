package program

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func document(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("--- {apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, metadata, rest)
}

func configMap(metadata string) string { return document("v1", "ConfigMap", metadata, "") }

// inFolder runs the test in a folder with the given files, whose name would be a glob.
func inFolder(t *testing.T, files map[string]string) {
	dir := filepath.Join(t.TempDir(), "a [b]")
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		write(t, filepath.Join(dir, name), text)
	}
	t.Chdir(dir)
}

func TestManifestFiles(t *testing.T) {
	wide := "\xff\xfe" + strings.Join(strings.Split(configMap("wide"), ""), "\x00") + "\x00"
	inFolder(t, map[string]string{
		"k/a.yaml": "# c\n" + configMap("a"), "k/b.YML": wide, "k/README.md": "@", "k/.#a.yaml": "@", "k/deep/c.yaml": "@",
		"g/x.yaml": configMap("x, namespace: ns"), "g/._x.yaml": "@", "odd[1].txt": configMap("odd"),
	})
	r := mustRun(t, func(ctx *purlin.Context) {
		_, _ = kube.NewManifests(ctx, "m", &kube.ManifestsArgs{
			Files: []string{"k", "./k/a.yaml", "g/*.yaml", "odd[1].txt"}, Text: "\n" + configMap("t") + configMap("a") + configMap("t"),
		})
	})
	if got := names(r.declared); got != "m m/a m/wide m/ns/x m/odd m/t" {
		t.Errorf("declared %s", got)
	}
	for name, want := range map[string]string{"m/a": "k/a.yaml:2", "m/ns/x": "g/x.yaml:1", "m/t": r.goals["m"].Source + " Text:2"} {
		if g := r.goals[name]; g.Source != want || g.URN.Type() != "kubernetes:core/v1:ConfigMap" || g.Parent.Name() != "m" {
			t.Errorf("%s: got %+v, want it at %s", name, g, want)
		}
	}
	if source := r.goals["m"].Source; !strings.Contains(source, "manifests_test.go:") {
		t.Errorf("the component is at %s", source)
	}
}

func TestManifestOrder(t *testing.T) {
	crd := func(kind string) string {
		return document("apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd"+kind, "spec: {group: a.test, names: {kind: "+kind+"}}")
	}
	text := document("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "hook", "") +
		document("a.test/v1", "A", "instance, namespace: one", "") + configMap("anywhere") + configMap("outside, namespace: other") +
		document("apps/v1", "Deployment", "operator, namespace: two", "spec: {template: {spec: {containers: []}}}") +
		document("v1", "Pod", "pod, namespace: other", "spec: {serviceAccountName: sa}") +
		document("v1", "ServiceAccount", "sa, namespace: other", "") +
		crd("A") + crd("B") + document("v1", "Namespace", "one", "") + document("v1", "Namespace", "two", "")
	r := mustRun(t, func(ctx *purlin.Context) { _, _ = kube.NewManifests(ctx, "m", &kube.ManifestsArgs{Text: text}) })
	for name, want := range map[string]string{
		"crdA": "", "one": "", "one/instance": "crdA one other/sa two/operator",
		"anywhere": "one two", "other/outside": "", "two/operator": "crdA crdB two",
		"other/pod": "crdA crdB other/sa", "hook": "crdA crdB one two other/sa anywhere other/outside one/instance",
	} {
		g, ok := r.goals["m/"+name]
		if got := strings.ReplaceAll(names(g.Dependencies), "m/", ""); !ok || got != want {
			t.Errorf("%s waits for %q, want %q", name, got, want)
		}
	}
}

func TestManifestOrderOfOperatorsJobsAndWebhooks(t *testing.T) {
	const rbac, admission = "rbac.authorization.k8s.io/v1", "admissionregistration.k8s.io/v1"
	pod := func(rest string) string { return "spec: {template: {spec: {containers: [], " + rest + "}}}" }
	hook := func(name, policy, resource string) string {
		return document(admission, "MutatingWebhookConfiguration", name,
			"webhooks: [{failurePolicy: "+policy+", rules: [{apiGroups: ['*'], resources: ["+resource+"]}]}]")
	}
	text := document("a.test/v1", "A", "instance", "") + document("b.test/v1", "B", "foreign", "") +
		hook("onPods", "Fail", "pods") + hook("lenient", "Ignore", "pods") + hook("onIngresses", "Fail", "ingresses") +
		document("apiextensions.k8s.io/v1", "CustomResourceDefinition", "crd",
			"spec: {group: a.test, names: {kind: A}, conversion: {webhook: {clientConfig: {service: {name: convert}}}}}") +
		document("apps/v1", "StatefulSet", "operator", pod("serviceAccountName: sa, volumes: [{configMap: {name: used}}]")) +
		document("apps/v1", "Deployment", "app", pod("")) + document("batch/v1", "Job", "job", pod("serviceAccountName: sa")) +
		document(rbac, "ClusterRole", "role", "rules: [{apiGroups: [a.test], verbs: [patch]}]") +
		document(rbac, "RoleBinding", "binding", "roleRef: {name: role}, subjects: [{name: sa}]") +
		configMap("used") + configMap("unused") + document("v1", "Service", "convert", "") + document("v1", "Service", "balancer", "")
	r := mustRun(t, func(ctx *purlin.Context) { _, _ = kube.NewManifests(ctx, "m", &kube.ManifestsArgs{Text: text}) })
	const passive = "balancer binding convert crd foreign instance role unused used"
	for name, want := range map[string]string{
		"instance": "binding convert crd operator role used", "foreign": "", "job": "crd", "app": "crd",
		"lenient": passive, "onIngresses": passive, "onPods": "app balancer binding convert crd foreign instance operator role unused used",
	} {
		waits := strings.Fields(strings.ReplaceAll(names(r.goals["m/"+name].Dependencies), "m/", ""))
		if slices.Sort(waits); strings.Join(waits, " ") != want {
			t.Errorf("%s waits for %q, want %q", name, waits, want)
		}
	}
}

func TestManifestTransformOptionsAndOutputs(t *testing.T) {
	text := configMap("skipped") + document("v1", "Secret", "s, namespace: own", "stringData: {a: b}") +
		document("v1", "Service", "web", "spec: {ports: [{port: 1}, {port: 2}], old: 1}")
	r := mustRun(t, func(ctx *purlin.Context) {
		ns := kubeObject(ctx, "Namespace", "ns", nil)
		m, err := kube.NewManifests(ctx, "m", &kube.ManifestsArgs{Text: text, Namespace: ns.ID, Transform: func(o *kube.Object) error {
			if o.Skip = o.Name() == "skipped"; o.Kind() != "Service" {
				return nil
			}
			o.Options = append(o.Options, purlin.IgnoreChanges("spec.type"))
			return errors.Join(o.Set("spec.ports[0]", nil), o.Set("spec.ports[1].port", purlin.Int(3)),
				o.Set("spec.old", nil), o.Set("no.such", nil),
				o.Set("metadata.name", purlin.Sprintf("%s-web", ns.ID)), o.Set(`metadata.labels["a.b"]`, ns.ID))
		}}, kube.SkipWait(), purlin.Protect(), purlin.Disposable(), purlin.Timeout(time.Minute), purlin.IgnoreChanges("type"))
		if err != nil {
			return
		}
		web, _ := m.Resource("Service", "web")
		ctx.Export("port", kube.Field[int64](web, "spec.ports[1].port"))
	})
	const skip = `"annotations":{"pulumi.com/skipAwait":"true"}`
	for name, want := range map[string]string{
		"m/web": `{"apiVersion":"v1","kind":"Service","metadata":{` + skip +
			`,"labels":{"a.b":"id-ns"},"name":"id-ns-web","namespace":"id-ns"},` +
			`"spec":{"ports":[{"port":2},{"port":3}]}} [type spec.type]`,
		"m/own/s": `{"apiVersion":"v1","kind":"Secret","metadata":{` + skip +
			`,"name":"s","namespace":"own"},"stringData":{"$secret":{"a":"b"}}} [type]`,
	} {
		g := r.goals[name]
		got := fmt.Sprint(tagged(g.Inputs.Value()), " ", g.IgnoreChanges)
		if got != want || !g.Protect || !g.Disposable || g.Timeout != time.Minute {
			t.Errorf("%s: got %s in %+v", name, got, g)
		}
	}
	if len(r.declared) != 4 || r.exports["port"].Text() != "3" {
		t.Errorf("declared %s, exported %v", names(r.declared), r.exports)
	}
}

func TestManifestMistakesFailTheRun(t *testing.T) {
	inFolder(t, map[string]string{
		"a.yaml": configMap("a"), "again.yaml": "\n" + configMap("a, namespace: ns"), "bad.yaml": "\nkind: A", "docs/README.md": "",
		"secret.yaml": document("v1", "Secret", "s", "stringData: {p: hunter2}"),
	})
	files := func(patterns ...string) *kube.ManifestsArgs { return &kube.ManifestsArgs{Files: patterns} }
	hook := func(transform func(*kube.Object) error) *kube.ManifestsArgs {
		return &kube.ManifestsArgs{Files: []string{"secret.yaml"}, Transform: transform}
	}
	for want, args := range map[string]*kube.ManifestsArgs{
		"hold no object": nil, `"*.yml" in Files matches no file`: files("a.yaml", "*.yml"), `"docs" in Files matches no file`: files("docs"),
		"has **": files("**/a.yaml"), "is a URL": files("https://example.test/a.yaml"), "not a valid glob": files("["), "is empty": files(""),
		"(bad.yaml:2): the object has no apiVersion":              files("bad.yaml"),
		`(again.yaml:2): the ConfigMap "ns/a" is at a.yaml:1 too`: {Files: []string{"a*.yaml"}, Namespace: purlin.String("ns")},
		"is not plain text of the form GROUP/VERSION":             {Text: document("a/b/c", "A", "a", "")},
		"the kind is not one word":                                {Text: document("v1", "A$B", "a", "")},
		"(secret.yaml:1): Transform: weak: [secret]": hook(func(o *kube.Object) error {
			return fmt.Errorf("weak: %s", o.Get("stringData.p"))
		}),
		"panic: [secret]":          hook(func(o *kube.Object) error { panic(o.Get("stringData.p")) }),
		"kind is not a map":        hook(func(o *kube.Object) error { return o.Set("kind.a", 1) }),
		"list has only 0 elements": hook(func(o *kube.Object) error { return o.Set("list[1]", 1) }),
		"has no metadata.name":     hook(func(o *kube.Object) error { return o.Set("metadata", nil) }),
	} {
		r, err := run(t, func(ctx *purlin.Context) { _, _ = kube.NewManifests(ctx, "m", args) })
		if wantError(t, err, want); r.declared != nil {
			t.Errorf("%s: declared %v", want, r.declared)
		}
	}
}

func TestManifestResourceMustBeOne(t *testing.T) {
	for name, want := range map[string]string{"a": "2 objects", "b": "0 objects", "ns/a": "", "/a": "", "home/a": ""} {
		_, err := run(t, func(ctx *purlin.Context) {
			m, _ := kube.NewManifests(ctx, "m", &kube.ManifestsArgs{
				Text: configMap("a") + configMap("a, namespace: ns"), Namespace: purlin.String("home"),
			})
			_, _ = m.Resource("ConfigMap", name)
		})
		if want != "" {
			wantError(t, err, want, "manifests_test.go:")
		} else if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
