package kubernetes_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestCheckRefusesBadInput(t *testing.T) {
	w := newWorld(t)
	for _, tc := range []struct{ token, inputs, want string }{
		{"core/v1:ConfigMap", `dta: {}`, "dta: ConfigMap has no such field\nnext: did you mean data?"},
		{"core/v1:ConfigMap", `data: {a: 1}`, "data.a: want a string, got 1"},
		{"core/v1:ConfigMap", `kind: Secret`, `kind: it is always "ConfigMap"`},
		{"core/v1:ConfigMap", `metadata: {name: Upper}`, "not a valid name"},
		{"core/v1:ConfigMap", `metadata: {namespace: a/b}`, "metadata.namespace"},
		{"core/v1:ConfigMap", `metadata: {name: {$secret: x}}`, "cannot be secret"},
		{"core/v1:ConfigMap", `metadata: {annotations: {pulumi.com/waitFor: soon}}`, "condition=TYPE"},
		{"rbac.authorization.k8s.io/v1:Role", `metadata: {name: ..}`, "not a valid name"},
		{configMapPatch, `data: {a: b}`, "metadata.name: a patch needs the name"},
		{"core/v1:Secret", `data: {a: not base64}`, `data.a: want bytes in base64, got "[secret]"`},
		{"core/v1:ResourceQuota", `spec: {hard: {cpu: lots}}`, "spec.hard.cpu: want a quantity"},
		{"apps/v1:Deployment", `spec: {replicas: 3000000000}`, "32-bit"},
		{"apps/v1:Deployment", `spec: {template: {}}`, "spec.selector: the field is required"},
	} {
		_, err := w.resource(tc.token, "r").check(tc.inputs, nil)
		w.wantError(err, tc.want)
	}
	_, err := kubernetes.New(kubernetes.Options{})(t.Context(), provider.Config{Settings: value.Object{"contxt": value.String("a")}})
	w.wantError(err, "contxt", "use context")
}

func TestCheckPutsInputsInWireForm(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:Service", "9 "+strings.Repeat("x", 80))
	checked, err := r.check(`{metadata: {uid: old, resourceVersion: "7"}, status: {}, `+
		`spec: {ports: [{port: 80, targetPort: "8080"}], type: null}}`, nil)
	w.must(err)
	w.want(checked.Inputs.Value(), `{apiVersion: v1, kind: Service, spec: {ports: [{port: 80, targetPort: 8080}]},
		metadata: {namespace: NS, name: r9-`+strings.Repeat("x", 41)+`-`+r.suffix+`}}`)
}

func TestClusterIdentity(t *testing.T) {
	w := newWorld(t)
	const inputs = `metadata: {name: c}`
	r := w.resource("core/v1:ConfigMap", "c").up(inputs)

	file := filepath.Join(t.TempDir(), "config")
	w.must(os.WriteFile(file, cluster.Get(t).Kubeconfig(), 0o600))
	w.settings["kubeconfig"] = value.String(file)
	w.configure(kubernetes.Options{})
	if r.wantPlan(inputs, ""); r.diff(inputs).New.Identity != r.state.Identity {
		t.Error("a new address changed the identity")
	}

	binaries, err := controlplane.Locate(t.Context(), controlplane.LocateOptions{})
	w.must(err)
	binaries.ControllerManager = ""
	other, err := controlplane.Start(t.Context(), controlplane.Options{Binaries: binaries})
	w.must(err)
	t.Cleanup(func() { w.must(other.Stop()) })
	w.configure(kubernetes.Options{Sandbox: func(context.Context) ([]byte, error) { return other.Kubeconfig(), nil }})
	_, err = w.plan.Read(t.Context(), provider.Stored{URN: r.urn, Object: *r.state})
	w.wantError(err, "another cluster")
	w.wantError(r.destroy(), "another cluster")

	// Nothing new goes there either, even if no old object is read.
	w.settings["kubeconfig"] = value.String(string(other.Kubeconfig()))
	w.configure(kubernetes.Options{})
	w.plan.(provider.StateObserver).ObserveStored(provider.Stored{URN: r.urn, Object: *r.state})
	_, err = w.resource("core/v1:ConfigMap", "new").check(`{}`, nil)
	w.wantError(err, "the stack's objects are on another cluster")
	_, err = r.check(inputs, r.state)
	w.wantError(err, "another cluster")
}

func TestNoCluster(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`data: {a: b}`)
	stopped := httptest.NewServer(nil)
	stopped.Close()
	for want, kubeconfig := range map[string]value.Value{
		"is unreachable":             kubeconfigFor(stopped.URL),
		"there is no kubeconfig":     {},
		"there is no kubeconfig at":  value.String(filepath.Join(t.TempDir(), "none")),
		"neither a path nor a valid": value.String("token: [\nhush"),
	} {
		w.settings["kubeconfig"] = kubeconfig
		w.configure(kubernetes.Options{})
		_, checkErr := r.check(`{}`, nil)
		_, readErr := w.plan.Read(t.Context(), provider.Stored{URN: r.urn, Object: *r.state})
		if w.wantError(checkErr, want); !errors.Is(readErr, checkErr) || !isFailure(r.destroy()) {
			t.Errorf("%s: then %v", want, readErr)
		}
	}

	w.settings["kubeconfig"] = value.Unknown()
	w.configure(kubernetes.Options{})
	r.wantPlan(`data: {a: c}`, "data.a")
	preview, err := w.resource("core/v1:ConfigMap", "new").preview(`{}`)
	w.must(err)
	if len(preview.Warnings) != 1 || !preview.Outputs.Get("metadata", "uid").IsUnknown() {
		t.Errorf("got %v", preview)
	}
}

func TestReadOnlyTransportSendsNoWrite(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`data: {a: b}`)
	step := r.diff(`data: {a: c}`)
	w.live = w.plan
	sent := w.during(func() {
		for _, err := range []error{r.write(step), r.destroy()} {
			if !errors.Is(err, kubeapi.ErrReadOnly) {
				t.Errorf("got %v", err)
			}
		}
	})
	if sent != "" {
		t.Errorf("the requests were %s", sent)
	}
}

func TestPlanningWithReadRightsOnly(t *testing.T) {
	w := newWorld(t)
	const rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/NS"
	w.do("POST", "/api/v1/namespaces/NS/serviceaccounts", `metadata: {name: reader}`)
	w.do("POST", rbac+"/roles", `{metadata: {name: reader}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [get]}]}`)
	w.do("POST", rbac+"/rolebindings", `{metadata: {name: reader}, roleRef: {kind: Role, name: reader}, `+
		`subjects: [{kind: ServiceAccount, name: reader}]}`)
	token := w.do("POST", "/api/v1/namespaces/NS/serviceaccounts/reader/token", `{}`).Get("status", "token").Text()
	admin := string(cluster.Get(t).Kubeconfig())
	w.settings["kubeconfig"] = value.String(admin)
	w.configure(kubernetes.Options{})
	r := w.resource("core/v1:ConfigMap", "c").up(`data: {a: b}`)

	_, rest, _ := strings.Cut(admin, "token: ")
	w.settings["kubeconfig"] = value.String(strings.Replace(admin, strings.Fields(rest)[0], token, 1))
	w.configure(kubernetes.Options{})
	r.wantPlan(`data: {a: c}`, "data.a")
	preview, err := r.preview(`data: {a: c}`)
	w.must(err)
	if len(preview.Warnings) != 1 || !strings.Contains(preview.Warnings[0], "not validated") {
		t.Errorf("got %v", preview.Warnings)
	}
}

// withCustom adds one API to the catalog.
type withCustom struct{ api *schema.API }

func (c withCustom) Resource(token string) (*schema.API, *schema.Resource, error) {
	if name, ok := strings.CutPrefix(token, c.api.Token("")); ok {
		return c.api, c.api.Resources[name], nil
	}
	return catalog.Source().Resource(token)
}

func TestANamespaceACRDAndItsInstanceInOneRun(t *testing.T) {
	w := newWorld(t)
	const definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.NS.test},
		spec: {group: NS.test, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer},
		class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: fixed}]}}}}}}}]}}`
	const instance, path = `{metadata: {name: g, namespace: NS-new}, spec: {size: 1, class: a}}`,
		"/apis/NS.test/v1/namespaces/NS-new/gadgets/g"
	core, _, err := catalog.Source().Resource("kubernetes:core/v1:ConfigMap")
	w.must(err)
	apis, err := openapi.ParseCRDs(w.parse(definition).JSON(), core)
	w.must(err)
	w.configure(kubernetes.Options{Schemas: withCustom{apis[0]}})

	gadget := w.resource(w.namespace+".test/v1:Gadget", "g")
	crd, namespace := w.resource("apiextensions.k8s.io/v1:CustomResourceDefinition", "d"), w.resource("core/v1:Namespace", "n")
	for _, need := range []struct {
		*resource
		inputs string
	}{{crd, definition}, {namespace, `metadata: {name: NS-new}`}} {
		preview, err := gadget.preview(instance)
		w.must(err)
		if need.up(need.inputs); preview.Missing[need.state.Identity] == nil {
			t.Errorf("%s is not among the missing: %v", need.state.Identity, preview.Missing)
		}
	}
	gadget.up(instance).wantPlan(strings.NewReplacer("size: 1", "size: 2", "class: a", "class: b").Replace(instance), "spec.class!, spec.size")

	gadget.wantNameTaken()

	before := w.get(path)
	patch := w.resource(w.namespace+".test/v1:GadgetPatch", "p").up(`{metadata: {name: g, namespace: NS-new, ` + force + `}, spec: {size: 9}}`)
	w.want(w.get(path).Get("spec", "size"), "9")
	w.must(patch.destroy())
	w.wantRestored(path, before)

	// An object whose version is no longer served is not gone, and can be deleted.
	crd.up(strings.Replace(definition, "{name: v1, served: true", "{name: v2, served: true, storage: false, schema: {openAPIV3Schema: "+
		"{type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v1, served: false", 1))
	moved := strings.Replace(path, "/v1/", "/v2/", 1)
	for !w.get(path).IsNull() || w.get(moved).IsNull() || w.get("/apis/NS.test/v2").IsNull() {
		w.must(kubeapi.Pause(t.Context(), 20*time.Millisecond))
	}
	gadget.wantPlan(instance, "apiVersion")
	stored := gadget.state
	w.must(gadget.destroy())
	w.want(w.get(moved), "null")

	w.must(crd.destroy())
	gadget.state = stored
	gadget.wantPlan(instance, "create")
	w.must(errors.Join(gadget.destroy(), namespace.destroy()))
	w.want(w.get("/api/v1/namespaces/NS-new"), "null")
}
