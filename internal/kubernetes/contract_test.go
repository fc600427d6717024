package kubernetes_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

func (w *world) subject(token string) providertest.Subject {
	open := kubernetes.New(kubernetes.Options{Schemas: catalog.Source(), Getenv: noEnv, SkipAwait: true})
	return providertest.Subject{Open: open, Settings: w.settings, Token: "kubernetes:" + token}
}

func (w *world) inputs(text string) value.Object { return w.parse(text).Fields() }

func TestAConfigMapKeepsTheContract(t *testing.T) {
	w := newWorld(t)
	s := w.subject("core/v1:ConfigMap")
	s.Inputs, s.Updated = w.inputs(`data: {a: one}`), w.inputs(`data: {a: two}`)
	s.Replaced, s.Invalid = w.inputs(`{metadata: {name: other}, data: {a: one}}`), w.inputs(`date: {}`)
	s.Field = value.Keys("data", "a")
	s.Drift = func(made provider.Object) error {
		w.do("PATCH", configMaps+"/"+made.Inputs.Get("metadata", "name").Text(), `data: {a: edited}`)
		return nil
	}
	providertest.Run(t, s)
}

func TestADeploymentKeepsTheContract(t *testing.T) {
	w := newWorld(t)
	inputs := func(app, replicas string) value.Object {
		return w.inputs(`spec: {replicas: ` + replicas + `, ` + deploymentSpec(app, "image: app") + `}`)
	}
	s := w.subject("apps/v1:Deployment")
	s.Inputs, s.Updated, s.Replaced = inputs("a", "0"), inputs("a", "1"), inputs("b", "0")
	s.Field = value.Keys("spec", "replicas")
	providertest.Run(t, s)
}

func TestAClusterRoleKeepsTheContract(t *testing.T) {
	w := newWorld(t)
	s := w.subject("rbac.authorization.k8s.io/v1:ClusterRole")
	s.Inputs, s.Updated = w.inputs(`metadata: {labels: {a: one}}`), w.inputs(`metadata: {labels: {a: two}}`)
	s.Field = value.Keys("metadata", "labels", "a")
	providertest.Run(t, s)
}

// withTarget stands for the owner of a patch's target. The suite expects that nothing is left
// after a delete, and a patch leaves its target, so this makes the target for each patch and deletes it afterwards.
type withTarget struct {
	*kubernetes.Provider
	w *world
}

const contractTarget = "/api/v1/namespaces/NS/secrets/target"

func (p withTarget) Check(ctx context.Context, request provider.CheckRequest) (provider.Checked, error) {
	if p.w.get(contractTarget).IsNull() {
		p.w.do("POST", "/api/v1/namespaces/NS/secrets", `{metadata: {name: target}, data: {theirs: YQ==}}`)
	}
	request.Suffix = "0000000" // it names the field manager, by which a Lookup finds the same patch
	return p.Provider.Check(ctx, request)
}

func (p withTarget) Delete(ctx context.Context, m provider.Mutation) error {
	if err := p.Provider.Delete(ctx, m); err != nil {
		return err
	}
	if left := p.w.get(contractTarget).Get("data"); left.Get("theirs").IsNull() {
		return fmt.Errorf("the patch left the data %s", left)
	}
	p.w.do("DELETE", contractTarget, "")
	return nil
}

func TestAPatchKeepsTheContract(t *testing.T) {
	w := newWorld(t)
	s := w.subject("core/v1:SecretPatch")
	open := s.Open
	s.Open = func(ctx context.Context, config provider.Config) (provider.Provider, error) {
		opened, err := open(ctx, config)
		if err != nil {
			return nil, err
		}
		return withTarget{opened.(*kubernetes.Provider), w}, nil
	}
	const metadata = `metadata: {name: target, annotations: {pulumi.com/patchForce: "true"}}`
	s.Inputs, s.Updated = w.inputs(`{`+metadata+`, data: {a: MQ==}}`), w.inputs(`{`+metadata+`, data: {a: Mg==}}`)
	s.Replaced = w.inputs(`{metadata: {name: target, annotations: {pulumi.com/patchFieldManager: team}}, data: {a: MQ==}}`)
	s.Refused, s.Invalid = w.inputs(`{`+metadata+`, data: {a: MQ==}, type: example.com/other}`), w.inputs(`data: {a: MQ==}`)
	s.Field, s.NotListed = value.Keys("data", "a"), true
	s.Drift = func(provider.Object) error {
		w.do("PATCH", contractTarget, `data: {a: Mw==}`)
		return nil
	}
	providertest.Run(t, s)
}

func TestListLooksInOneNamespace(t *testing.T) {
	w := newWorld(t)
	lister := w.plan.(provider.Lister)
	ids := func(token, within string) (ids []string, err error) {
		listed, err := lister.List(t.Context(), provider.ListRequest{Token: "kubernetes:" + token, Within: w.inputs(within)})
		for _, one := range listed {
			ids = append(ids, one.ID)
		}
		return ids, err
	}
	w.do("POST", "/api/v1/namespaces/NS/podtemplates", `{metadata: {name: t}, template: {spec: {containers: [{name: a, image: a}]}}}`)
	if got, err := ids("core/v1:PodTemplate", `{}`); err != nil || !slices.Equal(got, []string{w.namespace + "/t"}) {
		t.Errorf("in the default namespace: %v, %v", got, err)
	}
	if got, err := ids("core/v1:Service", `metadata: {namespace: default}`); err != nil || !slices.Contains(got, "default/kubernetes") {
		t.Errorf("in a given namespace: %v, %v", got, err)
	}
	if _, err := ids("authentication.k8s.io/v1:TokenReview", `{}`); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a kind that is never stored: %v", err)
	}
	w.answer(`GET .*/podtemplates$`, -1, http.StatusForbidden, "")
	_, err := ids("core/v1:PodTemplate", `{}`)
	w.wantError(err, "listing podtemplates", "check your rights")
}

func TestABulkReadKeepsToTheRunsLimit(t *testing.T) {
	w := newWorld(t)
	var stored []provider.Stored
	for i := range 6 {
		stored = append(stored, w.resource("core/v1:ConfigMap", fmt.Sprint("c", i)).up(`{}`).stored())
	}
	var inFlight, tooMany atomic.Int64
	w.intercept(func(rw http.ResponseWriter, r *http.Request, server http.Handler) bool {
		if strings.HasSuffix(r.URL.Path, "/configmaps") { // so that each is read by itself
			rw.WriteHeader(http.StatusForbidden)
			return true
		}
		if inFlight.Add(1) > 1 {
			tooMany.Add(1)
		}
		reply := httptest.NewRecorder()
		server.ServeHTTP(reply, r)
		inFlight.Add(-1)
		rw.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(rw)
		return true
	})
	opened, err := w.subject("").Open(t.Context(), provider.Config{Settings: w.settings, Run: provider.NewRun(1)})
	w.must(err)
	for _, result := range opened.(provider.BulkReader).ReadAll(t.Context(), stored) {
		if result.Object == nil {
			t.Errorf("got no object, and the error %v", result.Err)
		}
	}
	if n := tooMany.Load(); n > 0 {
		t.Errorf("%d requests overlapped another", n)
	}
}

func TestTheNextRunKeepsTheConnectionAndNothingElse(t *testing.T) {
	w := newWorld(t)
	var callers sync.Map
	w.intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) bool {
		callers.Store(r.RemoteAddr, true)
		return false
	})
	open := w.subject("").Open
	check := func(run *provider.Run, token, inputs string) error {
		opened, err := open(t.Context(), provider.Config{Settings: w.settings, Run: run})
		w.must(err)
		_, err = opened.Check(t.Context(), provider.CheckRequest{URN: w.resource(token, "r").urn, Inputs: w.inputs(inputs), Suffix: "0000000"})
		w.must(opened.Close())
		return err
	}
	first, thing := provider.NewRun(1), "unmade.example.com/v1:Thing"
	w.must(check(first, "apiextensions.k8s.io/v1:CustomResourceDefinition", `{metadata: {name: things.unmade.example.com}, spec: {
  group: unmade.example.com, scope: Cluster, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true}]}}`))
	w.must(check(first, thing, `{}`))
	w.wantError(check(provider.NewRun(1), thing, `{}`), "unknown kind")
	connections := 0
	for range callers.Range {
		connections++
	}
	if connections != 1 {
		t.Errorf("the runs opened %d connections", connections)
	}
}
