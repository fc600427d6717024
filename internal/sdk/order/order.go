package order

import (
	"slices"
	"strings"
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

func (e Object) stage() stage {
	switch e.groupKind() {
	case namespaceKind, definitionKind:
		return first
	case serviceAccountKind:
		return early
	case "MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"APIService.apiregistration.k8s.io":
		return last
	}
	if strings.Contains(e.Group, ".") && e.Group != rbacGroup {
		return late
	}
	return middle
}

// keepsRunning reports whether the object is a workload that never ends, such as a Deployment.
func (e Object) keepsRunning() bool {
	return e.stage() == middle && e.groupKind() != jobKind && e.get("spec.template.spec.containers") != nil
}

// mayBlockWorkloads reports whether an object of the last stage could keep a workload from starting while its own server is down.
func (e Object) mayBlockWorkloads() bool {
	if e.Kind == "APIService" {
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

// Order works out what each object waits for, among those declared before it. R stands for a declared object.
type Order[R any] struct {
	// Those before the last stage, but for Jobs and Pods, which may need that stage to come to an end.
	workloads, others []R

	operators   *operators[R]
	converters  map[string]string // by kind, the Service that converts between its versions
	namespaces  map[string][]R
	definitions map[string][]R
	accounts    map[string][]R
}

// The keys of order's maps are names. These two can be no name.
const (
	every   = "/every"
	unnamed = ""
)

// New returns an order with no object.
func New[R any]() *Order[R] {
	return &Order[R]{
		operators: newOperators[R](), converters: map[string]string{},
		namespaces: map[string][]R{}, definitions: map[string][]R{}, accounts: map[string][]R{},
	}
}

// Add notes an object that has been declared. Objects come as Compare sorts them.
func (o *Order[R]) Add(e Object, declared R) {
	file := func(index map[string][]R, name string) {
		index[name], index[every] = append(index[name], declared), append(index[every], declared)
	}
	switch e.groupKind() {
	case namespaceKind:
		file(o.namespaces, e.text("metadata.name"))
	case definitionKind:
		defined := e.text("spec.names.kind") + "." + e.text("spec.group")
		file(o.definitions, defined)
		o.converters[defined] = e.text("spec.conversion.webhook.clientConfig.service.name")
	case serviceAccountKind:
		file(o.accounts, e.text("metadata.name"))
	}
	o.operators.add(e, declared)
	switch {
	case e.stage() == last, e.groupKind() == jobKind, e.groupKind() == podKind:
	case e.keepsRunning():
		o.workloads = append(o.workloads, declared)
	default:
		o.others = append(o.others, declared)
	}
}

// Before returns what an object waits for.
func (o *Order[R]) Before(e Object) []R {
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
	if e.Home != "" {
		waits = slices.Concat(o.namespaces[e.Home], o.namespaces[unnamed])
	}
	if len(o.definitions[e.groupKind()]) > 0 {
		waits = slices.Concat(waits, o.operators.serving(e.Group))
		if converter := o.converters[e.groupKind()]; converter != "" {
			waits = append(waits, o.operators.services[converter]...)
		}
	}
	switch {
	case e.groupKind() == podKind: // it is refused if its account is missing
		return slices.Concat(waits, o.definitions[every], o.accounts[e.text("spec.serviceAccountName")], o.accounts["default"])
	case e.get("spec.template.spec.containers") != nil: // it may be the controller of any of them
		return slices.Concat(waits, o.definitions[every])
	}
	return slices.Concat(waits, o.definitions[e.groupKind()])
}
