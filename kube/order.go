package kube

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/sdk"
)

const (
	namespaceKind      = "Namespace.core"
	definitionKind     = "CustomResourceDefinition.apiextensions.k8s.io"
	serviceAccountKind = "ServiceAccount.core"
	podKind            = "Pod.core"
)

// stage is when an object is declared, and so what it can wait for.
type stage int

const (
	first stage = iota
	early
	middle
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
	return middle
}

// order works out what each object waits for, among those declared before it.
type order struct {
	all         []*sdk.Resource // those before the last stage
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
	return &order{namespaces: map[string][]*sdk.Resource{}, definitions: map[string][]*sdk.Resource{}, accounts: map[string][]*sdk.Resource{}}
}

func (o *order) add(e *entry) {
	file := func(index map[string][]*sdk.Resource, name string) {
		index[name], index[every] = append(index[name], e.declared), append(index[every], e.declared)
	}
	switch e.groupKind() {
	case namespaceKind:
		file(o.namespaces, e.Name())
	case definitionKind:
		file(o.definitions, e.text("spec.names.kind")+"."+e.text("spec.group"))
	case serviceAccountKind:
		file(o.accounts, e.Name())
	}
	if e.stage() != last {
		o.all = append(o.all, e.declared)
	}
}

func (o *order) before(e *entry) []*sdk.Resource {
	switch e.stage() {
	case first:
		return nil
	case last:
		return o.all
	}
	waits := o.namespaces[every]
	if e.home != "" {
		waits = slices.Concat(o.namespaces[e.home], o.namespaces[unnamed])
	}
	switch {
	case e.groupKind() == podKind: // it is refused if its account is missing
		return slices.Concat(waits, o.definitions[every], o.accounts[e.text("spec.serviceAccountName")], o.accounts["default"])
	case e.Get("spec.template.spec.containers") != nil: // it may be the controller of any of them
		return slices.Concat(waits, o.definitions[every])
	}
	return slices.Concat(waits, o.definitions[e.groupKind()])
}
