package kube

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk"
)

const (
	namespaceKind      = "Namespace.core"
	definitionKind     = "CustomResourceDefinition.apiextensions.k8s.io"
	serviceAccountKind = "ServiceAccount.core"
	podKind            = "Pod.core"
	jobKind            = "Job.batch"
	rbacGroup          = "rbac.authorization.k8s.io"
)

// stage is when an object is declared, and so what it can wait for.
type stage int

const (
	first stage = iota
	early
	middle
	// late is for kinds that a CRD may define. Their objects follow their operator, so that it outlives them.
	late
	// last is for what sends the API server's requests to a Service. Until that answers,
	// the requests for other objects could fail.
	last
)

func (e *entry) stage() stage {
	switch e.groupKind() {
	case namespaceKind, definitionKind:
		return first
	case serviceAccountKind:
		return early
	case "MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"APIService.apiregistration.k8s.io":
		return last
	}
	if strings.Contains(e.group, ".") && e.group != rbacGroup {
		return late
	}
	return middle
}

// keepsRunning reports whether the object is a workload that never ends, such as a Deployment.
func (e *entry) keepsRunning() bool {
	return e.stage() == middle && e.groupKind() != jobKind && e.Get("spec.template.spec.containers") != nil
}

// mayBlockWorkloads reports whether an object of the last stage could keep a workload from starting while its own server is down.
func (e *entry) mayBlockWorkloads() bool {
	if e.kind == "APIService" {
		return true
	}
	for _, webhook := range e.objects("webhooks") {
		if webhook.text("failurePolicy") == "Ignore" {
			continue
		}
		for _, rule := range webhook.objects("rules") {
			inGroup := hasAny(rule.texts("apiGroups"), "*", "", "apps")
			if inGroup && hasAny(rule.texts("resources"), "*", "*/*", "pods", "deployments", "replicasets", "statefulsets", "daemonsets") {
				return true
			}
		}
	}
	return false
}

// order works out what each object waits for, among those declared before it.
type order struct {
	// Those before the last stage, but for Jobs and Pods, which may need that stage to come to an end.
	workloads, others []*sdk.Resource

	operators   *operators
	converters  map[string]string // by kind, the Service that converts between its versions
	namespaces  map[string][]*sdk.Resource
	definitions map[string][]*sdk.Resource
	accounts    map[string][]*sdk.Resource
}

// The keys of order's maps are names. These two can be no name.
const (
	every   = "/every"
	unnamed = ""
)

func newOrder() *order {
	return &order{
		operators: newOperators(), converters: map[string]string{},
		namespaces: map[string][]*sdk.Resource{}, definitions: map[string][]*sdk.Resource{}, accounts: map[string][]*sdk.Resource{},
	}
}

func (o *order) add(e *entry) {
	file := func(index map[string][]*sdk.Resource, name string) {
		index[name], index[every] = append(index[name], e.declared), append(index[every], e.declared)
	}
	switch e.groupKind() {
	case namespaceKind:
		file(o.namespaces, e.Name())
	case definitionKind:
		defined := e.text("spec.names.kind") + "." + e.text("spec.group")
		file(o.definitions, defined)
		o.converters[defined] = e.text("spec.conversion.webhook.clientConfig.service.name")
	case serviceAccountKind:
		file(o.accounts, e.Name())
	}
	o.operators.add(e)
	switch {
	case e.stage() == last, e.groupKind() == jobKind, e.groupKind() == podKind:
	case e.keepsRunning():
		o.workloads = append(o.workloads, e.declared)
	default:
		o.others = append(o.others, e.declared)
	}
}

func (o *order) before(e *entry) []*sdk.Resource {
	switch e.stage() {
	case first:
		return nil
	case last:
		if e.mayBlockWorkloads() {
			return slices.Concat(o.others, o.workloads)
		}
		return o.others // a workload may need the configuration to get ready, as when it writes its certificate there
	}
	waits := o.namespaces[every]
	if e.home != "" {
		waits = slices.Concat(o.namespaces[e.home], o.namespaces[unnamed])
	}
	if len(o.definitions[e.groupKind()]) > 0 {
		waits = slices.Concat(waits, o.operators.serving(e.group))
		if converter := o.converters[e.groupKind()]; converter != "" {
			waits = append(waits, o.operators.services[converter]...)
		}
	}
	switch {
	case e.groupKind() == podKind: // it is refused if its account is missing
		return slices.Concat(waits, o.definitions[every], o.accounts[e.text("spec.serviceAccountName")], o.accounts["default"])
	case e.Get("spec.template.spec.containers") != nil: // it may be the controller of any of them
		return slices.Concat(waits, o.definitions[every])
	}
	return slices.Concat(waits, o.definitions[e.groupKind()])
}
