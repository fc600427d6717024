package order

import (
	"cmp"
	"slices"
)

// workload is an object that keeps Pods running, such as a Deployment.
type workload[R any] struct {
	declared R
	account  string
	mentions []string // the strings in its Pod, which include the ConfigMaps and Secrets that it uses
}

// operators finds what must keep running until the custom resources of an API group are gone.
// Names are compared without their namespaces, which may be Outputs.
type operators[R any] struct {
	workloads []workload[R]
	access    []R                 // accounts, roles and bindings
	settings  map[string][]R      // ConfigMaps and Secrets, by name
	services  map[string][]R      // by name
	roles     map[string][]string // the roles that are bound to each account
	writes    map[string][]string // the API groups in which each role may change objects
	byGroup   map[string][]R      // the answers of serving
}

func newOperators[R any]() *operators[R] {
	return &operators[R]{
		settings: map[string][]R{}, services: map[string][]R{}, byGroup: map[string][]R{},
		roles: map[string][]string{}, writes: map[string][]string{"cluster-admin": {"*"}},
	}
}

func (o *operators[R]) add(e Object, declared R) {
	switch e.groupKind() {
	case serviceAccountKind:
		o.access = append(o.access, declared)
	case "Role." + rbacGroup, "ClusterRole." + rbacGroup:
		o.access = append(o.access, declared)
		for _, rule := range e.objects("rules") {
			if hasAny(rule.texts("verbs"), "update", "patch", "*") {
				o.writes[e.text("metadata.name")] = append(o.writes[e.text("metadata.name")], rule.texts("apiGroups")...)
			}
		}
	case "RoleBinding." + rbacGroup, "ClusterRoleBinding." + rbacGroup:
		o.access = append(o.access, declared)
		for _, subject := range e.objects("subjects") {
			account := subject.text("name")
			o.roles[account] = append(o.roles[account], e.text("roleRef.name"))
		}
	case "ConfigMap.core", "Secret.core":
		o.settings[e.text("metadata.name")] = append(o.settings[e.text("metadata.name")], declared)
	case "Service.core":
		o.services[e.text("metadata.name")] = append(o.services[e.text("metadata.name")], declared)
	}
	if e.keepsRunning() {
		account := cmp.Or(e.text("spec.template.spec.serviceAccountName"), e.text("spec.template.spec.serviceAccount"), "default")
		o.workloads = append(o.workloads, workload[R]{declared, account, textsIn(e.get("spec.template.spec"))})
	}
}

// serving returns the workloads that may be the operator of a group, with what they need to work.
func (o *operators[R]) serving(group string) []R {
	if found, known := o.byGroup[group]; known {
		return found
	}
	var found []R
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
func (o *operators[R]) candidates(group string) []workload[R] {
	var entitled, unknown []workload[R]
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
func (e Object) objects(path string) []Object {
	items, _ := e.get(path).([]any)
	var objects []Object
	for _, item := range items {
		if fields, isMap := item.(map[string]any); isMap {
			objects = append(objects, Object{Content: fields})
		}
	}
	return objects
}

func (e Object) texts(path string) []string { return textsIn(e.get(path)) }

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
