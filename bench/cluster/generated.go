package cluster

import (
	"fmt"
	"strings"

	"sigs.k8s.io/yaml"
)

type object = map[string]any

// install is a folder of manifests, with an object each.
type install struct {
	name    string // in its rows
	home    string // its namespace, and the start of its API group
	objects []object
}

func (in *install) group() string { return in.home + ".example.com" }

func (in *install) add(apiVersion, kind, name string, fields object) {
	fields["apiVersion"], fields["kind"] = apiVersion, kind
	metadata := object{"name": name, "labels": object{"app.kubernetes.io/part-of": in.home}}
	if kind != "Namespace" && kind != "CustomResourceDefinition" {
		metadata["namespace"] = in.home
	}
	fields["metadata"] = metadata
	in.objects = append(in.objects, fields)
}

func (in *install) write(c *command) error {
	for i, o := range in.objects {
		text, err := yaml.Marshal(o)
		if err != nil {
			return err
		}
		if err := c.write(fmt.Sprintf("manifests/%03d.yaml", i), text); err != nil {
			return err
		}
	}
	return nil
}

// addDefinition adds the CRD of the kind PartN. Each section is about 25 kB of YAML. As in CRDs that
// are generated from Go types, some structures recur: here a third of the sections do.
func (in *install) addDefinition(n, sections int) {
	spec := object{}
	for i := range sections {
		subject := fmt.Sprintf("section %d of part %d", i, n)
		if i%3 == 0 {
			subject = "a shared type"
		}
		spec[fmt.Sprint("section", i)] = schemaOf(subject, 3)
	}
	root := object{"type": "object", "properties": object{"spec": object{"type": "object", "properties": spec}}}
	plural := fmt.Sprintf("part%ds", n)
	in.add("apiextensions.k8s.io/v1", "CustomResourceDefinition", plural+"."+in.group(), object{"spec": object{
		"group": in.group(), "scope": "Namespaced", "names": object{"kind": fmt.Sprint("Part", n), "plural": plural},
		"versions": []object{{"name": "v1", "served": true, "storage": true, "schema": object{"openAPIV3Schema": root}}},
	}})
}

func schemaOf(subject string, depth int) object {
	description := "This sets " + subject + ".\nIf it is left out, the operator chooses.\nA change takes effect at the next restart."
	if depth == 0 {
		return object{"type": "string", "description": description}
	}
	properties := object{}
	for i := range 3 + depth%2 {
		properties[fmt.Sprint("field", i)] = schemaOf(fmt.Sprintf("%s, field %d", subject, i), depth-1)
	}
	return object{"type": "object", "description": description, "properties": properties}
}

func largeDefinitions() *install {
	in := &install{name: "32 large CRDs", home: "large"}
	for n := range 32 {
		in.addDefinition(n, 20)
	}
	return in
}

// monitoringStack has the shape of kube-prometheus: about 130 objects in 5 MB, most of
// it in six of ten CRDs and in dashboards, with custom resources and a few Secrets.
func monitoringStack() *install {
	in := &install{name: "a monitoring stack", home: "monitoring"}
	in.add("v1", "Namespace", in.home, object{})
	for n, sections := range []int{30, 28, 26, 26, 24, 22, 3, 3, 3, 1} {
		in.addDefinition(n, sections)
	}
	for i, kind := range strings.Fields("Part0 Part4" + strings.Repeat(" Part6", 13) + strings.Repeat(" Part9", 8)) {
		spec := object{"section0": object{"field0": object{"field0": object{"field0": fmt.Sprint("value ", i)}}}}
		in.add(in.group()+"/v1", kind, fmt.Sprint("custom-", i), object{"spec": spec})
	}
	for i := range 33 {
		var panels strings.Builder
		for panel := range 300 {
			fmt.Fprintf(&panels, "{\n  \"id\": %d,\n  \"query\": \"sum(rate(requests_total{board=%d}[5m])) by (code)\"\n},\n", panel, i)
		}
		in.add("v1", "ConfigMap", fmt.Sprint("dashboard-", i), object{"data": object{"board.json": panels.String()}})
	}
	for i := range 3 {
		in.add("v1", "Secret", fmt.Sprint("login-", i), object{"stringData": object{"login": fmt.Sprint("user: admin\npassword: x7Kq2", i)}})
	}
	for i := range 10 {
		in.addComponent(fmt.Sprint("component-", i))
	}
	return in
}

func (in *install) addComponent(name string) {
	const rbac = "rbac.authorization.k8s.io"
	labels := object{"app": name}
	pod := object{"serviceAccountName": name, "containers": []object{{"name": "main", "image": "example.com/" + name}}}
	in.add("v1", "ServiceAccount", name, object{})
	in.add("v1", "Service", name, object{"spec": object{"selector": labels, "ports": []object{{"port": 80}}}})
	in.add("networking.k8s.io/v1", "NetworkPolicy", name, object{"spec": object{"podSelector": object{"matchLabels": labels}}})
	in.add(rbac+"/v1", "Role", name, object{
		"rules": []object{{"apiGroups": []string{""}, "resources": []string{"pods"}, "verbs": []string{"list"}}},
	})
	in.add(rbac+"/v1", "RoleBinding", name, object{
		"roleRef": object{"apiGroup": rbac, "kind": "Role", "name": name}, "subjects": []object{{"kind": "ServiceAccount", "name": name}},
	})
	in.add("apps/v1", "Deployment", name, object{"spec": object{
		"selector": object{"matchLabels": labels}, "template": object{"metadata": object{"labels": labels}, "spec": pod},
	}})
}

// longSecret holds one file, whose last line has the given text.
func longSecret(lines int, last string) *install {
	in := &install{home: fmt.Sprint("secret-", lines)}
	var file strings.Builder
	for i := range lines - 1 {
		fmt.Fprintf(&file, "key%05d=%05x\n", i, i*7)
	}
	in.add("v1", "Namespace", in.home, object{})
	in.add("v1", "Secret", "long", object{"stringData": object{"file": file.String() + last}})
	return in
}
