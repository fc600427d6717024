package program

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"
)

func TestKustomization(t *testing.T) {
	inFolder(t, map[string]string{
		"base/kustomization.yaml": "resources: [web.yaml]",
		"base/web.yaml":           document("apps/v1", "Deployment", "web", "spec: {replicas: 1}"),
		"prod/kustomization.yaml": "\ufeffresources: [../base, ns.yaml]\r\nnamespace: shop\r\nreplicas: [{name: web, count: 3}]\r\n" +
			"secretGenerator: [{name: key, literals: [p=hunter2], options: {disableNameSuffixHash: true}}]",
		"prod/ns.yaml": document("v1", "Namespace", "shop", ""),
	})
	r := mustRun(t, func(ctx *purlin.Context) {
		_, _ = kube.NewKustomization(ctx, "k", &kube.KustomizationArgs{Dir: "prod"})
	})
	if got := names(r.declared); got != "k k/shop k/shop/key k/shop/web" {
		t.Fatalf("declared %s", got)
	}
	web := r.goals["k/shop/web"]
	if web.Inputs.Get("spec", "replicas").Text() != "3" || names(web.Dependencies) != "k/shop" {
		t.Errorf("got %+v", web)
	}
	if !r.goals["k/shop/key"].Inputs["data"].IsSecret() {
		t.Error("the generated Secret's data is not secret")
	}
	if source := r.goals["k"].Source; !strings.Contains(source, "kustomization_test.go:") {
		t.Errorf("the component is at %s", source)
	}
}

func TestKustomizationMistakes(t *testing.T) {
	inFolder(t, map[string]string{
		"none/a.yaml":                "",
		"empty/kustomization.yaml":   "namespace: a",
		"missing/kustomization.yaml": "resources: [gone.yaml]",
		"literal/kustomization.yaml": "secretGenerator: [{name: a, literals: [p=hunter2, hunter2]}]",
		"patch/kustomization.yaml":   "patches: [{patch: 'stringData: {p: hunter2}'}]",
		"object/kustomization.yaml":  "resources: [a.yaml]", "object/a.yaml": "kind: Secret\nstringData: {p: hunter2}",
	})
	for dir, want := range map[string]string{
		"": "Dir is empty", "typo": "is not a folder", "none": "kustomization.yaml", "empty": "builds no object",
		"missing": "gone.yaml", "literal": "literal sources", "patch": "PatchTransformer", "object": "missing metadata.name",
	} {
		_, err := run(t, func(ctx *purlin.Context) { _, _ = kube.NewKustomization(ctx, "k", &kube.KustomizationArgs{Dir: dir}) })
		if wantError(t, err, want); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error quotes a secret: %v", err)
		}
	}
}
