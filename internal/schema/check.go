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
	if r == nil || r.Name != name || a.Objects[r.Object] == nil {
		return errors.New("it lacks its name or its object")
	}
	if r.REST != nil {
		if err := a.checkCalls(r); err != nil {
			return err
		}
	}
	return a.checkFields(r.Args)
}

// checkCalls makes sure that the API has each method that a resource needs or names.
func (a *API) checkCalls(r *Resource) error {
	methods, known := r.calls()
	if !known {
		return fmt.Errorf("its lifecycle %q is unknown to this version of Purlin", r.Lifecycle)
	}
	for _, optional := range []string{r.REST.List, r.REST.Patch, r.REST.Put, r.REST.Delete} {
		if optional != "" {
			methods = append(methods, optional)
		}
	}
	for _, key := range methods {
		if a.Methods[key] == nil {
			return fmt.Errorf("it lacks the method %q", key)
		}
	}
	return nil
}

// checkMarks makes sure that Set and Block are on types that can have them.
func (t Type) checkMarks() error {
	switch {
	case t.Set && t.Kind != List:
		return errors.New("is called a set, and is no list")
	case t.Block && t.Innermost().Kind != Struct:
		return errors.New("is called a block, and holds no object")
	case t.Elem != nil:
		return t.Elem.checkMarks()
	}
	return nil
}

func (a *API) checkFields(fields Fields) error {
	for _, f := range fields {
		if err := f.Type.checkMarks(); err != nil {
			return fmt.Errorf("its field %q %w", f.Name, err)
		}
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
