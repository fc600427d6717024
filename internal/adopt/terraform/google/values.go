package google

import (
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// unreadable returns the secret inputs that the state has under the same names, since a read hides or lacks them.
func unreadable(api *schema.API, fields schema.Fields, attributes value.Object) (inputs value.Object) {
	byWord := make(value.Object, len(attributes))
	for name, given := range attributes {
		byWord[strings.ReplaceAll(name, "_", "")] = given
	}
	for _, field := range fields {
		given := byWord[strings.ToLower(field.Name)]
		if given.IsZero() || field.Flags.Has(schema.OutputOnly) {
			continue
		}
		isText := field.Type.Kind == schema.String && given.Kind() == value.KindString
		if isText && field.Flags.Has(schema.Secret) {
			inputs = inputs.With(value.Keys(field.Name), given.Secret())
		}
		if field.Type.Kind != schema.Struct {
			continue
		}
		if inner := unreadable(api, api.Fields(field.Type.Ref), block(given)); len(inner) > 0 {
			inputs = inputs.With(value.Keys(field.Name), inner.Value())
		}
	}
	return inputs
}

// choosePayload leaves a secret's version with one of its two inputs: the text that the state has, or else the bytes that are read.
func choosePayload(version *terraform.Native, attributes value.Object) {
	if attributes["is_secret_data_base64"].Bool() {
		version.Inputs = nil
	} else if len(version.Inputs) > 0 {
		version.Omit = append(version.Omit, value.Keys("payload"))
	}
}

const attribution = "goog-terraform-provisioned"

// labelPaths are the places where Terraform's provider puts its own label.
var labelPaths = []string{"labels", "resourceLabels", "userLabels"}

// ownLabels keeps Terraform's label out of the program. It stays on the object, like any label that a program does not set.
func ownLabels(t nativeType, attributes value.Object) (omit []value.Path) {
	if attributes["effective_labels"].Get(attribution).IsNull() {
		return nil
	}
	for _, name := range labelPaths {
		if t.resource.Args.Find(name) != nil {
			omit = append(omit, value.Keys(name, attribution))
		}
	}
	if properties := t.resource.Args.Find("properties"); properties != nil && t.api.Fields(properties.Type.Ref).Find("labels") != nil {
		omit = append(omit, value.Keys("properties", "labels", attribution))
	}
	return omit
}

// deletionOf reads the flags with which Terraform refuses a deletion, or forgets the object in its place.
func deletionOf(attributes value.Object) (protect, retain bool) {
	switch attributes["deletion_policy"].Text() {
	case "PREVENT":
		protect = true
	case "ABANDON", "DISABLE": // a secret's version that is to be disabled must not be destroyed
		retain = true
	}
	guard := attributes["deletion_protection"]
	protect = protect || guard.Bool() || guard.Text() == "PROTECTED"
	return protect, retain || attributes["noop_on_destroy"].Bool() || attributes["skip_delete"].Bool()
}

func noteOn(attributes value.Object) string {
	for _, flag := range []string{"force_destroy", "force_delete", "delete_contents_on_destroy"} {
		if attributes[flag].Bool() {
			return flag + " does not carry over: empty it before you delete it"
		}
	}
	return ""
}
