package kubernetes_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	releaseType     = "kubernetes:helm.sh/v3:Release"
	chartType       = "kubernetes:helm.sh/v4:Chart"
	configFileType  = "kubernetes:yaml/v2:ConfigFile"
	configGroupType = "kubernetes:yaml/v2:ConfigGroup"
)

// composed returns the parts that a resource named app declares, by name. A chart expands to contents.
func composed(t *testing.T, token string, inputs, contents value.Object) (map[string]dialect.Part, error) {
	var mu sync.Mutex
	parts := map[string]dialect.Part{}
	site := dialect.Site{Dir: t.TempDir(), Expansion: func(urn.URN) (value.Object, error) { return contents, nil }}
	site.Declare = func(part dialect.Part) (urn.URN, goal.Result) {
		mu.Lock()
		defer mu.Unlock()
		parts[part.Name] = part
		return urn.URN(part.Name), goal.Result{ID: value.String("id")}
	}
	_, err := speaker().(dialect.Composer).Compose(t.Context(), dialect.Composition{
		URN: urn.New("dev", "shop", "", token, "app"), Inputs: inputs, Raw: inputs, Settings: object(t, "namespace: home"), Site: site,
	})
	return parts, err
}

func TestAGroupsObjectsAreNamedAndOrdered(t *testing.T) {
	parts, err := composed(t, configGroupType, object(t, `objs:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {config.kubernetes.io/depends-on: /namespaces/home/Secret/b}}}
- {apiVersion: v1, kind: Secret, metadata: {name: b}}
- {apiVersion: v1, kind: Namespace, metadata: {name: home}}
- {apiVersion: acme.io/v1, kind: Issuer, metadata: {name: c}}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := parts["app:home/a"].After; !slices.Equal(got, []urn.URN{"app:home", "app:home/b"}) {
		t.Errorf("the ConfigMap waits for %v", got)
	}
	if got := parts["app:home/c"].Alias; got != "app:c" {
		t.Errorf("a kind that may have no namespaces has the alias %q", got)
	}
}

func TestArgumentsAreRefusedByName(t *testing.T) {
	for name, given := range map[string][2]string{
		"verify":                {releaseType, "verify: true"},
		"repositoryOpts.caFile": {chartType, "repositoryOpts: {caFile: x}"},
		"holds a login":         {"kubernetes:kustomize/v2:Directory", "directory: https://token@127.0.0.1/repo"},
		"fromTheFuture":         {configFileType, "fromTheFuture: 1"},
		"metadata.name":         {configGroupType, "objs: [{apiVersion: v1, kind: Pod}]"},
		"waits for it in turn": {configGroupType, `objs: [{apiVersion: v1, kind: Pod,
  metadata: {name: a, annotations: {config.kubernetes.io/depends-on: /namespaces/home/Pod/a}}}]`},
	} {
		if parts, err := composed(t, given[0], object(t, given[1]), nil); err == nil || !strings.Contains(err.Error(), name) || len(parts) > 0 {
			t.Errorf("want a refusal with %q, got %v and %d parts", name, err, len(parts))
		}
	}
}

func TestAReleasesValues(t *testing.T) {
	inputs := object(t, "{chart: team/shop, atomic: false, values: {db: {host: given}}}")
	inputs["valueYamlFiles"] = value.List(value.String(base64.StdEncoding.EncodeToString([]byte("db: {host: file, password: p}"))).Secret())
	parts, err := composed(t, releaseType, inputs, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := parts["app"].Inputs
	password := got.Get("values", "db", "password")
	if got.Get("values", "db", "host").Text() != "given" || password.Text() != "p" || !password.IsSecret() || got["repo"].Text() != "team" {
		t.Errorf("the chart is rendered from %v", got.Value())
	}
}

func TestAReleaseTreatsObjectsAsHelmDoes(t *testing.T) {
	parts, err := composed(t, releaseType, object(t, "{chart: shop, createNamespace: true}"), object(t, `{namespace: home, objects: [
  {role: crd, object: {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: crd}}},
  {import: home/job, object: {apiVersion: batch/v1, kind: Job, metadata: {name: job}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	job := parts["app:home/job"]
	if !parts["app:crd"].Retain || !parts["app:home"].Retain || job.Retain || job.ImportID != "home/job" || len(job.After) != 3 {
		t.Errorf("the parts are %v", parts)
	}
	want(t, job.Inputs.Get("metadata", "annotations").Fields(), `{pulumi.com/skipAwait: "true"}`)
}

func TestAChartsObjectsAreAsPulumiHasThem(t *testing.T) {
	parts, err := composed(t, chartType, object(t, "{chart: shop}"), object(t, `{namespace: home, objects: [
  {object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}}},
  {object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: role, namespace: stated}}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if role, named := parts["app:stated/role"]; !named || role.Retain || !parts["app:home/data"].Retain {
		t.Errorf("the parts are %v", parts)
	}
}

func TestEachSettingIsRefusedOrHasNoEffect(t *testing.T) {
	for _, setting := range []string{
		"upsertExistingObjects: true", `deleteUnreachable: "true"`, "skipUpdateUnreachable: true", `helmReleaseSettings: '{"driver":"sql"}'`,
	} {
		name, _, _ := strings.Cut(setting, ":")
		if _, err := speaker().Settings(object(t, setting)); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
	if _, err := speaker("PULUMI_K8S_UPSERT_EXISTING_OBJECTS").Settings(nil); err == nil {
		t.Error("the variable is ignored")
	}
	got, err := speaker().Settings(object(t, `{alwaysRender: true, clusterIdentifier: a, enableDryRun: true, enableReplaceCRD: true,
  enableServerSideApply: false, kubeClientSettings: {qps: 1}, suppressDeprecationWarnings: true, suppressHelmHookWarnings: true,
  helmReleaseSettings: {driver: secret, repositoryCache: here}, upsertExistingObjects: false,
  deleteUnreachable: "false", skipUpdateUnreachable: false}`))
	if err != nil || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestPulumisAnnotationsAreInOutputs(t *testing.T) {
	g := declare(t, "core/v1:Pod", `metadata: {annotations: {pulumi.com/skipAwait: "true"}}`)
	result := speaker().Result(g, goal.Result{Outputs: object(t, "metadata: {annotations: {a: b}}")})
	want(t, result.Outputs, `metadata: {annotations: {a: b, pulumi.com/skipAwait: "true"}}`)
}
