package kubernetes_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	configMapPatch = "core/v1:ConfigMapPatch"
	force          = `annotations: {pulumi.com/patchForce: "true"}`
)

// ownership lists each manager of an object with its fields.
func ownership(object value.Value) string {
	var lines []string
	for _, entry := range object.Get("metadata", "managedFields").Items() {
		if entry.Get("manager").Text() != "kube-controller-manager" {
			lines = append(lines, fmt.Sprint(entry.Get("manager"), entry.Get("operation"), entry.Get("fieldsV1")))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// wantRestored compares an object's contents and owners with what they were.
func (w *world) wantRestored(path string, before value.Value) {
	w.Helper()
	now := w.get(path)
	for _, keys := range [][]string{{"data"}, {"spec"}, {"metadata", "uid"}, {"metadata", "labels"}} {
		w.want(now.Get(keys...), before.Get(keys...).String())
	}
	if ownership(now) != ownership(before) {
		w.Fatalf("the owners are\n%s\nand were\n%s", ownership(now), ownership(before))
	}
}

func TestPatchesShareAnObject(t *testing.T) {
	w := newWorld(t)
	const base = `{metadata: {name: c}, data: {owner: us}}`
	object := w.resource("core/v1:ConfigMap", "c").up(base)
	before := w.get(configMaps + "/c")
	first := w.resource(configMapPatch, "first").up(`{metadata: {name: c}, data: {a: "1", dropped: x}}`)
	second := w.resource(configMapPatch, "second").up(`{metadata: {name: c}, binaryData: {b: AAE=}}`)
	empty := w.resource(configMapPatch, "empty").up(`metadata: {name: c}`)
	first.suffix = "0000000" // as after a rename
	first.up(`{metadata: {name: c}, data: {a: "2"}}`)
	object.wantPlan(base, "")
	w.want(w.get(configMaps+"/c").Get("data"), `{owner: us, a: "2"}`)
	if !slices.Contains(first.state.Needs, provider.Need{Identity: object.state.Identity, Bound: true}) ||
		first.state.Identity == second.state.Identity {
		t.Errorf("identities and needs: %v", first.state)
	}

	_, err := w.resource(configMapPatch, "third").preview(`{metadata: {name: c}, data: {a: "3", owner: them}}`)
	w.wantError(err, "data.a: conflict", `ConfigMapPatch "first"`, "data.owner: conflict", `ConfigMap "c"`, "kube.Force()",
		"--force-conflicts", "IgnoreChanges")

	w.must(first.destroy())
	w.want(w.get(configMaps+"/c").Get("binaryData"), `{b: AAE=}`)
	if got := w.during(func() { w.must(errors.Join(second.destroy(), empty.destroy())) }); strings.Contains(got, "DELETE") {
		t.Errorf("the requests were %s", got)
	}
	w.wantRestored(configMaps+"/c", before)
}

func TestPatchesFromSeveralCommandsAtOnce(t *testing.T) {
	w := newWorld(t)
	w.do("POST", configMaps, `metadata: {name: c}`)
	var creates []func() error
	for i := range 6 {
		w.configure(kubernetes.Options{})
		r, live := w.resource(configMapPatch, "p"), w.live
		step := r.diff(fmt.Sprintf(`{metadata: {name: c}, data: {k%d: v}}`, i))
		creates = append(creates, func() error {
			_, err := live.Create(t.Context(), provider.Mutation{URN: r.urn, New: &step.New, Tracker: r})
			return err
		})
	}
	var group errgroup.Group
	for _, create := range creates {
		group.Go(create)
	}
	w.must(group.Wait())
	w.want(w.get(configMaps+"/c").Get("data"), `{k0: v, k1: v, k2: v, k3: v, k4: v, k5: v}`)
}

func TestAPatchDoesNotCreateItsTargetUnasked(t *testing.T) {
	w := newWorld(t)
	const inputs = `{metadata: {name: c}, data: {a: x}}`
	r := w.resource(configMapPatch, "p")
	target, err := w.resource("core/v1:ConfigMap", "c").check(`metadata: {name: c}`, nil)
	w.must(err)
	preview, err := r.preview(inputs)
	w.must(err)
	w.wantError(preview.Missing[target.Identity], "does not exist")
	w.wantError(r.write(r.diff(inputs)), "does not exist", "kube.CreateIfMissing()")

	w.do("POST", configMaps, `metadata: {name: c}`)
	r.up(inputs)
	w.do("DELETE", configMaps+"/c", "")
	r.wantPlan(inputs, "create")
	w.must(r.destroy())
	w.want(w.get(configMaps+"/c"), "null")
}

func TestDeletingAForcedPatch(t *testing.T) {
	w := newWorld(t)
	for name, tc := range map[string]struct{ onDelete, meanwhile, want string }{
		"restore": {"restore", "", `{k: old, other: x}`},
		"changed": {"restore", `data: {k: later}`, `{k: later, other: x}`},
		"release": {"release", "", `{other: x}`},
		"keep":    {"keep", "", `{k: new, other: x, added: z}`},
	} {
		path := configMaps + "/" + name
		before := w.do("POST", configMaps+"?fieldManager=ops", `{metadata: {name: `+name+`}, data: {k: old, other: x}}`)
		r := w.resource(configMapPatch, name)
		if err := r.write(r.diff(`{metadata: {name: ` + name + `}, data: {k: new}}`)); !isFailure(err) {
			t.Fatalf("an unforced patch: %v", err)
		}
		inputs := `{metadata: {name: ` + name + `, annotations: {pulumi.com/patchForce: "true", purlin/onDelete: ` + tc.onDelete +
			`}}, data: {k: %s, added: z}}`
		r.up(fmt.Sprintf(inputs, "first")).up(fmt.Sprintf(inputs, "new"))
		if tc.meanwhile != "" {
			w.do("PATCH", path+"?fieldManager=kubectl-edit", tc.meanwhile)
			r.wantPlan(fmt.Sprintf(inputs, "new"), `data.k changed by the field manager "kubectl-edit"`)
		}
		w.must(r.destroy())
		if w.want(w.get(path).Get("data"), tc.want); name == "restore" {
			w.wantRestored(path, before)
		}
		if owners := ownership(w.get(path)); strings.Contains(owners, "purlin") {
			t.Errorf("%s: the owners are %s", name, owners)
		}
	}
}

func TestPatchingARequiredField(t *testing.T) {
	w := newWorld(t)
	before := w.do("APPLY", deployments+"/web?fieldManager=helm",
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {`+deploymentSpec("web", "image: one")+`}}`)
	inputs := `{metadata: {name: web, ` + force + `}, spec: {replicas: 1, template: {spec: {containers: [{name: main, %s}]}}}}`
	r := w.resource("apps/v1:DeploymentPatch", "p").up(fmt.Sprintf(inputs, "image: two"))
	r.up(fmt.Sprintf(inputs, "args: [x]"))
	w.want(w.get(deployments+"/web").Get("spec", "template", "spec", "containers").Items()[0].Get("image"), "one")
	r.up(fmt.Sprintf(inputs, "image: three"))
	w.must(r.destroy())
	w.wantRestored(deployments+"/web", before)
}

func TestStackedPatchesUnwindInAnyOrder(t *testing.T) {
	t.Run("under managers of ours", func(t *testing.T) { testUnwinding(t, false) })
	t.Run("under managers that they name", func(t *testing.T) { testUnwinding(t, true) })
}

func testUnwinding(t *testing.T, named bool) {
	w := newWorld(t)
	for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
		name, base := "c"+order, `{metadata: {name: c`+order+`}, data: {k: base}}`
		object := w.resource("core/v1:ConfigMap", name).up(base)
		before := w.get(configMaps + "/" + name)
		var patches []*resource
		for i := range 3 {
			annotations := force
			if named {
				annotations = strings.Replace(force, "}", fmt.Sprintf(", pulumi.com/patchFieldManager: team-%d}", i), 1)
			}
			patches = append(patches, w.resource(configMapPatch, fmt.Sprint(i)).up(
				fmt.Sprintf(`{metadata: {name: %s, %s}, data: {k: v%d, added: v%[3]d}}`, name, annotations, i)))
		}
		object.wantPlan(base, "")
		for _, digit := range order {
			w.configure(kubernetes.Options{})
			for _, patch := range patches {
				if named && patch.state != nil { // only its stack can tell that such a manager is a patch
					patch.read()
				}
			}
			w.must(patches[digit-'0'].destroy())
			want := `{k: base}`
			for i, patch := range patches {
				if patch.state != nil {
					want = fmt.Sprintf(`{k: v%d, added: v%[1]d}`, i)
				}
			}
			w.want(w.get(configMaps+"/"+name).Get("data"), want)
		}
		w.wantRestored(configMaps+"/"+name, before)
	}
}

func TestAnOverriddenObjectStillUpdates(t *testing.T) {
	w := newWorld(t)
	object := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, data: {k: base}}`)
	w.resource(configMapPatch, "p").up(`{metadata: {name: c, ` + force + `}, data: {k: patched}}`)
	object.up(`{metadata: {name: c}, data: {k: base, more: x}}`)
	w.want(w.get(configMaps+"/c").Get("data"), `{k: patched, more: x}`)
	_, err := object.preview(`{metadata: {name: c}, data: {k: edited, more: x}}`)
	w.wantError(err, "data.k: conflict", `ConfigMapPatch "p"`)
}

func TestPatchingImmutable(t *testing.T) {
	w := newWorld(t)
	w.do("POST", configMaps, `metadata: {name: c}`)
	r := w.resource(configMapPatch, "p").up(`{metadata: {name: c, labels: {a: b}}, data: {k: v}, immutable: true}`)
	_, err := w.resource(configMapPatch, "late").preview(`{metadata: {name: c}, data: {more: x}}`)
	w.wantError(err, "immutable")
	w.must(r.destroy())
	left := w.get(configMaps + "/c")
	w.want(value.List(left.Get("data"), left.Get("immutable"), left.Get("metadata", "labels")), `[{k: v}, true, null]`)
}

type fullDisk struct{ provider.Tracker }

func (fullDisk) Save(context.Context, value.Object) error { return errors.New("disk full") }

func TestAPatchWritesNothingUnlessTheEarlierValueIsSaved(t *testing.T) {
	w := newWorld(t)
	before := w.do("POST", configMaps, `{metadata: {name: c}, data: {k: old}}`)
	r := w.resource(configMapPatch, "p")
	step := r.diff(`{metadata: {name: c, ` + force + `}, data: {k: new}}`)
	_, err := w.live.Create(t.Context(), provider.Mutation{URN: r.urn, New: &step.New, Tracker: fullDisk{r}})
	w.wantError(err, "disk full")
	w.wantRestored(configMaps+"/c", before)
}

func TestAPatchIsNotJudgedByATargetThatThePlanReplaces(t *testing.T) {
	w := newWorld(t)
	const inputs = `{metadata: {name: c}, data: {k: v}}`
	object, patch := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, immutable: true}`), w.resource(configMapPatch, "p")
	_, err := patch.preview(inputs)
	w.wantError(err, "immutable")
	object.wantPlan(`metadata: {name: c}`, "immutable!")
	_, err = patch.preview(inputs)
	w.must(err)
}
