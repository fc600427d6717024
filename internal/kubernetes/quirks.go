package kubernetes

import (
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/purlin-iac/purlin/internal/kubernetes/readiness"
	"github.com/purlin-iac/purlin/internal/value"
)

// quirks are the facts about a built-in kind that its schema does not state.
type quirks struct {
	checkName func(string) []string
	fixedName bool // the contents dictate the name, so there is no automatic one
	// immutable are the paths that cannot change, and sealed those that cannot once
	// the object's immutable field is true. They decide when a dry run cannot.
	immutable, sealed []string
	exhaustive        bool   // nothing else is immutable, so no dry run is needed to tell
	atStake           string // what a replacement destroys besides the object
	// plainText is an input whose entries the server keeps, in base64, under encoded.
	plainText, encoded string
	ready              readiness.Rule
	// essential is set when others cannot be created until the object is ready, and
	// the API server alone makes it so. That wait is never skipped.
	essential bool
	payload   []string // the outputs that hold its data, which no controller defaults
	podSpec   []string // the keys that lead to the Pod that it runs
	runsOnce  bool     // it runs to an end, and only a new one runs again
	defines   bool     // the object defines a kind
	// voidIfZero are fields whose zero value means the same as their absence.
	voidIfZero []value.Path
	// derived is a field that a controller fills in once the field derivedBy is set.
	derived, derivedBy string
	// assigned are the paths at which the server picks a value of its own, so any that it keeps will do.
	assigned []string
	// stuck returns the paths at which the server's answer to an update keeps what only a new object would lose.
	stuck func(inputs, answer value.Value) []string
}

func quirksOf(a address) quirks {
	subdomain, label := validation.IsDNS1123Subdomain, validation.IsDNS1123Label
	data := []string{"data", "binaryData"}
	templated := []string{"spec", "template", "spec"}
	switch a.group() + "/" + a.kind {
	case "/ConfigMap":
		return quirks{checkName: subdomain, sealed: []string{"data", "binaryData", "immutable"}, exhaustive: true, payload: data}
	case "/Secret":
		return quirks{
			checkName: subdomain, immutable: []string{"type"}, sealed: []string{"data", "stringData", "immutable"},
			plainText: "stringData", encoded: "data", payload: data,
		}
	case "/Namespace":
		return quirks{
			checkName: label, exhaustive: true, atStake: "everything in the namespace",
			assigned: []string{`metadata.labels["kubernetes.io/metadata.name"]`},
		}
	case "/Service":
		return quirks{
			checkName: label, immutable: []string{"spec.clusterIP", "spec.clusterIPs", "spec.loadBalancerClass"}, ready: readiness.Service,
			assigned: []string{"spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports[*].nodePort"}, stuck: staysHeadless,
		}
	case "/Pod":
		return quirks{checkName: subdomain, immutable: []string{"spec"}, podSpec: []string{"spec"}, ready: readiness.Pod}
	case "/Node": // only a kubelet makes it ready
		return quirks{checkName: subdomain, ready: readiness.Always}
	case "/PersistentVolumeClaim":
		return quirks{atStake: "the data in its volume, unless that is retained", immutable: []string{
			"spec.accessModes", "spec.dataSource", "spec.dataSourceRef", "spec.selector", "spec.storageClassName", "spec.volumeMode", "spec.volumeName",
		}}
	case "/ReplicationController":
		return quirks{checkName: subdomain, podSpec: templated, ready: readiness.ReplicaSet}
	case "apps/Deployment":
		return quirks{checkName: subdomain, immutable: []string{"spec.selector"}, podSpec: templated, ready: readiness.Deployment}
	case "apps/ReplicaSet":
		return quirks{checkName: subdomain, immutable: []string{"spec.selector"}, podSpec: templated, ready: readiness.ReplicaSet}
	case "apps/DaemonSet":
		return quirks{checkName: subdomain, immutable: []string{"spec.selector"}, podSpec: templated, ready: readiness.DaemonSet}
	case "apps/StatefulSet":
		return quirks{checkName: subdomain, podSpec: templated, ready: readiness.StatefulSet, immutable: []string{
			"spec.podManagementPolicy", "spec.selector", "spec.serviceName", "spec.volumeClaimTemplates",
		}}
	case "batch/Job":
		return quirks{checkName: subdomain, podSpec: templated, ready: readiness.Job, runsOnce: true, immutable: []string{
			"spec.completionMode", "spec.completions", "spec.podFailurePolicy", "spec.selector", "spec.template",
		}, assigned: []string{"metadata.labels", "spec.selector", "spec.template.metadata.labels"}}
	case "batch/CronJob":
		return quirks{podSpec: append([]string{"spec", "jobTemplate"}, templated...)}
	case "rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding":
		return quirks{immutable: []string{"roleRef"}}
	case "rbac.authorization.k8s.io/ClusterRole":
		return quirks{derived: "rules", derivedBy: "aggregationRule"}
	case "storage.k8s.io/StorageClass":
		return quirks{immutable: []string{"parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"}}
	case "scheduling.k8s.io/PriorityClass":
		return quirks{immutable: []string{"preemptionPolicy", "value"}}
	case "node.k8s.io/RuntimeClass":
		return quirks{immutable: []string{"handler"}}
	case "networking.k8s.io/IngressClass":
		return quirks{immutable: []string{"spec.controller"}}
	case "networking.k8s.io/IPAddress", "apiregistration.k8s.io/APIService":
		return quirks{fixedName: true}
	case "apiextensions.k8s.io/CustomResourceDefinition":
		return quirks{
			fixedName: true, immutable: []string{"spec.names.kind", "spec.scope"}, atStake: "every object of the kind it defines",
			ready: readiness.Definition, essential: true, defines: true, voidIfZero: []value.Path{value.Keys("spec", "preserveUnknownFields")},
		}
	}
	return quirks{}
}

// staysHeadless finds a Service that is to get an address, which the server gives to a new one only.
func staysHeadless(inputs, answer value.Value) []string {
	asked := !inputs.Get("spec", "clusterIP").IsZero() || !inputs.Get("spec", "clusterIPs").IsZero()
	if asked || answer.Get("spec", "clusterIP").Text() != "None" {
		return nil
	}
	return []string{"spec.clusterIP", "spec.clusterIPs"}
}
