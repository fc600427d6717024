package kubernetes

import (
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/object"
	"github.com/purlin-iac/purlin/internal/kubernetes/resource"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
	"github.com/purlin-iac/purlin/internal/value"
)

// setName checks the given name, or makes one.
func setName(r *resource.Resource, request provider.CheckRequest) error {
	path := meta.Path("name")
	r.AutoNamed = r.Inputs.At(path).IsNull()
	switch {
	case !r.AutoNamed:
	case r.Patch:
		return &diag.Error{Field: path.String(), Cause: errors.New("a patch needs the name of the object to change"), Next: "set it"}
	case r.Quirks.FixedName():
		return &diag.Error{Field: path.String(), Cause: fmt.Errorf("a %s cannot have an automatic name", r.Addr.Kind), Next: "set it"}
	case request.Naming.Disabled && !keepsName(request) && r.Inputs.Get("metadata", "generateName").IsNull():
		return &diag.Error{Field: path.String(), Cause: errors.New(autoname.Forbidden), Next: "set it"}
	default:
		r.Inputs = r.Inputs.With(path, automaticName(r.Inputs.Get("metadata", "generateName"), request))
	}
	return checkName(path, r.Inputs.At(path), r.Quirks.NameFaults)
}

func keepsName(request provider.CheckRequest) bool {
	return request.Old != nil && request.Old.AutoNamed
}

func automaticName(prefix value.Value, request provider.CheckRequest) value.Value {
	switch {
	case keepsName(request):
		return request.Old.Inputs.Get("metadata", "name")
	case prefix.IsUnknown():
		return prefix
	case prefix.Text() != "": // we finish it, since a name that the server picked could not be found after a crash
		return value.String(prefix.Text() + request.Suffix).SecretIf(prefix.IsSecret())
	case request.Naming.Pattern != "":
		return value.String(request.Naming.Name(request.URN.Name(), request.Suffix))
	}
	return value.String(object.AutoName(request.URN.Name(), request.Suffix))
}

// checkName applies the rules for every name, and then rule, if there is one.
func checkName(path value.Path, name value.Value, rule func(string) []string) error {
	text := name.Text()
	var faults []string
	switch {
	case name.IsSecret():
		return &diag.Error{
			Field: path.String(),
			Cause: errors.New("it cannot be secret, since it identifies the object"),
			Next:  "use a value that is not secret",
		}
	case name.Kind() != value.KindString:
	case text == "" || text == "." || text == ".." || strings.ContainsAny(text, "/%"):
		faults = []string{`it may not be empty, "." or "..", or contain "/" or "%"`}
	case rule != nil:
		faults = rule(text)
	}
	if len(faults) == 0 {
		return nil
	}
	cause := fmt.Errorf("%q is not a valid name: %s", text, strings.Join(faults, "; "))
	return &diag.Error{Field: path.String(), Cause: cause, Next: "choose another"}
}
