package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// privatePlace is the key in Private of the relative name that an object's inputs point to.
const privatePlace = "place"

func variables(t resname.Template) (names []string) {
	for _, part := range t {
		if part.Var != "" {
			names = append(names, part.Var)
		}
	}
	return names
}

// match reads a link or a relative name that fits the template.
func (k *apiType) match(t resname.Template, text string) (resname.Vars, bool) {
	name, ok := resname.Parse(text)
	if !ok || !name.MayBeOf(k.service, k.api.Name) {
		return nil, false
	}
	return t.Match(name.Segments)
}

// locate works out the name that inputs point to. The argument idArg holds the last
// id of the template, or the whole name. The inputs come back with the defaults
// that were used, and the name has no segments while part of it is unknown. Without
// a chooser, the configured defaults are used.
func (k *apiType) locate(t resname.Template, idArg string, inputs value.Object, defaults *model.DefaultChooser) (resname.Name,
	value.Object, error) {
	if defaults == nil {
		defaults = k.host.DefaultsFor(k.service, model.Child{}, nil)
	}
	inputs, names := inputs.Clone(), variables(t)
	whole, isWhole := k.match(t, inputs[idArg].Text())
	at := resname.Vars{}
	var problems []error
	for i, variable := range names {
		arg := variable
		if i == len(names)-1 {
			arg = idArg
		}
		if inputs[arg].IsNull() && !isWhole && !inputs[idArg].IsUnknown() {
			inputs = inputs.With(value.Keys(arg), defaults.Choose(arg))
		}
		v := inputs[arg]
		at[variable] = t.ShortID(variable, v.Text())
		switch {
		case v.HasSecret():
			problems = append(problems, secretInID(arg))
		case isWhole && arg != idArg && contradicts(at[variable], whole[variable]):
			problems = append(problems,
				fieldError(idArg, "give the id alone, or leave "+arg+" unset", "%s is not in the %s %s", inputs[idArg], arg, v))
		case isWhole && (arg == idArg || at[variable] == ""):
			at[variable] = whole[variable]
		case v.IsUnknown() || inputs[idArg].IsUnknown():
		case v.IsNull():
			problems = append(problems, fieldError(arg, fmt.Sprintf("set it, or give %s as %s", idArg, t), "no %s is set", arg))
		}
		if isBadID(at[variable], v) {
			problems = append(problems, fieldError(arg, "give an id, or the name as "+t.String(), "%s cannot be part of a resource's name", v))
		}
	}
	segments, _ := t.Fill(at)
	return resname.Name{Service: k.service, Segments: segments}, inputs, errors.Join(problems...)
}

// contradicts reports whether an argument surely differs from a part of a name. To compare
// a project's id with a number takes a call, which Inherit makes.
func contradicts(own, named string) bool {
	return own != "" && named != "-" && !strings.EqualFold(own, named) && resname.IsNumber(own) == resname.IsNumber(named)
}

func fieldError(field, next, format string, args ...any) error {
	return &diag.Error{Field: field, Cause: fmt.Errorf(format, args...), Next: next}
}

func secretInID(field string) error {
	return fieldError(field, "give a value that is not secret",
		"it is secret, but says which resource is meant, which is stored and shown in clear")
}

// place is the start of every Check: it coerces the inputs and finds the name that they point to.
func (k *apiType) place(ctx context.Context, t resname.Template, req provider.CheckRequest) (resname.Name, provider.Checked, error) {
	inputs, err := model.Coerce(k.api, k.resource, req.Inputs)
	if err != nil {
		return resname.Name{}, provider.Checked{}, err
	}
	names, id := variables(t), inputs[k.rest.IDArg]
	child := model.Child{Label: req.URN.Label(), Template: t, Args: map[string]string{names[len(names)-1]: k.rest.IDArg}, Inputs: inputs}
	if req.Old != nil {
		child.Old = req.Old.Inputs
	}
	inherited, err := k.host.Inherit(ctx, child)
	if err != nil {
		return resname.Name{}, provider.Checked{Object: provider.Object{Inputs: inputs}}, err
	}
	if !id.IsUnknown() && !k.fits(t, id.Text()) { // a whole name needs no other argument
		child.Inputs = over(inputs, inherited.Inputs)
	}
	defaults := k.host.DefaultsFor(k.service, child, req.Old)
	name, filled, err := k.locate(t, k.rest.IDArg, child.Inputs, defaults)
	checked := provider.Checked{Object: provider.Object{Inputs: filled, Private: placed(name)}, Warnings: inherited.Warnings}
	checked.Defaults = defaults.Recorded
	return name, checked, err
}

func placed(name resname.Name) value.Object {
	if name.Segments == nil {
		return nil
	}
	return value.Object{privatePlace: value.String(resname.Join(name.Segments))}
}

// placeOf returns the name that an object's inputs point to, and false while that is unknown.
func (k *apiType) placeOf(object *provider.Object) (resname.Name, bool) {
	name := resname.Name{Service: k.service}
	for segment := range strings.SplitSeq(object.Private[privatePlace].Text(), "/") {
		plain, err := url.PathUnescape(segment)
		if err != nil || plain == "" {
			return resname.Name{}, false
		}
		name.Segments = append(name.Segments, plain)
	}
	return name, true
}

// storedPlace is placeOf for an object that must have a name that fits the template.
func (k *apiType) storedPlace(t resname.Template, object *provider.Object) (resname.Name, error) {
	name, ok := k.placeOf(object)
	if _, fits := t.Match(name.Segments); !ok || !fits {
		return name, &diag.Error{
			Cause: fmt.Errorf("its record holds no name of the form %s", t),
			Next:  "remove the resource from state and import it again",
		}
	}
	return name, nil
}

// placeChanges returns the changes that make inputs point elsewhere, or may.
func (k *apiType) placeChanges(t resname.Template, req provider.PlanRequest) []provider.Change {
	if next := req.New.Private[privatePlace]; !next.IsNull() && value.Equal(next, req.Old.Private[privatePlace]) {
		return nil
	}
	names := variables(t)
	names[len(names)-1] = k.rest.IDArg
	if req.New.Inputs[k.rest.IDArg].IsUnknown() {
		names = names[len(names)-1:]
	}
	return changes(req, true, names...)
}

// named reads the id that a user gave: a link, a relative name, or what is left of
// one without the project and place that the settings give.
func (k *apiType) named(t resname.Template, id string) (resname.Name, error) {
	names := variables(t)
	last, open := names[len(names)-1], t[0].Multi // an open template takes any name
	if inProject := "projects/" + k.host.Default("project").Text() + "/" + id; !open && !k.fits(t, id) && k.fits(t, inProject) {
		id = inProject
	}
	name, _, err := k.locate(t, last, value.Object{last: value.String(id)}, nil)
	if err != nil || name.Segments == nil || !open && strings.Contains(id, "/") && !k.fits(t, id) {
		return name, &diag.Error{
			Cause: fmt.Errorf("the id %q does not say which %s is meant", id, k.resource.Name),
			Next:  fmt.Sprintf("write it as %s, or give the resource's URL", t),
		}
	}
	return name, nil
}

func (k *apiType) fits(t resname.Template, text string) bool {
	_, ok := k.match(t, text)
	return ok
}

// boundTo returns the need of something that does not outlive what name stands for.
// Some services answer with a project's number where the program wrote its id.
func (k *apiType) boundTo(ctx context.Context, name resname.Name) []provider.Need {
	needs := []provider.Need{{Identity: name.Identity(), Bound: true}}
	project := k.host.Default("project").Text()
	isOtherSpelling := resname.IsNumber(name.Project()) && project != name.Project()
	if isOtherSpelling && !k.host.Offline() && k.host.SameProject(ctx, project, name.Project()) {
		name.Segments = slices.Concat([]string{"projects", project}, name.Segments[2:])
		needs = append(needs, provider.Need{Identity: name.Identity(), Bound: true})
	}
	return needs
}

// isBadID reports whether an id, taken from the argument given, cannot be part of a name. A secret is refused as such.
func isBadID(id string, given value.Value) bool {
	isSet := id != "" || given.Kind() == value.KindString
	return isSet && !resname.IsID(id) && !given.HasSecret()
}
