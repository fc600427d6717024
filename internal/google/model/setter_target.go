package model

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// errNothingToSet says that a setter's call is not needed, since the fresh read shows its effect.
var errNothingToSet = errors.New("the object has the value already")

// NeedsNoCall reports whether building a setter's call showed that there is nothing left to do.
func NeedsNoCall(err error) bool { return errors.Is(err, errNothingToSet) }

// LocksElsewhere reports whether a setter takes its fingerprint from an object in another collection.
func LocksElsewhere(setter *quirks.Setter) bool {
	elsewhere := setter.On != nil || setter.With != nil
	return strings.Contains(setter.Method, ".") && !elsewhere
}

// setOn builds a setter's call to the object that a field of the read links to, such as a machine's boot disk.
func setOn(d Draft, setter *quirks.Setter) (transport.Request, error) {
	link := d.Read.At(setter.On).Text()
	d.compare.At = maps.Clone(d.compare.At)
	d.compare.At[OwnID] = path.Base(link)
	req, err := d.Custom(setter.Method, setter.Sets)
	if err != nil {
		return req, err
	}
	// The call's path has this object's project and zone. Elsewhere the same id would name a stranger.
	_, target, _ := strings.Cut(req.URL, "/projects/")
	_, linked, _ := strings.Cut(link, "/projects/")
	targetProject, targetRest, _ := strings.Cut(target, "/")
	linkedProject, linkedRest, _ := strings.Cut(linked, "/")
	if linkedRest == "" || !strings.HasPrefix(targetRest, linkedRest) || !d.compare.SameProject(targetProject, linkedProject) {
		return req, &diag.Error{
			Field: setter.Sets[0].Path.String(),
			Cause: fmt.Errorf("%s cannot reach %q, which %s names", setter.Method, link, setter.On),
			Next:  "set the field back, and import that resource to change it",
		}
	}
	return req, nil
}

// withFixed adds to a setter's call the values that its rule gives. Each place is filled by the first entry that fits.
func withFixed(d Draft, setter *quirks.Setter, req transport.Request) (transport.Request, error) {
	m, filled := d.kind.Routes.Sibling(setter.Method), []string{}
	for _, fixed := range setter.With {
		if slices.Contains(filled, fixed.As) || !fits(d.kind.Shape, fixed, d.Read) {
			continue
		}
		filled = append(filled, fixed.As)
		if m.Query.Find(fixed.As) != nil {
			req.Query.Set(fixed.As, fixed.Value)
		}
		if place, _, ok := d.kind.Shape.placeIn(m.Request, fixed.As); ok {
			req.Body = req.Body.With(place, value.String(fixed.Value))
		}
	}
	if setter.With != nil && len(filled) == 0 {
		return req, &diag.Error{
			Field: setter.Sets[0].Path.String(),
			Cause: fmt.Errorf("no entry under with says how to call %s for this resource", setter.Method),
			Next:  fmt.Sprintf("add one under types.%s in the project's quirk file %s.yaml", d.kind.Name, d.kind.API.Name),
		}
	}
	return req, nil
}

func fits(shape *Shape, fixed quirks.Fixed, live value.Object) bool {
	for field, pattern := range fixed.When {
		if !shape.matches(pattern, live[field].Text()) {
			return false
		}
	}
	return true
}

// increase returns how much a number must grow from what the fresh read shows. A repeat therefore adds nothing twice.
func increase(d Draft, field value.Path, want value.Value) (value.Value, error) {
	now, _ := growth{d.kind}.current(field, d.Read).Int()
	target, _ := want.Int()
	if target <= now {
		return value.Value{}, errNothingToSet
	}
	return value.Int(target - now), nil
}

// innerSetter returns the setter of a field inside a list's element, which goes before the list's own methods.
func innerSetter(rules *quirks.Rules, at value.Path) *quirks.Setter {
	for i, setter := range rules.Setters {
		if inList(setter.Sets[0].Path) && setPaths(setter).Cover(at) {
			return &rules.Setters[i]
		}
	}
	return nil
}

// unrecorded returns the method of another collection that would make a change, if the project's copy of the API lacks it.
func unrecorded(api *schema.API, rules *quirks.Rules, at value.Path) string {
	var methods []string
	for _, setter := range rules.Setters {
		if setPaths(setter).Cover(at) {
			methods = append(methods, setter.Method)
		}
	}
	for _, rule := range rules.Maps {
		if rule.Path.Covers(at) {
			methods = append(methods, rule.Methods()...)
		}
	}
	for _, method := range methods {
		if strings.Contains(method, ".") && api.Methods[method] == nil {
			return method
		}
	}
	return ""
}
