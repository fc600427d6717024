package kubernetes_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
)

func TestASecretsEntriesMayMoveBetweenDataAndStringData(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:Secret", "key").up(`{data: {a: MQ==}, stringData: {b: "2"}}`)
	for inputs, want := range map[string]string{
		`{stringData: {a: "1", b: "2"}}`:                         "",
		`{data: {a: MQ==, b: Mg==}}`:                             "",
		`{data: {a: MQ==, b: OQ==}, stringData: {b: "2"}}`:       "",
		`{stringData: {a: "3", b: "2"}}`:                         "stringData.a",
		`{data: {a: MQ==, b: Mw==}}`:                             "data.b",
		`{metadata: {labels: {}}, stringData: {a: "1", b: "2"}}`: "",
		`{stringData: {b: "2"}}`:                                 "data",
	} {
		r.wantPlan(inputs, want)
	}
}

func TestAPatchMayMakeItsTargetWithoutAnInput(t *testing.T) {
	w := newWorld(t)
	const inputs = `metadata: {name: absent}, data: {a: b}`
	r := w.resource("v1:ConfigMapPatch", "link").up(`{$` + kubernetes.CreatesTargetInput + `: true, ` + inputs + `}`)
	w.want(w.get(configMaps+"/absent").Get("data"), `{a: b}`)
	r.wantPlan(`{`+inputs+`}`, "")
}

func TestAnObjectReleasesItsFormerManager(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "it").up(`{metadata: {name: it}, data: {a: b, c: d}}`)
	r.up(`{metadata: {name: it, annotations: {pulumi.com/patchFieldManager: team}}, data: {a: b}}`)
	live := w.get(configMaps + "/it")
	w.want(live.Get("data"), `{a: b}`)
	if entries := live.Get("metadata", "managedFields").Items(); len(entries) != 1 || entries[0].Get("manager").Text() != "team" {
		t.Errorf("the managers are %v", entries)
	}
}

func TestAJobThatHasNotSucceededMayBeReplaced(t *testing.T) {
	w := newWorld(t)
	job := func(replace string) string {
		return `{metadata: {annotations: {pulumi.com/skipAwait: "true", pulumi.com/replaceUnready: "` + replace + `"}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}`
	}
	r := w.resource("batch/v1:Job", "migrate").up(job("false"))
	r.wantPlan(job("true"), `status! pulumi.com/replaceUnready is set, metadata.annotations["pulumi.com/replaceUnready"]`)
}
