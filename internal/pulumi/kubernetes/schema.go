package kubernetes

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// The parts of Pulumi's package schema that a YAML program needs.
type (
	resourceSpec struct {
		Inputs      map[string]propertySpec `json:"inputProperties"`
		Outputs     map[string]propertySpec `json:"properties"`
		IsComponent bool                    `json:"isComponent,omitempty"`
	}
	propertySpec struct {
		Type    string        `json:"type,omitempty"`
		Ref     string        `json:"$ref,omitempty"`
		Const   string        `json:"const,omitempty"`
		Secret  bool          `json:"secret,omitempty"`
		Items   *propertySpec `json:"items,omitempty"`
		Entries *propertySpec `json:"additionalProperties,omitempty"`
	}
	objectSpec struct {
		Type       string                  `json:"type"`
		Properties map[string]propertySpec `json:"properties"`
	}
	// objectSpecs holds object types by token.
	objectSpecs map[string]objectSpec
)

const anyType = "pulumi.json#/Any"

const providerProperties = `alwaysRender cluster clusterIdentifier context deleteUnreachable enableConfigMapMutable enablePatchForce
	enableSecretMutable enableServerSideApply helmReleaseSettings kubeClientSettings kubeconfig namespace renderYamlToDirectory
	skipUpdateUnreachable strictMode suppressDeprecationWarnings suppressHelmHookWarnings upsertExistingObjects`

// Schema describes the built-in kinds, Helm, Kustomize and manifests as a Pulumi package, for YAML programs.
// Inputs may hold anything, since the provider checks them. Outputs have types, without which YAML cannot reach into them.
func Schema() (string, error) {
	resources := map[string]resourceSpec{
		releaseType: untyped(`allowNullValues atomic chart cleanupOnFail compat createNamespace dependencyUpdate
			description devel disableCRDHooks disableOpenapiValidation disableWebhooks forceUpdate keyring lint manifest maxHistory name
			namespace postrender recreatePods renderSubchartNotes replace repositoryOpts resetValues resourceNames reuseValues skipAwait
			skipCrds takeOwnership timeout valueYamlFiles values verify version waitForJobs`),
		"kubernetes:helm.sh/v4:Chart": component(`chart dependencyUpdate devel keyring name namespace plainHttp postRenderer
			repositoryOpts resourcePrefix skipAwait skipCrds valueYamlFiles values verify version`),
		"kubernetes:kustomize/v2:Directory": component("directory namespace resourcePrefix skipAwait"),
		"kubernetes:yaml/v2:ConfigFile":     component("file resourcePrefix skipAwait"),
		"kubernetes:yaml/v2:ConfigGroup":    component("files objs resourcePrefix skipAwait yaml"),
	}
	types := objectSpecs{releaseType + "Status": {"object", untyped("appVersion chart name namespace revision status version").Outputs}}
	resources[releaseType].Outputs["status"] = referenceTo(releaseType + "Status")
	for _, entry := range catalog.Entries() {
		if entry.Package != schema.Kubernetes {
			continue
		}
		api, err := catalog.Load(entry.Package, entry.Module())
		if err != nil {
			return "", err
		}
		for _, resource := range api.Resources {
			if resource.Kube != nil && !strings.HasSuffix(resource.Name, "Patch") {
				spec := types.kindSpec(api, resource)
				resources[api.Token(resource.Name)], resources[api.Token(resource.Name+"Patch")] = spec, spec
			}
		}
	}
	text, err := json.Marshal(struct {
		Name      string                  `json:"name"`
		Provider  resourceSpec            `json:"provider"`
		Resources map[string]resourceSpec `json:"resources"`
		Types     objectSpecs             `json:"types"`
	}{schema.Kubernetes, untyped(providerProperties), resources, types})
	return string(text), err
}

// untyped takes names with spaces between them.
func untyped(names string) resourceSpec {
	all := map[string]propertySpec{}
	for name := range strings.FieldsSeq(names) {
		all[name] = propertySpec{Ref: anyType}
	}
	return resourceSpec{Inputs: all, Outputs: maps.Clone(all)}
}

func component(inputs string) resourceSpec {
	return resourceSpec{Inputs: untyped(inputs).Inputs, Outputs: untyped("resources").Outputs, IsComponent: true}
}

func referenceTo(token string) propertySpec {
	return propertySpec{Ref: "#/types/" + strings.Replace(token, "/", "%2F", 1)}
}

func (o objectSpecs) kindSpec(api *schema.API, resource *schema.Resource) resourceSpec {
	inputs, outputs := map[string]propertySpec{}, map[string]propertySpec{}
	for _, field := range api.Fields(resource.Object) {
		output := o.typeOf(api, field.Type)
		output.Secret = field.Flags&schema.Secret != 0
		inputs[field.Name], outputs[field.Name] = propertySpec{Ref: anyType, Secret: output.Secret}, output
	}
	// YAML fills these in.
	for name, constant := range map[string]string{"apiVersion": strings.TrimPrefix(api.Module(), "core/"), "kind": resource.Name} {
		inputs[name] = propertySpec{Type: "string", Const: constant}
		outputs[name] = inputs[name]
	}
	return resourceSpec{Inputs: inputs, Outputs: outputs}
}

// typeOf describes a type, and adds the objects that it refers to.
func (o objectSpecs) typeOf(api *schema.API, t schema.Type) propertySpec {
	switch t.Kind {
	case schema.String:
		return propertySpec{Type: "string"}
	case schema.List:
		return propertySpec{Type: "array", Items: new(o.typeOf(api, *t.Elem))}
	case schema.Map:
		return propertySpec{Type: "object", Entries: new(o.typeOf(api, *t.Elem))}
	case schema.Struct:
		object := api.Objects[t.Ref]
		token := schema.Kubernetes + ":" + cmp.Or(object.Module, api.Module()) + ":" + object.Name
		if _, seen := o[token]; !seen {
			o[token] = objectSpec{"object", map[string]propertySpec{}} // first, since it may refer to itself
			for _, field := range api.Fields(t.Ref) {
				o[token].Properties[field.Name] = o.typeOf(api, field.Type)
			}
		}
		return referenceTo(token)
	}
	return propertySpec{Ref: anyType}
}
