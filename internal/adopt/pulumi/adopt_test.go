package pulumi_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/adopt/pulumi"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/pulumi/checkpoint"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	autoNamed = `annotations: {pulumi.com/autonamed: "true"}`
	managedBy = `labels: {app.kubernetes.io/managed-by: pulumi}`
)

func managers(live value.Value) (names value.Value) {
	var all []value.Value
	for _, entry := range live.Get("metadata", "managedFields").Items() {
		all = append(all, value.String(entry.Get("manager").Text()+" "+entry.Get("operation").Text()))
	}
	slices.SortFunc(all, func(a, b value.Value) int { return strings.Compare(a.Text(), b.Text()) })
	return value.List(all...)
}

func TestAdoptedObjectsAreUntouchedAndEditable(t *testing.T) {
	w := newWorld(t)
	w.send("POST", "configmaps?fieldManager=kubectl-create", w.parse(`{metadata: {name: shared}, data: {owner: ops}}`))
	w.deploy("ConfigMap", "new", "pulumi-kubernetes-0000000a", `metadata: {name: new-12345678, `+autoNamed+`}, data: {a: "1", b: "2"}`)
	w.deploy("ConfigMap", "old", "pulumi-kubernetes", `metadata: {name: old-12345678, `+autoNamed+`, `+managedBy+`}, data: {a: "1", b: "2"}`)
	w.deploy("Secret", "key", "pulumi-kubernetes-0000000b", `metadata: {name: key}, data: {a: MQ==, b: Mg==}`)
	w.deploy("ConfigMapPatch", "link", "pulumi-kubernetes-0000000c", `metadata: {name: shared}, data: {a: "1", b: "2"}`)
	declare := func(data string) program {
		return program{
			w.goal("ConfigMap", "new", "data: "+data), w.goal("ConfigMap", "old", "data: "+data),
			w.goal("Secret", "key", "metadata: {name: key}, stringData: "+data),
			w.goal("ConfigMapPatch", "link", "metadata: {name: shared}, data: "+data),
		}
	}
	objects := func() value.Value {
		return value.List(w.get("configmaps/new-12345678"), w.get("configmaps/old-12345678"), w.get("secrets/key"), w.get("configmaps/shared"))
	}
	before, original := objects(), declare(`{a: "1", b: "2"}`)
	w.adoptUnchanged(w.onPulumi(original...))
	w.up(w.onPulumi(original...), plan.Summary{})
	w.up(original, plan.Summary{})
	w.want(objects(), string(before.JSON()))

	w.up(declare(`{a: "3"}`), plan.Summary{Update: 4})
	for i, want := range []struct{ data, managers string }{
		{`{a: "3"}`, `[pulumi-kubernetes-0000000a Apply]`},
		{`{a: "3"}`, `[pulumi-kubernetes Apply]`},
		{`{a: Mw==}`, `[pulumi-kubernetes-0000000b Apply]`},
		{`{a: "3", owner: ops}`, `[kubectl-create Update, pulumi-kubernetes-0000000c Apply]`},
	} {
		live := objects().Items()[i]
		w.want(live.Get("data"), want.data)
		w.want(managers(live), want.managers)
		w.want(live.Get("metadata", "uid"), before.Items()[i].Get("metadata", "uid").String())
	}
	w.want(w.get("configmaps/old-12345678").Get("metadata", "annotations"), `{pulumi.com/autonamed: "true"}`)
	w.want(w.get("configmaps/old-12345678").Get("metadata", "labels"), `{app.kubernetes.io/managed-by: pulumi}`)

	exported, err := pulumi.Export(t.Context(), w.stack(), dialects())
	w.must(err)
	w.want(exported[3].Inputs["metadata"], "{name: old-12345678, namespace: "+w.namespace+", "+autoNamed+", "+managedBy+"}")
	if data := exported[4].Inputs.Get("data", "a"); data.Text() != "Mw==" || !data.IsSecret() || !exported[1].Inputs["kubeconfig"].IsSecret() {
		t.Errorf("exported %v and %v", exported[4], exported[1])
	}
	w.export, w.model.Name = exported, "again"
	w.adoptUnchanged(declare(`{a: "3"}`))
	w.up(w.onPulumi(declare(`{a: "4"}`)...), plan.Summary{Replace: 3, Update: 1})
	w.want(managers(w.get("configmaps/shared")), `[kubectl-create Update, pulumi-kubernetes-0000000c Apply]`)
}

func TestClientSideApplyLeavesNoOwnerOfDefaults(t *testing.T) {
	w := newWorld(t)
	const spec = `metadata: {name: it}, spec: {selector: {a: b}, template: {metadata: {labels: {a: b}}, spec: ` +
		`{containers: [{name: main, image: app`
	const sidecar = spec + `}, {name: sidecar, image: app}]}}}`
	w.deploy("ReplicationController", "it", "pulumi-kubernetes", sidecar)
	w.deploy("Secret", "key", "pulumi-kubernetes", `metadata: {name: key}, stringData: {a: swordfish}`)
	key := w.goal("Secret", "key", `metadata: {name: key}, stringData: {a: swordfish}`)
	w.adoptUnchanged(program{w.goal("ReplicationController", "it", sidecar), key})
	stored, err := w.stack().Load(t.Context())
	w.must(err)
	if text, err := stored.Export(); err != nil || strings.Contains(string(text), "swordfish") ||
		strings.Contains(string(text), "c3dvcmRmaXNo") {
		t.Errorf("the state is %s, %v", text, err)
	}

	edited := strings.Replace(spec, "name: it", `name: it, annotations: {pulumi.com/skipAwait: "true"}`, 1) +
		`, imagePullPolicy: Never}]}}, replicas: 0}`
	w.up(program{w.goal("ReplicationController", "it", edited), key}, plan.Summary{Update: 1})
	live := w.get("replicationcontrollers/it")
	if containers := live.Get("spec", "template", "spec", "containers").Items(); len(containers) != 1 ||
		strings.Contains(managers(live).String(), "kubernetes Update") {
		t.Errorf("the object is %s", live)
	}
	w.want(live.Get("spec", "replicas"), "0")
}

func TestDifferencesKeepNothingUnlessAccepted(t *testing.T) {
	w := newWorld(t)
	w.deploy("ConfigMap", "edited", "pulumi-kubernetes-0000000a", `metadata: {name: edited}, data: {a: "1"}`)
	w.deploy("ConfigMap", "deleted", "pulumi-kubernetes-0000000b", `metadata: {name: deleted}`)
	w.send("PATCH", "configmaps/edited", w.parse(`data: {a: "2"}`))
	w.send("DELETE", "configmaps/deleted", value.Value{})
	w.export[1].Inputs = value.Object{"context": value.String("prod")}
	p := program{
		w.goal("ConfigMap", "edited", `metadata: {name: edited}, data: {a: "1"}`), w.goal("ConfigMap", "deleted", `metadata: {name: deleted}`),
	}

	shown, err := w.adopt(p, errRefused)
	if !errors.Is(err, errRefused) || shown.Summary() != (plan.Summary{Create: 1, Update: 1}) || !shown.Steps[0].Changes[0].Drift ||
		!strings.Contains(strings.Join(w.notices, ""), "kubernetes:context") {
		t.Fatalf("%v, %+v, %q", err, shown, w.notices)
	}
	w.wantNoStack()
	_, err = w.adopt(program{w.goal("ConfigMap", "edited", "dta: {}")}, nil)
	w.wantError(err, "did you mean data")
	w.wantNoStack()

	_, err = w.adopt(p, nil)
	w.must(err)
	_, err = w.adopt(p, nil)
	w.wantError(err, "already has resources")
	w.send("POST", "configmaps", w.parse(`metadata: {name: deleted}`))
	_, err = w.stack().Apply(t.Context(), engine.Request{Mode: plan.Up, Program: p})
	w.wantError(err, "does not manage it")
	w.send("DELETE", "configmaps/deleted", value.Value{})
	w.up(p, plan.Summary{Create: 1})
	w.want(w.get("configmaps/edited").Get("data"), `{a: "1"}`)
}

func TestEveryKindOfRecordCarriesOver(t *testing.T) {
	w := newWorld(t)
	w.export[0].Outputs = value.Object{"token": value.String("swordfish").Secret()}
	config, _ := w.model.Config()
	explicit := w.add(goal.ProviderType+"kubernetes", "east", checkpoint.Header{Custom: true, ID: "2", Parent: w.export[0].URN})
	explicit.Inputs = value.Object{"kubeconfig": config["kubernetes:kubeconfig"], "version": value.String("4.32.0")}
	east := *explicit
	site := w.add("shop:web:Site", "site", checkpoint.Header{Parent: w.export[0].URN}).URN
	read := w.deploy("ConfigMap", "read", "someone", "metadata: {name: read}")
	read.External, read.Dependencies = true, []urn.URN{site}
	readURN := read.URN
	kept := w.deploy("ConfigMap", "kept", "pulumi-kubernetes-0000000a", "metadata: {name: kept}")
	kept.Protect, kept.RetainOnDelete, kept.Timeouts.Delete, kept.Parent, kept.Provider = true, true, 120, site, east.Reference()
	kept.Dependencies, kept.SecretOutputs = []urn.URN{readURN}, []string{"data"}
	w.deploy("ConfigMap", "it", "pulumi-kubernetes-0000000b", "metadata: {name: current}")
	w.deploy("ConfigMap", "it", "pulumi-kubernetes-0000000c", "metadata: {name: replaced}").Delete = true
	w.deploy("ConfigMap", "it", "pulumi-kubernetes-0000000d", "metadata: {name: current}").Delete = true
	w.deploy("ConfigMap", "waiting", "pulumi-kubernetes-0000000e", "metadata: {name: waiting}").PendingReplacement = true
	w.send("DELETE", "configmaps/waiting", value.Value{})

	guarded := w.goal("ConfigMap", "kept", "metadata: {name: kept, namespace: "+w.namespace+"}")
	guarded.Protect, guarded.RetainOnDelete, guarded.Timeout, guarded.Parent, guarded.Provider = true, true, 2*time.Minute, site, east.URN
	p := program{
		{URN: east.URN, Kind: goal.Provider, Inputs: value.Object{"kubeconfig": east.Inputs["kubeconfig"]}}, {URN: site, Kind: goal.Component},
		guarded, w.goal("ConfigMap", "it", "metadata: {name: current}"), w.goal("ConfigMap", "waiting", "metadata: {name: waiting}"),
	}
	_, err := w.adopt(p, nil)
	w.must(err)

	exported, err := pulumi.Export(t.Context(), w.stack(), dialects())
	w.must(err)
	var order []string
	for _, r := range exported {
		order = append(order, r.URN.Name()+map[bool]string{true: "!"}[r.Delete || r.PendingReplacement])
	}
	if got := strings.Join(order, " "); got != "shop-dev east site kept default it it! waiting!" {
		t.Fatalf("exported %s", got)
	}
	if r := exported[3]; !r.Protect || !r.RetainOnDelete || r.Timeouts.Longest() != 2*time.Minute || r.Parent != site ||
		r.Provider != exported[1].Reference() || !slices.Equal(r.Dependencies, []urn.URN{site}) || len(r.SecretOutputs) != 1 {
		t.Errorf("exported %+v", r.Header)
	}
	if len(exported[1].Inputs) > 0 || !value.Identical(exported[0].Outputs.Value(), w.export[0].Outputs.Value()) {
		t.Errorf("exported %v and %v", exported[1], exported[0])
	}

	uid := w.get("configmaps/current").Get("metadata", "uid")
	_, err = w.stack().Apply(t.Context(), engine.Request{Mode: plan.Up, Program: p})
	w.must(err)
	w.want(w.get("configmaps/current").Get("metadata", "uid"), uid.String())
	for name, kind := range map[string]string{"replaced": "Status", "read": "ConfigMap", "waiting": "ConfigMap"} {
		w.want(w.get("configmaps/"+name).Get("kind"), kind)
	}
}

func TestExportsThatCannotBeAdopted(t *testing.T) {
	w := newWorld(t)
	w.deploy("ConfigMap", "it", "pulumi-kubernetes-0000000a", "metadata: {name: it}")
	sound := w.export
	for want, spoil := range map[string]func(r *checkpoint.Resource){
		`the project "other", and this is "shop"`: func(*checkpoint.Resource) { w.export[0].URN = w.export[0].URN.In("dev", "other") },
		`the provider "pulumi-nodejs" is not supported`: func(*checkpoint.Resource) {
			w.add("pulumi-nodejs:dynamic:Resource", "b", checkpoint.Header{Custom: true})
		},
		"no object of the cluster": func(r *checkpoint.Resource) {
			r.URN = urn.New("dev", "shop", "", "kubernetes:helm.sh/v9:Release", "r")
		},
		"its parent":               func(r *checkpoint.Resource) { r.Parent = r.URN },
		"its provider":             func(r *checkpoint.Resource) { r.Provider += "0" },
		"its dependency":           func(r *checkpoint.Resource) { r.Dependencies = []urn.URN{r.URN} },
		"does not name the object": func(r *checkpoint.Resource) { r.ID = "" },
		"are the same object":      func(r *checkpoint.Resource) { w.export = append(w.export, *r); w.export[3].URN += "2" },
	} {
		w.export = slices.Clone(sound)
		spoil(&w.export[2])
		_, err := w.adopt(nil, nil)
		w.wantError(err, want)
		w.wantNoStack()
	}
}

func TestAForcedPatchGoesOnOverridingItsObject(t *testing.T) {
	w := newWorld(t)
	w.deploy("ConfigMap", "base", "pulumi-kubernetes-0000000a", `metadata: {name: it}, data: {a: base, b: "1"}`)
	const patch = `metadata: {name: it, annotations: {pulumi.com/patchForce: "true"}}, data: {a: patched}`
	w.deploy("ConfigMapPatch", "over", "pulumi-kubernetes-0000000b", patch)
	declare := func(b string) program {
		return program{w.goal("ConfigMap", "base", `metadata: {name: it}, data: {a: base, b: "`+b+`"}`), w.goal("ConfigMapPatch", "over", patch)}
	}
	w.model.Parallel = 1 // so the object is read before the patch is known
	w.adoptUnchanged(declare("1"))
	w.up(declare("2"), plan.Summary{Update: 1})
	w.want(w.get("configmaps/it").Get("data"), `{a: patched, b: "2"}`)
}
