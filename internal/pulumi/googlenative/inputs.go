package googlenative

import (
	"errors"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// The arguments of an object with content. The SDKs' source reaches the dialect as
// the base64 of its bytes, unless it is one file.
const (
	source       = "source"
	contentText  = "content"
	contentBytes = "contentBytes"
	contentFile  = "contentFile"
)

// FileInputs implements dialect.Streamer.
func (d *Dialect) FileInputs(token string) map[string]string {
	if k, err := d.typeOf(token); err == nil && k.resource.Lifecycle == schema.Media {
		return map[string]string{source: contentFile}
	}
	return nil
}

// withFile makes an option that names an object's source hold for a source that is a file.
func (k resourceType) withFile(paths []string) []string {
	if k.resource.Lifecycle == schema.Media && slices.Contains(paths, contentBytes) {
		return append(paths, contentFile)
	}
	return paths
}

// ownID is the variable of a path that the object's own id fills.
const ownID = "$id"

// isCallOption reports whether an input of the SDKs only shapes a call in a way that
// Purlin sees to itself, so that it can be left out.
func isCallOption(name string) bool {
	return slices.Contains([]string{"etag", "updateMask", "createMask", "projection", "view", "optionsRequestedPolicyVersion"}, name)
}

// isPolicyMetadata reports whether an input is a field of an IAM policy that grants nothing.
func isPolicyMetadata(name string) bool {
	return name == "version" || name == "kind" || name == "resourceId"
}

// isUnsupportedOption reports whether an input of the SDKs changes a call in a way that
// Purlin does not offer.
func isUnsupportedOption(name string) bool {
	isPrecondition := strings.HasPrefix(name, "if") && strings.HasSuffix(name, "Match")
	return isPrecondition || name == "validateOnly" || name == "dryRun"
}

// argument returns the argument that a top-level input of the SDKs stands for, or nil.
func (k resourceType) argument(name string) *schema.Field {
	args := k.resource.Args
	if f := fieldNamed(args, name); f != nil {
		return f
	}
	if k.resource.Lifecycle == schema.Media && name == source {
		return args.Find(contentBytes)
	}
	if k.outputs.Find(name) != nil || k.ignores(name) {
		return nil
	}
	for i, f := range args {
		if f.Flags.Has(schema.Parameter) && slices.Contains(k.otherNames(f.Name), name) {
			return &args[i]
		}
	}
	return nil
}

// otherNames returns what else the SDKs may call an argument that says where an object is.
func (k resourceType) otherNames(arg string) []string {
	if !k.self.Has(arg) && arg != "project" {
		return nil
	}
	stem := strings.TrimSuffix(arg, "Id")
	if arg == "location" {
		return []string{"locationId", "zone"} // some APIs keep zone as its deprecated twin
	}
	return append(parameterNames(stem+"Id"), stem+"Id")
}

func (k resourceType) ignores(name string) bool {
	if k.resource.Lifecycle == schema.IAMPolicy && isPolicyMetadata(name) {
		return true
	}
	return strings.HasPrefix(name, "__") || isCallOption(name)
}

// inputs returns a program's inputs in Purlin's form. Even with an error it returns the rest.
func (k resourceType) inputs(given value.Object) (value.Object, error) {
	inputs := value.Object{}
	var problems []error
	for _, name := range given.Keys() {
		v, arg := given[name], k.argument(name)
		switch {
		case v.IsNull():
		case arg != nil && !inputs[arg.Name].IsNull():
			if first := inputs[arg.Name]; !value.Equal(first, v) && !first.IsUnknown() && !v.IsUnknown() {
				problems = append(problems, unsupported(name, "set one of the two", "it says %s, and its other name %s says %s", v, arg.Name, first))
			}
		case arg != nil:
			inputs[arg.Name] = k.retype(k.rename(v, arg.Type, toWire), arg.Type, k.fromText)
		case k.ignores(name) || fieldNamed(k.outputs, name) != nil || name == "parent":
		case isUnsupportedOption(name) && (v.Kind() != value.KindBool || v.Bool()):
			problems = append(problems, unsupported(name, "remove it", "Purlin does not pass this condition on to Google"))
		case !v.IsZero():
			inputs[name] = v
		}
	}
	inputs, err := k.withParent(inputs, given["parent"])
	return k.withIDFromName(inputs), errors.Join(append(problems, err)...)
}

// withParent takes a parent's name apart, where the SDKs have it beside its parts.
func (k resourceType) withParent(inputs value.Object, parent value.Value) (value.Object, error) {
	if parent.IsZero() || k.argument("parent") != nil || k.outputs.Find("parent") != nil {
		return inputs, nil
	}
	above := k.self[:max(0, len(k.self)-2)]
	at, ok := above.Match(strings.Split(parent.Text(), "/"))
	if !ok && !parent.IsUnknown() {
		return inputs, unsupported("parent", "correct it, or remove it", "%s is not of the form %s", parent, above)
	}
	for _, part := range above {
		switch {
		case part.Var == "" || !inputs[part.Var].IsNull():
		case parent.IsUnknown():
			inputs[part.Var] = parent
		default:
			inputs[part.Var] = value.String(at[part.Var]).SecretIf(parent.IsSecret())
		}
	}
	return inputs, nil
}

// withIDFromName fills in the id of an object that is given its full name alone.
func (k resourceType) withIDFromName(inputs value.Object) value.Object {
	path := k.idPath()
	name, ok := resname.Parse(inputs["name"].Text())
	if !ok || path == nil || !inputs.At(path).IsNull() {
		return inputs
	}
	if at, ok := k.self.Match(name.Segments); ok && at[ownID] != "" {
		return inputs.With(path, value.String(at[ownID]).SecretIf(inputs["name"].IsSecret()))
	}
	return inputs
}

// idPath returns where the inputs hold the object's own id, or nil if the server picks it.
func (k resourceType) idPath() value.Path {
	if rest := k.resource.REST; rest.IDArg != "" && rest.IDStyle != schema.IDFromServer {
		return value.Keys(strings.Split(rest.IDArg, ".")...)
	}
	return nil
}

// outputNames translates the names of top-level outputs.
func (k resourceType) outputNames(names []string) (own []string) {
	for _, name := range names {
		_, wire := toWire(k.topFields(), name)
		own = append(own, wire)
	}
	return own
}

// optionPaths translates the paths of an option. One that cannot be read is left
// for the engine to report.
func (k resourceType) optionPaths(texts []string) (paths []string) {
	for _, text := range texts {
		path, err := value.ParsePath(text)
		if arg := k.argument(path.Top()); err == nil && arg != nil {
			text = value.Keys(arg.Name).Append(k.renamePath(path[1:], arg.Type, toWire)...).String()
		}
		paths = append(paths, text)
	}
	return paths
}
