package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// partialFields adds, for each resource that manages a part of an object, its fields to the inputs of a patch.
var partialFields = map[string]func(inputs, attributes value.Object) value.Object{
	"kubernetes_labels": func(inputs, attributes value.Object) value.Object {
		return withEntries(inputs, meta.Path("labels"), attributes["labels"])
	},
	"kubernetes_annotations": func(inputs, attributes value.Object) value.Object {
		inputs = withEntries(inputs, meta.Path("annotations"), attributes["annotations"])
		podSpec := podSpecOf(attributes)
		return withEntries(inputs, podSpec[:len(podSpec)-1].Append(meta.Path("annotations")...), attributes["template_annotations"])
	},
	"kubernetes_config_map_v1_data": func(inputs, attributes value.Object) value.Object {
		return withEntries(inputs, value.Keys("data"), attributes["data"])
	},
	"kubernetes_secret_v1_data": func(inputs, attributes value.Object) value.Object {
		return withEntries(inputs, value.Keys("stringData"), attributes["data"].Secret())
	},
	"kubernetes_env": withEnv,
}

func withEntries(inputs value.Object, at value.Path, entries value.Value) value.Object {
	for key, entry := range entries.Fields() {
		inputs = inputs.With(at.Append(value.Key(key)), entry.SecretIf(entries.IsSecret()))
	}
	return inputs
}

func podSpecOf(attributes value.Object) value.Path {
	group, _, named := strings.Cut(attributes["api_version"].Text(), "/")
	if !named {
		group = ""
	}
	if keys := quirks.Of(group, attributes["kind"].Text()).PodSpec; keys != nil {
		return value.Keys(keys...)
	}
	return value.Keys("spec", "template", "spec")
}

func withEnv(inputs, attributes value.Object) value.Object {
	list, name := "containers", attributes["container"]
	if name.IsZero() {
		list, name = "initContainers", attributes["init_container"]
	}
	at := podSpecOf(attributes).Append(value.Key(list))
	containers := inputs.At(at).Items()
	i := slices.IndexFunc(containers, func(c value.Value) bool { return value.Equal(c.Get("name"), name) })
	if i < 0 {
		i, containers = len(containers), append(slices.Clone(containers), value.Object{"name": name}.Value())
	}
	variables := slices.Clone(containers[i].Get("env").Items())
	for _, variable := range attributes["env"].Items() {
		variables = append(variables, fromBlock(variable))
	}
	return inputs.With(at, value.List(containers...)).With(at.Append(value.Index(i), value.Key("env")), value.List(variables...))
}

// fromBlock gives a block whose inner blocks are single the API's names, and drops what is unset.
func fromBlock(v value.Value) value.Value {
	if v = block(v); v.Kind() != value.KindObject {
		return v
	}
	fields := value.Object{}
	for attribute, held := range v.Fields() {
		words := strings.Split(attribute, "_")
		for i := 1; i < len(words); i++ {
			words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
		}
		if field := fromBlock(held); !field.IsZero() || field.Kind() == value.KindBool {
			fields[strings.Join(words, "")] = field
		}
	}
	return fields.Value()
}

// target is one object on the cluster of one provider block.
type target struct {
	provider terraform.Provider
	kind, id string
}

// targetOf leaves out the namespace default, which some resources state and others imply.
func targetOf(instance *terraform.Instance, token, id string) target {
	return target{instance.Provider, token[strings.LastIndex(token, ":")+1:], strings.TrimPrefix(id, "default/")}
}

func tokenOfPartial(instance *terraform.Instance) string {
	switch instance.Type {
	case "kubernetes_config_map_v1_data":
		return tokenOf("v1", "ConfigMap")
	case "kubernetes_secret_v1_data":
		return tokenOf("v1", "Secret")
	}
	return tokenOf(instance.Text("api_version"), instance.Text("kind"))
}

// mapPartials makes one patch of all that set parts of one object. If the object itself is adopted, it has their fields already.
func mapPartials(partials []*terraform.Instance, mappings map[*terraform.Instance]terraform.Mapping) {
	whole := map[target]bool{}
	for instance, mapping := range mappings {
		for _, native := range mapping.Objects {
			whole[targetOf(instance, native.Token, native.ID)] = true
		}
	}
	groups := map[target][]*terraform.Instance{}
	for _, instance := range partials {
		key := targetOf(instance, tokenOfPartial(instance), idIn(block(instance.Attributes["metadata"])))
		groups[key] = append(groups[key], instance)
	}
	for key, group := range groups {
		mapping := one(patchOf(group))
		if whole[key] {
			mapping = terraform.Mapping{Covered: true}
		}
		for _, instance := range group {
			mappings[instance] = mapping
		}
	}
}

// patchOf writes as Terraform's own field manager, so that it can change and remove what Terraform set.
func patchOf(group []*terraform.Instance) terraform.Native {
	inputs := value.Object{}
	var managers, ids []string
	for _, instance := range group {
		ids = append(ids, idIn(block(instance.Attributes["metadata"])))
		inputs = partialFields[instance.Type](inputs, instance.Attributes)
		managers = append(managers, cmp.Or(instance.Text("field_manager"), "Terraform"))
	}
	inputs = inputs.With(meta.AnnotationPath(meta.ManagerDirective), value.String(managers[0]))
	forced := slices.ContainsFunc(group, func(i *terraform.Instance) bool { return i.Attributes["force"].Bool() })
	if forced || len(slices.Compact(managers)) > 1 {
		inputs = inputs.With(meta.AnnotationPath(meta.ForceDirective), value.String("true"))
	}
	id := slices.MaxFunc(ids, func(a, b string) int { return len(a) - len(b) }) // one that states its namespace
	return terraform.Native{Token: tokenOfPartial(group[0]) + "Patch", ID: id, Inputs: inputs}
}
