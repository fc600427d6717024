package googlenative

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// readBy returns the type that the function get<target> reads: that of the same name, or
// one that can only be looked up, by a method of the function's name.
func (d *Dialect) readBy(module, target string) (resourceType, bool) {
	prefix := schema.Google + ":" + module + ":"
	if k, err := d.typeOf(prefix + target); err == nil {
		return k, true
	}
	for _, token := range catalog.LookupTokens() {
		if strings.HasPrefix(token, prefix) && strings.HasSuffix(token, target) {
			if k, err := d.typeOf(token); err == nil && strings.HasSuffix(k.resource.REST.Get, ".get"+target) {
				return k, true
			}
		}
	}
	return resourceType{}, false
}

// get answers the function that reads one object of the type.
func (k resourceType) get(ctx context.Context, host google.Host, call dialect.Invocation) (value.Object, error) {
	args := call.Args.Clone()
	if args["project"].IsNull() && k.self.Has("project") {
		args["project"] = host.Default("project")
	}
	if args.Value().HasUnknown() {
		return nil, nil
	}
	id, err := k.idIn(host, args)
	if err != nil {
		return nil, err
	}
	outputs, err := call.Lookup(ctx, k.api.Token(k.resource.Name), id)
	if err != nil {
		return nil, err
	}
	outputs = k.programOutputs(outputs)
	if k.resource.Lifecycle == schema.IAMPolicy && outputs["bindings"].IsNull() {
		outputs["bindings"] = value.List()
	}
	if call.Args.Value().HasSecret() {
		for name, output := range outputs {
			outputs[name] = output.Secret()
		}
	}
	return outputs, nil
}

// placeholders returns, for each variable of the type's name, what a function may call it.
func (k resourceType) placeholders() map[string][]string {
	names := map[string][]string{}
	for own, original := range k.variables() {
		names[own] = append(parameterNames(original), own)
	}
	return names
}

// idIn returns the id of the object that a function's arguments name. It uses them up.
func (k resourceType) idIn(host google.Host, args value.Object) (string, error) {
	qualifiers, err := host.Qualifiers(k.api.Name, k.api.Version, k.resource.Name)
	problems := []error{err}
	at, query := resname.Vars{}, url.Values{}
	placeholders := k.placeholders()
	for _, part := range k.self {
		if names := placeholders[part.Var]; names != nil {
			given := slices.IndexFunc(names, func(name string) bool { return !args[name].IsZero() })
			name := names[max(0, given)]
			at[part.Var] = lastOf(args[name].Text(), k.self, part)
			if at[part.Var] == "" {
				problems = append(problems, unsupported(name, "set it", "it is required"))
			}
			delete(args, name)
		}
	}
	for _, name := range args.Keys() {
		repeatsTheName := at[strings.TrimSuffix(name, "Id")] == args[name].Text()
		isOldLocation := name == "zone" && at["location"] != ""
		switch {
		case args[name].IsZero(), isCallOption(name), repeatsTheName, isOldLocation:
		case slices.Contains(qualifiers, name):
			query.Set(cmp.Or(k.resource.REST.Renamed[name], name), args[name].Text())
		default:
			problems = append(problems, unsupported(name, "remove it", "Purlin finds each %s by its name alone, as %s", k.resource.Name, k.self))
		}
	}
	segments, _ := k.self.Fill(at)
	if len(k.self) == 1 { // the one argument is the whole name
		segments = strings.Split(at[k.self[0].Var], "/")
	}
	return strings.TrimSuffix(resname.Join(segments)+"?"+query.Encode(), "?"), errors.Join(problems...)
}

// lastOf cuts a link or a full name, as a resource outputs it, down to the id that a part takes.
func lastOf(text string, t resname.Template, part resname.Part) string {
	i := slices.Index(t, part)
	name, ok := resname.Parse(text)
	if !ok || i <= 0 || !resname.IsRoot(name.Segments[0]) {
		return text
	}
	if collection := name.Segments[len(name.Segments)-2]; collection == t[i-1].Literal {
		return name.Last()
	}
	return text
}
