package kubernetes_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
)

func TestDefaultLabels(t *testing.T) {
	w := newWorld(t)
	use := func(labels string) {
		w.settings["defaultLabels"] = w.parse(labels)
		w.configure(kubernetes.Options{SkipAwait: true})
	}
	const inputs = "metadata: {name: web, labels: {team: own}}\nspec:\n  selector: {matchLabels: {app: web}}\n" +
		"  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: i}]}}"
	const path = "/apis/apps/v1/namespaces/NS/deployments/web"
	use("{team: all, env: dev}")
	web := w.resource("apps/v1:Deployment", "web").up(inputs)
	w.want(w.get(path).Get("metadata", "labels"), "{team: own, env: dev}")
	w.want(w.get(path).Get("spec", "template", "metadata", "labels"), "{app: web}")

	found, err := w.plan.Lookup(w.Context(), provider.LookupRequest{URN: web.urn, ID: w.namespace + "/web"})
	w.must(err)
	stated := w.plan.(provider.Labeler).WithoutDefaultLabels(web.urn.Type(), found.Inputs)
	w.want(stated.Get("metadata", "labels"), "{team: own}")
	imported := w.resource("apps/v1:Deployment", "web")
	imported.state = found
	imported.wantPlan(string(stated.Value().JSON()), "")

	use("{tier: a}")
	web.wantPlan(inputs, "metadata.labels.env, metadata.labels.tier")
	web.up(inputs)
	w.want(w.get(path).Get("metadata", "labels"), "{team: own, tier: a}")

	w.do("POST", "/api/v1/namespaces/NS/configmaps", "metadata: {name: theirs}")
	w.resource("core/v1:ConfigMapPatch", "theirs").up("{metadata: {name: theirs}, data: {a: b}}")
	if labels := w.get("/api/v1/namespaces/NS/configmaps/theirs").Get("metadata", "labels"); !labels.IsNull() {
		t.Errorf("a patch gave its target the labels %s", labels)
	}
}
