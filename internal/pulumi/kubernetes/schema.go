package kubernetes

import (
	"encoding/json"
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
		Type   string `json:"type,omitempty"`
		Ref    string `json:"$ref,omitempty"`
		Const  string `json:"const,omitempty"`
		Secret bool   `json:"secret,omitempty"`
	}
)

const providerProperties = `alwaysRender cluster clusterIdentifier context deleteUnreachable enableConfigMapMutable enablePatchForce
	enableSecretMutable enableServerSideApply helmReleaseSettings kubeClientSettings kubeconfig namespace renderYamlToDirectory
	skipUpdateUnreachable strictMode suppressDeprecationWarnings suppressHelmHookWarnings upsertExistingObjects`

// Schema describes the built-in kinds, Helm, Kustomize and manifests as a Pulumi package, for YAML programs.
// It names top-level properties only, and leaves all checking to the provider.
func Schema() (string, error) {
	resources := map[string]resourceSpec{
		"kubernetes:helm.sh/v3:Release": untyped(`allowNullValues atomic chart cleanupOnFail compat createNamespace dependencyUpdate
			description devel disableCRDHooks disableOpenapiValidation disableWebhooks forceUpdate keyring lint manifest maxHistory name
			namespace postrender recreatePods renderSubchartNotes replace repositoryOpts resetValues resourceNames reuseValues skipAwait
			skipCrds status takeOwnership timeout valueYamlFiles values verify version waitForJobs`),
		"kubernetes:helm.sh/v4:Chart": component(`chart dependencyUpdate devel keyring name namespace plainHttp postRenderer
			repositoryOpts resourcePrefix skipAwait skipCrds valueYamlFiles values verify version`),
		"kubernetes:kustomize/v2:Directory": component("directory namespace resourcePrefix skipAwait"),
		"kubernetes:yaml/v2:ConfigFile":     component("file resourcePrefix skipAwait"),
		"kubernetes:yaml/v2:ConfigGroup":    component("files objs resourcePrefix skipAwait yaml"),
	}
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
				spec := kindSpec(api, resource)
				resources[api.Token(resource.Name)], resources[api.Token(resource.Name+"Patch")] = spec, spec
			}
		}
	}
	text, err := json.Marshal(struct {
		Name      string                  `json:"name"`
		Provider  resourceSpec            `json:"provider"`
		Resources map[string]resourceSpec `json:"resources"`
	}{schema.Kubernetes, untyped(providerProperties), resources})
	return string(text), err
}

// untyped takes names with spaces between them.
func untyped(names string) resourceSpec {
	all := map[string]propertySpec{}
	for name := range strings.FieldsSeq(names) {
		all[name] = propertySpec{Ref: "pulumi.json#/Any"}
	}
	return resourceSpec{Inputs: all, Outputs: all}
}

func component(inputs string) resourceSpec {
	return resourceSpec{Inputs: untyped(inputs).Inputs, Outputs: untyped("resources").Outputs, IsComponent: true}
}

func kindSpec(api *schema.API, resource *schema.Resource) resourceSpec {
	all := map[string]propertySpec{}
	for _, field := range api.Fields(resource.Object) {
		all[field.Name] = propertySpec{Ref: "pulumi.json#/Any", Secret: field.Flags&schema.Secret != 0}
	}
	all["apiVersion"] = propertySpec{Type: "string", Const: strings.TrimPrefix(api.Module(), "core/")}
	all["kind"] = propertySpec{Type: "string", Const: resource.Name}
	return resourceSpec{Inputs: all, Outputs: all}
}
