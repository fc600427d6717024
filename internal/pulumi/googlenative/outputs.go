package googlenative

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// topFields returns all that an object's outputs may hold.
func (k resourceType) topFields() schema.Fields {
	return slices.Concat(k.outputs, k.resource.Args) // a search finds the read's field first
}

// programOutputs returns outputs as a program's SDK takes them.
func (k resourceType) programOutputs(outputs value.Object) value.Object {
	fields, typed := k.topFields(), outputs.Clone()
	for name, v := range outputs {
		if f := fields.Find(name); f != nil {
			typed[name] = k.retype(v, f.Type, k.toText)
		}
	}
	delete(typed, "id") // the SDKs keep that name for the resource's ID
	return k.sdkOutputs(typed)
}

// sdkOutputs returns outputs under the SDKs' names.
func (k resourceType) sdkOutputs(outputs value.Object) value.Object {
	out := k.renameFields(outputs, k.topFields(), toSDK)
	for name, v := range outputs {
		if k.resource.Args.Find(name) == nil {
			continue
		}
		// An argument also shows under the SDKs' name for it, unless another output has that name.
		spelling := k.spelling(name)
		isAnothers := spelling != name && k.outputs.Find(spelling) != nil
		if !isAnothers && out[spelling].IsNull() {
			out = out.With(value.Keys(spelling), v)
		}
	}
	if k.resource.Lifecycle == schema.Media {
		delete(out, source)
		delete(out, contentText)
		delete(out, contentBytes)
		delete(out, contentFile)
	}
	if k.isGrant() && out["project"].IsNull() {
		if name, ok := resname.Parse(out["name"].Text()); ok && name.Project() != "" {
			out["project"] = value.String(name.Project())
		}
	}
	return out
}

// spelling returns what the SDKs call a top-level argument.
func (k resourceType) spelling(arg string) string {
	for own, original := range k.variables() {
		// Purlin drops the Id from a region's placeholder as from a zone's, and the SDKs do not.
		if own == arg && strings.HasSuffix(plainName(original), "Id") && !strings.HasSuffix(arg, "Id") {
			return arg + "Id"
		}
	}
	if arg == k.resource.REST.IDArg && k.resource.REST.IDStyle == schema.IDInBody {
		return camel(arg) // a project's projectId is its own id, so it is not shortened to project
	}
	if k.resource.Lifecycle == schema.Media && (arg == contentText || arg == contentBytes || arg == contentFile) {
		return source
	}
	return sdkName(k.resource.Args, arg)
}

// isGrant reports whether the type is a member or a binding, which the SDKs place by one name.
func (k resourceType) isGrant() bool {
	return k.resource.Lifecycle == schema.IAMMember || k.resource.Lifecycle == schema.IAMBinding
}

// sdkInputs returns an object's inputs as a Pulumi program would give them.
func (k resourceType) sdkInputs(object provider.Object) value.Object {
	inputs := object.Inputs.Clone()
	if k.isGrant() || k.resource.REST.IDStyle == schema.IDInFullName {
		inputs = k.withFullName(inputs)
	}
	out := value.Object{}
	for name, v := range inputs {
		if arg := k.resource.Args.Find(name); arg != nil {
			v = k.rename(v, arg.Type, toSDK)
		}
		if k.spelling(name) == source && name != source {
			v = textAsset(v, name == contentBytes)
		}
		out = out.With(value.Keys(k.spelling(name)), v)
	}
	if object.AutoNamed && k.idPath() != nil {
		out[autoNamedKey] = value.Bool(true)
	}
	return out
}

// withFullName puts the object's parents before its id, where all are known.
func (k resourceType) withFullName(inputs value.Object) value.Object {
	id := inputs.At(k.idPath())
	at, last := resname.Vars{}, ""
	for _, part := range k.self {
		if part.Var != "" {
			at[part.Var], last = inputs[part.Var].Text(), part.Var
		}
	}
	at[last] = id.Text()
	segments, ok := k.self.Fill(at)
	if !ok || strings.Contains(id.Text(), "/") {
		return inputs
	}
	if k.isGrant() {
		if len(at) == 1 { // it has no parents
			return inputs
		}
		for variable := range at {
			delete(inputs, variable)
		}
	}
	return inputs.With(k.idPath(), value.String(strings.Join(segments, "/")))
}

// textAsset returns content as an asset. It is null for what no text can hold.
func textAsset(content value.Value, encoded bool) value.Value {
	text := content.Text()
	if encoded {
		data, err := base64.StdEncoding.DecodeString(text)
		text = string(data)
		if err != nil {
			return value.Value{}
		}
	}
	if content.Kind() != value.KindString || !utf8.ValidString(text) {
		return value.Value{}
	}
	return property.Tagged(property.Asset, value.Object{"text": value.String(text)}).SecretIf(content.IsSecret())
}

// Path returns a path into a resource's inputs as the SDKs write it.
func (d *Dialect) Path(u urn.URN, path value.Path) value.Path {
	k, err := d.typeOf(u.Type())
	if err != nil {
		return path
	}
	arg := k.resource.Args.Find(path.Top())
	if arg == nil {
		return path
	}
	return value.Keys(k.spelling(arg.Name)).Append(k.renamePath(path[1:], arg.Type, toSDK)...)
}
