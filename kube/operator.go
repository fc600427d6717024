package kube

import (
	"cmp"
	"slices"

	"github.com/purlin-iac/purlin/internal/sdk"
)

// workload is an object that keeps Pods running, such as a Deployment.
type workload struct {
	declared *sdk.Resource
	account  string
	mentions []string // the strings in its Pod, which include the ConfigMaps and Secrets that it uses
}

// operators finds what must keep running until the custom resources of an API group are gone.
// Names are compared without their namespaces, which may be Outputs.
type operators struct {
	workloads []workload
	access    []*sdk.Resource            // accounts, roles and bindings
	settings  map[string][]*sdk.Resource // ConfigMaps and Secrets, by name
	services  map[string][]*sdk.Resource // by name
	roles     map[string][]string        // the roles that are bound to each account
	writes    map[string][]string        // the API groups in which each role may change objects
	byGroup   map[string][]*sdk.Resource // the answers of serving
}

func newOperators() *operators {
	return &operators{
		settings: map[string][]*sdk.Resource{}, services: map[string][]*sdk.Resource{}, byGroup: map[string][]*sdk.Resource{},
		roles: map[string][]string{}, writes: map[string][]string{"cluster-admin": {"*"}},
	}
}

func (o *operators) add(e *entry) {
	switch e.groupKind() {
	case serviceAccountKind:
		o.access = append(o.access, e.declared)
	case "Role." + rbacGroup, "ClusterRole." + rbacGroup:
		o.access = append(o.access, e.declared)
		for _, rule := range e.objects("rules") {
			if hasAny(rule.texts("verbs"), "update", "patch", "*") {
				o.writes[e.Name()] = append(o.writes[e.Name()], rule.texts("apiGroups")...)
			}
		}
	case "RoleBinding." + rbacGroup, "ClusterRoleBinding." + rbacGroup:
		o.access = append(o.access, e.declared)
		for _, subject := range e.objects("subjects") {
			account := subject.text("name")
			o.roles[account] = append(o.roles[account], e.text("roleRef.name"))
		}
	case "ConfigMap.core", "Secret.core":
		o.settings[e.Name()] = append(o.settings[e.Name()], e.declared)
	case "Service.core":
		o.services[e.Name()] = append(o.services[e.Name()], e.declared)
	}
	if e.keepsRunning() {
		account := cmp.Or(e.text("spec.template.spec.serviceAccountName"), e.text("spec.template.spec.serviceAccount"), "default")
		o.workloads = append(o.workloads, workload{e.declared, account, textsIn(e.Get("spec.template.spec"))})
	}
}

// serving returns the workloads that may be the operator of a group, with what they need to work.
func (o *operators) serving(group string) []*sdk.Resource {
	if found, known := o.byGroup[group]; known {
		return found
	}
	var found []*sdk.Resource
	for _, w := range o.candidates(group) {
		found = append(found, w.declared)
		for _, name := range w.mentions {
			found = append(found, o.settings[name]...)
		}
	}
	if len(found) > 0 {
		found = append(found, o.access...)
	}
	o.byGroup[group] = found
	return found
}

// candidates returns the workloads that may change the group's objects, or failing that those
// whose rights the manifest does not show. Any other may itself need a custom resource to get ready.
func (o *operators) candidates(group string) []workload {
	var entitled, unknown []workload
	for _, w := range o.workloads {
		roles := o.roles[w.account]
		switch {
		case slices.ContainsFunc(roles, func(role string) bool { return hasAny(o.writes[role], group, "*") }):
			entitled = append(entitled, w)
		case len(roles) == 0, slices.ContainsFunc(roles, func(role string) bool { return o.writes[role] == nil }):
			unknown = append(unknown, w)
		}
	}
	if len(entitled) > 0 {
		return entitled
	}
	return unknown
}

func hasAny(texts []string, wanted ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(wanted, text) })
}

// objects returns the maps in the list at a path.
func (o *Object) objects(path string) []*Object {
	items, _ := o.Get(path).([]any)
	var objects []*Object
	for _, item := range items {
		if fields, isMap := item.(map[string]any); isMap {
			objects = append(objects, &Object{Content: fields})
		}
	}
	return objects
}

func (o *Object) texts(path string) []string { return textsIn(o.Get(path)) }

// textsIn returns every plain string inside a node, sorted and once each.
func textsIn(node any) []string {
	var texts []string
	switch node := node.(type) {
	case string:
		return []string{node}
	case []any:
		for _, item := range node {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		for _, field := range node {
			texts = append(texts, textsIn(field)...)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
