package kubernetes

import (
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// extensions are the keys of a CRD's schema that Pulumi spells with underscores.
func extensions() []string {
	return []string{
		"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-list-map-keys", "x-kubernetes-list-type",
		"x-kubernetes-map-type", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations",
	}
}

func (k objectType) hasExtensions() bool { return k.group() == "apiextensions.k8s.io" }

func (k objectType) toWire(object value.Object) value.Object { return k.respell(object, "_", "-") }

func (k objectType) fromWire(object value.Object) value.Object { return k.respell(object, "-", "_") }

func (k objectType) respell(object value.Object, from, to string) value.Object {
	if !k.hasExtensions() {
		return object
	}
	names := map[string]string{}
	for _, name := range extensions() {
		names[strings.ReplaceAll(name, "-", from)] = strings.ReplaceAll(name, "-", to)
	}
	return object.With(value.Keys("spec"), rename(object["spec"], names, false))
}

// rename changes keywords at any depth. It spares what a schema's author named or wrote.
func rename(v value.Value, names map[string]string, authored bool) value.Value {
	switch v.Kind() {
	case value.KindList:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = rename(item, names, false)
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case value.KindObject:
		fields := value.Object{}
		for key, field := range v.Fields() {
			switch {
			case authored:
				fields[key] = rename(field, names, false)
			case names[key] != "":
				fields[names[key]] = field
			case key == "default" || key == "example" || key == "enum":
				fields[key] = field
			default:
				fields[key] = rename(field, names, key == "properties")
			}
		}
		return fields.Value().SecretIf(v.IsSecret())
	}
	return v
}

// wirePaths returns a copy of an option's field paths, spelt as the server does.
func (k objectType) wirePaths(paths []string) []string {
	paths = slices.Clone(paths)
	for i := 0; k.hasExtensions() && i < len(paths); i++ {
		for _, name := range extensions() {
			paths[i] = strings.ReplaceAll(paths[i], strings.ReplaceAll(name, "-", "_"), name)
		}
	}
	return paths
}
