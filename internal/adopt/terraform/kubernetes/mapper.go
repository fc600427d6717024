// Package kubernetes gives native types to the resources of Terraform's kubernetes and kubectl providers, and
// makes charts of the helm provider's releases. It says where each object is, and asks no cluster.
package kubernetes

import (
	"cmp"
	"context"
	_ "embed"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

//go:embed types.yaml
var typesFile []byte

// Mapper implements terraform.Mapper.
type Mapper struct {
	// ProjectDir and ConfigDir are where the paths of local charts start, for Purlin and for Terraform.
	ProjectDir, ConfigDir string
}

// Map implements terraform.Mapper.
func (m Mapper) Map(_ context.Context, instances []*terraform.Instance) (map[*terraform.Instance]terraform.Mapping, error) {
	var types map[string]string
	if err := yaml.UnmarshalStrict(typesFile, &types); err != nil {
		return nil, err
	}
	mappings := map[*terraform.Instance]terraform.Mapping{}
	var partials []*terraform.Instance
	for _, instance := range instances {
		source := instance.Provider.Source()
		switch {
		case source == "hashicorp/helm" && instance.Type == "helm_release":
			mappings[instance] = m.release(instance)
		case instance.Provider.Name == "kubectl" && instance.Type == "kubectl_manifest":
			mappings[instance] = kubectlManifest(instance)
		case source != "hashicorp/kubernetes":
		case instance.Type == "kubernetes_manifest":
			mappings[instance] = manifest(instance)
		case partialFields[instance.Type] != nil:
			partials = append(partials, instance)
		case types[stemOf(instance.Type)] != "":
			mappings[instance] = typed(instance, schema.Kubernetes+":"+types[stemOf(instance.Type)])
		}
	}
	mapPartials(partials, mappings)
	return mappings, nil
}

var versionSuffix = regexp.MustCompile(`_v\d+((alpha|beta)\d+)?$`)

func stemOf(resourceType string) string {
	return versionSuffix.ReplaceAllString(strings.TrimPrefix(resourceType, "kubernetes_"), "")
}

func leave(reason string) terraform.Mapping { return terraform.Mapping{Leave: true, Note: reason} }

func one(native terraform.Native) terraform.Mapping {
	if strings.HasSuffix(native.Token, ":") || native.ID == "" || strings.HasSuffix(native.ID, "/") {
		return leave("the state does not say which object it is; run `terraform apply -refresh-only`, and run this again")
	}
	return terraform.Mapping{Objects: []terraform.Native{native}}
}

// block returns a nested block, which a state holds as a list of one, or from the plugin framework as an object.
func block(v value.Value) value.Value {
	if v.Kind() == value.KindList {
		return v.At(value.Path{value.Index(0)})
	}
	return v
}

func idOf(namespace, name string) string { return strings.TrimPrefix(namespace+"/"+name, "/") }

func idIn(metadata value.Value) string {
	return idOf(metadata.Get("namespace").Text(), metadata.Get("name").Text())
}

func tokenOf(apiVersion, kind string) string {
	if !strings.Contains(apiVersion, "/") {
		apiVersion = "core/" + apiVersion
	}
	return schema.Kubernetes + ":" + apiVersion + ":" + kind
}

func typed(instance *terraform.Instance, token string) terraform.Mapping {
	id := idIn(block(instance.Attributes["metadata"]))
	return one(terraform.Native{Token: token, ID: id, Secrets: secretInputs(token, instance.Attributes)})
}

// manifest reads a kubernetes_manifest, whose attributes have no fixed type and so are stored beside one.
func manifest(instance *terraform.Instance) terraform.Mapping {
	content := func(attribute string) value.Value {
		if held := instance.Attributes[attribute]; held.Get("type").IsNull() || held.Get("value").IsNull() {
			return held
		}
		return instance.Attributes.Get(attribute, "value")
	}
	object, given := content("object"), content("manifest")
	if object.IsNull() {
		object = given
	}
	token := tokenOf(object.Get("apiVersion").Text(), object.Get("kind").Text())
	return one(terraform.Native{Token: token, ID: idIn(object.Get("metadata")), Secrets: markedPaths(given)})
}

// kubectlManifest takes the namespace from the id, which is the object's path, since the YAML may state none or a void one.
func kubectlManifest(instance *terraform.Instance) terraform.Mapping {
	namespace := instance.Text("namespace")
	if parts := strings.Split(instance.Text("id"), "/"); len(parts) > 4 {
		namespace = ""
		if place := parts[len(parts)-4:]; place[0] == "namespaces" {
			namespace = cmp.Or(place[1], "default")
		}
	}
	native := terraform.Native{Token: tokenOf(instance.Text("api_version"), instance.Text("kind")), ID: idOf(namespace, instance.Text("name"))}
	for _, field := range instance.Attributes["sensitive_fields"].Items() {
		native.Secrets = append(native.Secrets, value.Keys(strings.Split(field.Text(), ".")...))
	}
	return one(native)
}
