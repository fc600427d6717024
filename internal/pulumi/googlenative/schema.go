package googlenative

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// The parts of Pulumi's package schema that the dialect fills in.
type (
	packageSpec struct {
		Name      string                  `json:"name"`
		Version   string                  `json:"version"`
		Language  json.RawMessage         `json:"language"`
		Provider  resourceSpec            `json:"provider"`
		Resources map[string]resourceSpec `json:"resources"`
		Functions map[string]functionSpec `json:"functions"`
		Types     map[string]objectSpec   `json:"types"`
	}
	resourceSpec struct {
		Inputs  properties `json:"inputProperties"`
		Outputs properties `json:"properties"`
	}
	functionSpec struct {
		Inputs  *objectSpec `json:"inputs,omitempty"`
		Outputs *objectSpec `json:"outputs"`
	}
	objectSpec struct {
		Type       string     `json:"type"`
		Properties properties `json:"properties"`
	}
	properties map[string]*typeSpec
	typeSpec   struct {
		Type    string    `json:"type,omitempty"`
		Ref     string    `json:"$ref,omitempty"`
		Items   *typeSpec `json:"items,omitempty"`
		Entries *typeSpec `json:"additionalProperties,omitempty"`
	}
)

// languages makes the code that `pulumi import` writes refer to the upstream SDKs.
const languages = `{"go":{"importBasePath":"github.com/pulumi/pulumi-google-native/sdk/go/google"},` +
	`"nodejs":{"packageName":"@pulumi/google-native"},"python":{"packageName":"pulumi_google_native"},` +
	`"csharp":{"namespaces":{"google-native":"GoogleNative"}}}`

// Schema describes the built-in types and their functions as a Pulumi package, for
// `pulumi import` and for YAML programs. It leaves all checking to Check, so nothing
// is required and enums are strings.
func Schema() (string, error) {
	settings := texts("project", "region", "zone", "accessToken", "credentials", "impersonateServiceAccount",
		"quotaProject", "appendUserAgent", "partnerName")
	settings["disablePartnerName"] = &typeSpec{Type: "boolean"}
	p := packageSpec{
		Name: schema.Google, Version: Version, Language: json.RawMessage(languages),
		Provider:  resourceSpec{Inputs: settings, Outputs: texts("project", "region", "zone")},
		Resources: map[string]resourceSpec{}, Types: map[string]objectSpec{},
		Functions: map[string]functionSpec{
			getClientConfig: {Outputs: &objectSpec{"object", texts("project", "region", "zone")}},
			getClientToken:  {Outputs: &objectSpec{"object", texts("accessToken", "expiry", "refreshToken", "tokenType")}},
		},
	}
	for _, entry := range catalog.Entries() {
		if entry.Package != schema.Google {
			continue
		}
		api, err := catalog.Load(entry.Package, entry.Module())
		if err != nil {
			return "", err
		}
		for _, resource := range api.Resources {
			p.add(newResourceType(api, resource))
		}
	}
	text, err := json.Marshal(p)
	return string(text), err
}

func texts(names ...string) properties {
	all := properties{}
	for _, name := range names {
		all[name] = &typeSpec{Type: "string"}
	}
	return all
}

func (p packageSpec) add(k resourceType) {
	inputs := p.properties(k, k.outputs) // upstream takes most of them, and Check drops them
	outputs := p.properties(k, k.outputs)
	if k.resource.Lifecycle == schema.IAMPolicy {
		inputs["version"] = &typeSpec{Type: "integer"}
		maps.Copy(inputs, texts("etag", "updateMask"))
	}
	for _, arg := range k.resource.Args {
		name, t := k.spelling(arg.Name), p.typeOf(k, arg.Type)
		inputs[name] = t
		if name == source && arg.Name != source {
			inputs[name] = &typeSpec{Ref: "pulumi.json#/Asset"}
		} else if outputs[name] == nil {
			outputs[name] = t
		}
	}
	for _, reserved := range []string{"id", "urn", "pulumi"} {
		delete(outputs, reserved)
	}
	if k.resource.Lifecycle != schema.ReadOnly {
		p.Resources[k.api.Token(k.resource.Name)] = resourceSpec{Inputs: inputs, Outputs: outputs}
	}
	if !k.isGrant() {
		args := properties{}
		for _, names := range k.placeholders() {
			for _, name := range names {
				args[name] = &typeSpec{Type: "string"}
			}
		}
		delete(args, ownID)
		p.Functions[k.api.Token("get"+k.resource.Name)] = functionSpec{
			Inputs: &objectSpec{"object", args}, Outputs: &objectSpec{"object", outputs},
		}
	}
}

func (p packageSpec) properties(k resourceType, fields schema.Fields) properties {
	all := properties{}
	for _, f := range fields {
		all[sdkName(fields, f.Name)] = p.typeOf(k, f.Type)
	}
	return all
}

// typeOf describes a type, and adds the objects that it refers to.
func (p packageSpec) typeOf(k resourceType, t schema.Type) *typeSpec {
	switch t.Kind {
	case schema.Bool:
		return &typeSpec{Type: "boolean"}
	case schema.Float:
		return &typeSpec{Type: "number"}
	case schema.Int:
		if !strings.HasSuffix(t.Format, "int64") {
			return &typeSpec{Type: "integer"}
		}
	case schema.List:
		return &typeSpec{Type: "array", Items: p.typeOf(k, *t.Elem)}
	case schema.Map:
		return &typeSpec{Type: "object", Entries: p.typeOf(k, *t.Elem)}
	case schema.Any, schema.IntOrString:
		return &typeSpec{Ref: "pulumi.json#/Any"}
	case schema.Struct:
		token := k.api.Token(k.api.Objects[t.Ref].Name)
		if _, seen := p.Types[token]; !seen {
			p.Types[token] = objectSpec{} // it may refer to itself
			p.Types[token] = objectSpec{"object", p.properties(k, k.fieldsOf(t))}
		}
		return &typeSpec{Ref: "#/types/" + strings.Replace(token, "/", "%2F", 1)}
	}
	return &typeSpec{Type: "string"}
}
