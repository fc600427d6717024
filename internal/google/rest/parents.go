package rest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/value"
)

// Inherit reads the arguments of a child that hold full names. It fails if one
// contradicts another argument.
func (h Host) Inherit(ctx context.Context, child model.Child) (model.Inherited, error) {
	r := parentReader{Child: child, cloud: h.cloud, found: model.Inherited{Inputs: value.Object{}}}
	var problems []error
	lastUnknown := 0
	for i, part := range slices.Backward(child.Template) {
		given := child.Inputs[child.Arg(part.Var)]
		switch {
		case part.Var == "" || part.Var == model.OwnID || given.IsSecret():
		case child.Template[:i+1].IsPlace(): // every project has the same zones, so a zone's link says nothing of it
		case given.IsUnknown():
			lastUnknown = max(lastUnknown, i)
		default:
			problems = append(problems, r.read(ctx, i))
		}
	}
	for _, part := range child.Template[:lastUnknown] {
		if part.Var != "" && part.Var != model.OwnID && r.valueOf(part.Var).IsNull() {
			r.found.Inputs[part.Var] = value.Unknown()
		}
	}
	return r.found, errors.Join(problems...)
}

type parentReader struct {
	model.Child
	cloud *Plain
	found model.Inherited
}

func (r *parentReader) valueOf(variable string) value.Value {
	if given := r.Inputs[variable]; !given.IsNull() {
		return given
	}
	return r.found.Inputs[variable]
}

// read takes what it can from the argument for one part of the template.
func (r *parentReader) read(ctx context.Context, index int) error {
	parent := r.Template[:index+1]
	arg := r.Arg(parent[index].Var)
	given := r.Inputs[arg]
	above, fits := parent.Above(given.Text())
	if !fits {
		return &diag.Error{
			Field: arg, Cause: fmt.Errorf("%s is not of the form %s", given, parent),
			Next: "give a name of that form, or use the type that belongs under this parent",
		}
	}
	for _, part := range parent {
		named, own := above[part.Var], r.valueOf(part.Var)
		switch {
		case named == "" || own.IsUnknown() || own.IsSecret():
		case own.IsNull():
			r.take(ctx, arg, part.Var, named)
		default:
			same, err := r.same(ctx, part.Var, r.Template.ShortID(part.Var, own.Text()), named)
			if err != nil {
				r.warn("%s: Purlin could not check that the project %s has the number in %s, and takes it to", r.Label, own, arg)
			} else if !same {
				return &diag.Error{
					Field: arg, Cause: fmt.Errorf("%s is not in the %s %s", given, part.Var, own),
					Next: fmt.Sprintf("leave %s unset, or give the id alone", part.Var),
				}
			}
		}
	}
	return nil
}

// take fills an unset argument, in the spelling that keeps the object's identity.
func (r *parentReader) take(ctx context.Context, source, variable, named string) {
	if old := r.Old[variable]; old.Text() != "" {
		// Without proof that it is elsewhere, the object stays.
		if same, err := r.same(ctx, variable, r.Template.ShortID(variable, old.Text()), named); same || err != nil {
			r.found.Inputs[variable] = old
			return
		}
		r.warn("%s is in the %s %s, but its %s names a parent in %q, so it moves there; to keep it where it is, give that id alone",
			r.Label, variable, old, source, named)
	}
	if usual := r.cloud.settings["project"].Text(); variable == "project" && resname.IsNumber(named) && usual != "" {
		if same, _ := r.same(ctx, variable, usual, named); same { // the number serves as well
			named = usual
		}
	}
	r.found.Inputs[variable] = value.String(named)
}

// same reports whether two values of a variable mean the same. It fails if one is a
// project's id and the other a number, and Google does not say.
func (r *parentReader) same(ctx context.Context, variable, own, named string) (bool, error) {
	switch {
	case variable == "location":
		return strings.EqualFold(own, named), nil
	case variable != "project" || resname.IsNumber(own) == resname.IsNumber(named):
		return own == named, nil
	case named == r.OldNumber && own == r.Old["project"].Text():
		return true, nil
	case r.cloud.offline:
		return false, errors.New("the credentials are not known yet")
	}
	first, firstErr := r.cloud.projectNumber(ctx, own)
	second, secondErr := r.cloud.projectNumber(ctx, named)
	return first == second, errors.Join(firstErr, secondErr)
}

func (r *parentReader) warn(format string, args ...any) {
	r.found.Warnings = append(r.found.Warnings, fmt.Sprintf(format, args...))
}
