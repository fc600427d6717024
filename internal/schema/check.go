package schema

import (
	"errors"
	"fmt"
)

// Check makes sure that every reference in the API leads somewhere, which its
// consumers take for granted. It is for an API from a file that people can edit.
func (a *API) Check() error {
	for name, object := range a.Objects {
		if object == nil {
			return fmt.Errorf("the object %q is null", name)
		}
		if err := a.checkFields(object.Fields); err != nil {
			return fmt.Errorf("the object %q: %w", name, err)
		}
	}
	for name, m := range a.Methods {
		if m == nil || !a.hasObjectOrNone(m.Request) || !a.hasObjectOrNone(m.Response) {
			return fmt.Errorf("the method %q lacks its request or response", name)
		}
		if err := errors.Join(a.checkFields(m.PathParams), a.checkFields(m.Query)); err != nil {
			return fmt.Errorf("the method %q: %w", name, err)
		}
	}
	for name, r := range a.Resources {
		if err := a.checkResource(name, r); err != nil {
			return fmt.Errorf("the type %q: %w", name, err)
		}
	}
	return nil
}

func (a *API) hasObjectOrNone(key string) bool { return key == "" || a.Objects[key] != nil }

func (a *API) checkResource(name string, r *Resource) error {
	switch {
	case r == nil || r.Name != name || a.Objects[r.Object] == nil:
		return errors.New("it lacks its name or its object")
	case a.Package == Kubernetes && r.Kube != nil:
	case a.Package == Google && r.REST != nil:
		needed, known := r.calls()
		if !known {
			return fmt.Errorf("its lifecycle %q is unknown to this version of Purlin", r.Lifecycle)
		}
		for i, key := range append(needed, r.REST.List, r.REST.Patch, r.REST.Put, r.REST.Delete) {
			if optional := i >= len(needed); a.Methods[key] == nil && (key != "" || !optional) {
				return fmt.Errorf("it lacks the method %q", key)
			}
		}
	default:
		return fmt.Errorf("it is not described as a type of the package %q", a.Package)
	}
	return a.checkFields(r.Args)
}

func (a *API) checkFields(fields Fields) error {
	for _, f := range fields {
		switch t := f.Type.Innermost(); t.Kind {
		case Bool, Int, Float, String, Bytes, IntOrString, Any:
		case Struct:
			if a.Objects[t.Ref] == nil {
				return fmt.Errorf("its field %q refers to the missing object %q", f.Name, t.Ref)
			}
		default:
			return fmt.Errorf("its field %q has no complete type", f.Name)
		}
	}
	return nil
}
