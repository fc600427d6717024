package kubernetes_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/kubernetes"
	"github.com/purlin-iac/purlin/internal/kubernetes/authored"
	"github.com/purlin-iac/purlin/internal/kubernetes/survey"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/value"
)

const adoptedPod = `metadata: {labels: {app: a}}, spec: {serviceAccountName: web, imagePullSecrets: [{name: web}],
  containers: [{name: main, image: "nginx:1", ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}],
    env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: B, valueFrom: {secretKeyRef: {name: web, key: k}}}],
    readinessProbe: {httpGet: {path: /, port: 80}, periodSeconds: 3}}, {name: side, image: "registry:5000/side", imagePullPolicy: Never}],
  volumes: [{name: a, emptyDir: {}}, {name: b, configMap: {name: web}}, {name: c, secret: {secretName: web}}]}`

// adopt imports an object, and wants its inputs to be as given.
func (w *world) adopt(token, want string) *resource {
	w.Helper()
	r := w.resource(token, "it")
	var err error
	r.state, err = w.plan.Lookup(w.Context(), provider.LookupRequest{URN: r.urn, ID: w.namespace + "/it"})
	w.must(err)
	w.want(r.state.Inputs.Value().With(value.Keys("apiVersion"), value.Value{}).With(value.Keys("kind"), value.Value{}), want)
	r.wantPlan(want, "")
	return r
}

func TestAnImportHoldsWhatWasWritten(t *testing.T) {
	const named, workload = "metadata: {name: it, namespace: NS}\n", "selector: {matchLabels: {app: a}}, template: {" + adoptedPod + "}"
	const job = `{template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}`
	for _, tc := range []struct{ token, collection, body string }{
		{"apps/v1:Deployment", deployments, "spec: {replicas: 0, " + workload + "}"},
		{"apps/v1:DaemonSet", "/apis/apps/v1/namespaces/NS/daemonsets", "spec: {" + workload + "}"},
		{"apps/v1:StatefulSet", "/apis/apps/v1/namespaces/NS/statefulsets", "spec: {replicas: 0, serviceName: it, " + workload + `,
          volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim,
            metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}`},
		{"batch/v1:CronJob", "/apis/batch/v1/namespaces/NS/cronjobs", "spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: " + job + "}}"},
		{"batch/v1:Job", "/apis/batch/v1/namespaces/NS/jobs", "spec: " + job},
		{"core/v1:Service", "/api/v1/namespaces/NS/services", "spec: {type: NodePort, selector: {app: a}, ports: [{port: 80}]}"},
		{"core/v1:Service", "/api/v1/namespaces/NS/services", "spec: {clusterIP: None, ports: [{port: 80, targetPort: 81}]}"},
		{"core/v1:Secret", "/api/v1/namespaces/NS/secrets", "data: {k: dg==}"},
	} {
		for _, method := range []string{"POST", "APPLY"} {
			t.Run(tc.token+" "+method, func(t *testing.T) {
				w := newWorld(t)
				w.configure(kubernetes.Options{SkipAwait: true})
				module, kind, _ := strings.Cut(tc.token, ":")
				typed := "apiVersion: " + strings.TrimPrefix(module, "core/") + "\nkind: " + kind + "\n"
				path := map[string]string{"POST": "?fieldManager=kubectl-create", "APPLY": "/it?fieldManager=kubectl"}[method]
				w.do(method, tc.collection+path, typed+"metadata: {name: it, annotations: {a: b}}\n"+tc.body)
				r := w.adopt(tc.token, "metadata: {name: it, namespace: NS, annotations: {a: b}}\n"+tc.body)
				r.up(named + tc.body)
				w.want(w.get(tc.collection+"/it").Get("metadata", "annotations", "a"), "null")
				w.must(r.destroy())
			})
		}
	}
}

func TestAnImportLeavesControllersTheirFields(t *testing.T) {
	w := newWorld(t)
	spec := deploymentSpec("a", "image: a")
	w.do("POST", deployments+"?fieldManager=kubectl-create", "metadata: {name: it}\nspec: {replicas: 2, "+spec+"}")
	w.do("PATCH", deployments+"/it?fieldManager=mesh-operator", "metadata: {labels: {mesh: joined}}")
	w.do("POST", "/apis/autoscaling/v2/namespaces/NS/horizontalpodautoscalers",
		"metadata: {name: it}\nspec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: it}}")
	w.adopt("apps/v1:Deployment", "metadata: {name: it, namespace: NS}\nspec: {"+spec+"}")

	const services = "/api/v1/namespaces/NS/services"
	w.do("POST", services, "metadata: {name: it}\nspec: {type: NodePort, ports: [{port: 80}]}")
	w.do("PATCH", services+"/it", "metadata: {managedFields: [{}]}")
	w.adopt("core/v1:Service", "metadata: {name: it, namespace: NS}\nspec: {type: NodePort, ports: [{port: 80}]}")
}

func TestAnImportKeepsTheRepeatThatCounts(t *testing.T) {
	w := newWorld(t)
	w.configure(kubernetes.Options{SkipAwait: true})
	const ports = "image: a, ports: [{containerPort: 80, name: a}, {containerPort: 80, name: b%s}], "
	w.do("POST", deployments+"?fieldManager=kubectl-create", "metadata: {name: it}\nspec: {replicas: 0, "+
		deploymentSpec("a", fmt.Sprintf(ports, "")+"env: [{name: A, value: first}, {name: A, value: last}]")+"}")
	folded := deploymentSpec("a", fmt.Sprintf(ports, `, protocol: ""`)+"env: [{name: A, value: last}]")
	r := w.adopt("apps/v1:Deployment", "metadata: {name: it, namespace: NS}\nspec: {replicas: 0, "+folded+"}")
	r.up("metadata: {name: it}\nspec: {replicas: 1, " + folded + "}")
	container := w.get(deployments+"/it").Get("spec", "template", "spec", "containers").Items()[0]
	w.want(container.Get("env"), "[{name: A, value: last}]")
	w.want(container.Get("ports"), "[{containerPort: 80, name: a, protocol: TCP}, {containerPort: 80, name: b, protocol: TCP}]")
}

func TestReferencesKnowTheKind(t *testing.T) {
	w := newWorld(t)
	r := w.resource("apps/v1:Deployment", "it")
	checked, err := r.check("spec: {selector: {matchLabels: {app: a}}, template: {"+adoptedPod+"}}", nil)
	w.must(err)
	var got []string
	for _, ref := range authored.References(checked.Object) {
		parts := strings.Split(ref.Identity, "/")
		if slices.Contains(parts, w.namespace) {
			got = append(got, strings.TrimPrefix(ref.Path.String(), "spec.template.spec.")+" "+parts[3])
		}
	}
	want := []string{
		"metadata.namespace Namespace", "containers[0].env[1].valueFrom.secretKeyRef.name Secret", "imagePullSecrets[0].name Secret",
		"serviceAccountName ServiceAccount", "volumes[1].configMap.name ConfigMap", "volumes[2].secret.secretName Secret",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func (w *world) survey(namespace string) (registry.Surveyed, error) {
	client, err := w.plan.(*kubernetes.Provider).Access().Cluster().Client(w.Context())
	w.must(err)
	return survey.Namespace(w.Context(), client, registry.SurveyRequest{Scope: namespace, Wants: func(string) bool { return true }})
}

func TestSurveyOffersWhatPeopleMade(t *testing.T) {
	w := newWorld(t)
	const secrets, claims = "/api/v1/namespaces/NS/secrets", "/api/v1/namespaces/NS/persistentvolumeclaims"
	const claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
	ofRelease := func(name string) string {
		return "metadata: {name: " + name + ", annotations: {meta.helm.sh/release-name: " + name + ", meta.helm.sh/release-namespace: NS}}"
	}
	mine := w.resource("core/v1:ConfigMap", "mine").up("metadata: {name: mine}")
	w.do("POST", "/api/v1/namespaces/NS/serviceaccounts", "metadata: {name: robot}")
	w.do("POST", secrets, "metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}\n"+
		"type: kubernetes.io/service-account-token")
	w.do("POST", secrets, "metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, name: shop, status: deployed}}")
	w.do("POST", configMaps, ofRelease("shop"))
	w.do("POST", configMaps, ofRelease("forgotten"))
	w.do("POST", configMaps+"?fieldManager=db-operator", "metadata: {name: operators}\ndata: {a: b}")
	w.do("PATCH", configMaps+"/operators?fieldManager=kubectl-edit", "data: {c: d}")
	w.do("POST", configMaps, "metadata: {name: owned, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: mine, uid: "+
		mine.state.Outputs.Get("metadata", "uid").Text()+"}]}")
	w.do("POST", "/apis/coordination.k8s.io/v1/namespaces/NS/leases", "metadata: {name: leader}")
	w.do("POST", "/api/v1/namespaces/NS/services", "metadata: {name: db}\nspec: {selector: {app: a}, ports: [{port: 80}]}")
	w.do("POST", "/apis/apps/v1/namespaces/NS/statefulsets", "metadata: {name: db}\nspec: {"+deploymentSpec("a", "image: a")+
		", volumeClaimTemplates: [{metadata: {name: data}, "+claim+"}]}")
	w.do("POST", claims, "metadata: {name: data-db-7}\n"+claim)
	w.do("POST", claims, "metadata: {name: backup-db-1}\n"+claim)

	w.answer("^GET .*/(roles|policy/v1)$", -1, http.StatusForbidden, "no")
	found, err := w.survey(w.namespace)
	w.must(err)
	var offered, refused []string
	for _, seen := range found.Objects {
		if seen.LeftOut == "" {
			offered = append(offered, seen.Token[strings.LastIndex(seen.Token, ":")+1:]+" "+strings.ReplaceAll(seen.Name, w.namespace, "NS"))
		}
		if seen.Name == "mine" && seen.Identity != mine.state.Identity {
			t.Errorf("the survey has the identity %s, and the stack %s", seen.Identity, mine.state.Identity)
		}
	}
	for _, refusal := range found.Refusals {
		refused = append(refused, strings.TrimSpace(refusal.API+" "+strings.Join(refusal.Tokens, " ")))
	}
	slices.Sort(offered)
	const want = "ConfigMap forgotten, ConfigMap mine, Namespace NS, PersistentVolumeClaim backup-db-1, Release shop, " +
		"Service db, ServiceAccount robot, StatefulSet db"
	if got := strings.Join(offered, ", "); got != want {
		t.Errorf("the survey offers %s, want %s", got, want)
	}
	if got := strings.Join(refused, ", "); got != "policy/v1, rbac.authorization.k8s.io/v1 kubernetes:rbac.authorization.k8s.io/v1:Role" {
		t.Errorf("the refusals are %s", got)
	}
	_, err = w.survey("absent")
	w.wantError(err, `no namespace "absent"`)
}
