package kubernetes_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	missingC      = `{"kind": "Status", "reason": "NotFound", "message": "not found", "details": {"name": "c"}}`
	internalError = `{"kind": "Status", "reason": "InternalError", "message": "it broke"}`
)

func TestAMissingRouteIsNotAMissingObject(t *testing.T) {
	w := newWorld(t)
	w.install(freeForm, "Gadget")
	for _, token := range []string{"core/v1:ConfigMap", "rbac.authorization.k8s.io/v1:Role", w.namespace + ".test/v1:Gadget"} {
		w.intercept(nil)
		r := w.resource(token, "c").up(`metadata: {name: c}`)
		for _, reply := range []struct {
			pattern string
			code    int
			body    string
		}{
			{".", http.StatusNotFound, "<html>no such page</html>"},
			{"/namespaces/", http.StatusNotFound, `{"kind": "Status", "reason": "NotFound", "message": "no such resource", "details": {}}`},
			{"GET .*/namespaces/|DELETE", http.StatusNotFound, `{"message": "no route", "details": {"name": "c"}}`},
		} {
			w.answer(reply.pattern, -1, reply.code, reply.body)
			_, err := w.plan.Read(t.Context(), r.stored())
			w.wantError(err, "no route")
			w.wantError(r.destroy(), "no route")
		}
		w.answer("GET", -1, http.StatusOK, "{}")
		_, err := w.plan.Read(t.Context(), r.stored())
		w.wantError(err, "not the object")
	}
}

func TestAKindThatIsNotServedStillHasItsObjects(t *testing.T) {
	w := newWorld(t)
	w.install(freeForm, "Gadget")
	r := w.resource(w.namespace+".test/v1:Gadget", "c").up(`metadata: {name: c}`)
	const path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/gadgets.NS.test"
	w.do("PATCH", path, strings.Replace(definitionOf("Gadget", "Namespaced", freeForm), "served: true", "served: false", 1))
	w.eventually(func() bool { return w.get("/apis/NS.test/v1/namespaces/NS/gadgets/c").IsNull() })
	_, err := w.plan.Read(t.Context(), r.stored())
	w.wantError(err, "no route")
}

func TestTheObjectsOfAnAggregatedAPIOutliveTheirRoute(t *testing.T) {
	w := newWorld(t)
	w.install(freeForm, "Gadget")
	// With its CRD hidden, a kind looks like that of another server.
	hidden := strings.Replace(missingC, `"c"`, `"gadgets.`+w.namespace+`.test"`, 1)
	w.answer("/customresourcedefinitions/", -1, http.StatusNotFound, hidden)
	r := w.resource(w.namespace+".test/v1:Gadget", "c").up(`metadata: {name: c}`)
	for code, want := range map[int]string{http.StatusNotFound: "no route", http.StatusServiceUnavailable: "503"} {
		w.answer("/customresourcedefinitions/|/apis/"+w.namespace, -1, code, strings.Replace(hidden, `"message": "not found",`, "", 1))
		_, err := w.plan.Read(t.Context(), r.stored())
		w.wantError(err, want)
	}
}

func TestOneFalse404ChangesNothing(t *testing.T) {
	w := newWorld(t)
	r := w.resource("core/v1:ConfigMap", "c").up(`{metadata: {name: c}, data: {a: "1", b: "1"}}`)
	for i, method := range []string{"GET", "PATCH"} {
		step := r.diff(fmt.Sprintf(`{metadata: {name: c}, data: {a: "%d"}}`, 2+i))
		w.answer(method+" .*/c$", 1, http.StatusNotFound, missingC)
		w.must(r.write(step))
	}
	w.want(w.get(configMaps+"/c").Get("data"), `{a: "3"}`)

	w.answer("GET .*/configmaps$", -1, http.StatusOK, `{"metadata": {}, "items": []}`)
	for _, result := range w.plan.(provider.BulkReader).ReadAll(t.Context(),
		[]provider.Stored{r.stored(), r.stored(), r.stored(), r.stored()}) {
		if w.must(result.Err); result.Object == nil {
			t.Fatal("a list that lacks the object was believed")
		}
	}

	patch := w.resource(configMapPatch, "p").up(`{metadata: {name: c}, data: {patched: x}}`)
	w.answer("GET .*/c$", 1, http.StatusNotFound, missingC)
	w.must(patch.destroy())
	w.want(w.get(configMaps+"/c").Get("data"), `{a: "3"}`)

	w.answer("DELETE", -1, http.StatusNotFound, missingC)
	w.wantError(r.destroy(), "exists, but")
	w.answer("DELETE", 1, http.StatusNotFound, missingC)
	w.must(r.destroy())
	w.want(w.get(configMaps+"/c"), "null")
}

func TestARepeatedRefusalIsAKnownOutcome(t *testing.T) {
	w := newWorld(t)
	const before, after = `{metadata: {name: c}, data: {a: "1"}}`, `{metadata: {name: c}, data: {a: "2"}}`
	r := w.resource("core/v1:ConfigMap", "c")
	wantKnown := func(err error, known bool) {
		t.Helper()
		if err == nil || isFailure(err) != known {
			t.Fatalf("got %v, want an error whose outcome is known: %t", err, known)
		}
	}
	w.answer("PATCH", -1, http.StatusInternalServerError, internalError)
	wantKnown(r.write(r.diff(before)), true)
	if r.recover(); r.state != nil {
		t.Fatal("a refused create left an object in state")
	}
	w.answer("PATCH", 1, http.StatusInternalServerError, internalError)
	w.must(r.write(r.diff(before)))

	w.answer("PATCH|DELETE", -1, http.StatusInternalServerError, internalError)
	wantKnown(r.write(r.diff(after)), true)
	if r.state.Problem != "" {
		t.Errorf("an update that changed nothing left the problem %q", r.state.Problem)
	}
	wantKnown(r.destroy(), true)
	if r.recover(); r.state == nil {
		t.Fatal("a refused delete took the object out of state")
	}

	for body, code := range map[string]int{
		`{"kind": "Status", "message": "etcdserver: request timed out"}`: http.StatusInternalServerError,
		"a gateway's page": http.StatusInternalServerError,
		internalError:      http.StatusGatewayTimeout,
	} {
		w.answer("PATCH", -1, code, body)
		wantKnown(r.write(r.diff(after)), false)
	}

	w.intercept(func(rw http.ResponseWriter, request *http.Request, server http.Handler) bool {
		if request.Method != http.MethodPatch {
			return false
		}
		server.ServeHTTP(httptest.NewRecorder(), request)
		http.Error(rw, internalError, http.StatusInternalServerError)
		return true
	})
	wantKnown(r.write(r.diff(after)), true)
	if w.want(r.state.Inputs["data"], `{a: "2"}`); r.state.Problem == "" {
		t.Error("an update that was stored and then failed left no problem")
	}
}

func TestMovingToAVersionThatHasANewDefault(t *testing.T) {
	w := newWorld(t)
	version := func(name string, stored bool, more string) string {
		return fmt.Sprintf(`{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object,
			properties: {spec: {type: object, properties: {port: {type: integer}%s}}}}}}`, name, stored, more)
	}
	w.resource(definitionType, "d").up(`{metadata: {name: gates.NS.test}, spec: {group: NS.test, scope: Namespaced,
		names: {kind: Gate, plural: gates}, versions: [` + version("v1beta1", false, "") + `, ` +
		version("v1", true, ", policy: {type: string, default: deny}") + `]}}`)
	w.eventually(func() bool { return !w.get("/apis/NS.test/v1").IsNull() && !w.get("/apis/NS.test/v1beta1").IsNull() })
	w.configure(kubernetes.Options{})
	r := w.resource(w.namespace+".test/v1beta1:Gate", "g").up(`{metadata: {name: g}, spec: {port: 80}}`)
	w.do("PATCH", "/apis/NS.test/v1beta1/namespaces/NS/gates/g?fieldManager=operator", `metadata: {labels: {seen: "yes"}}`)
	for i, version := range []string{"v1", "v1", "v1beta1", "v1"} {
		r.urn = w.resource(w.namespace+".test/"+version+":Gate", "g").urn
		r.up(fmt.Sprintf(`{metadata: {name: g}, spec: {port: %d}}`, 80+i))
	}
	live := w.get("/apis/NS.test/v1/namespaces/NS/gates/g")
	w.want(value.List(live.Get("spec"), live.Get("metadata", "labels")), `[{port: 83, policy: deny}, {seen: "yes"}]`)
}
