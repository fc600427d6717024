package publicapi

import (
	"fmt"
	"go/types"
	"strings"
)

// describe returns a line for each thing in a package that a user's code can depend on.
func describe(pkg *types.Package) (lines []string) {
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			for _, fact := range facts(object) {
				lines = append(lines, pkg.Name()+"."+name+fact)
			}
		}
	}
	return lines
}

func facts(object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", spell(object.Type()), object.Val().ExactString())}
	case *types.Var:
		return []string{" var " + spell(object.Type())}
	case *types.Func:
		return []string{" func" + signature(object.Signature())}
	}
	named, ok := object.Type().(*types.Named)
	if !ok {
		return []string{" = " + spell(types.Unalias(object.Type()))}
	}
	return append(shape(named), methods(named)...)
}

// shape describes a type and its fields. What is unexported or internal stays free to change.
func shape(t *types.Named) []string {
	head := " type" + typeParameters(t.TypeParams()) + " "
	switch inner := t.Underlying().(type) {
	case *types.Struct:
		lines := []string{head + "struct"}
		for i := range inner.NumFields() {
			if field := inner.Field(i); field.Exported() {
				kind := map[bool]string{false: "field", true: "embedded"}[field.Embedded()]
				lines = append(lines, strings.TrimSpace(fmt.Sprintf(".%s %s %s %s", field.Name(), kind, spell(field.Type()), inner.Tag(i))))
			}
		}
		return lines
	case *types.Interface:
		for method := range inner.Methods() {
			if !method.Exported() {
				return []string{head + "sealed interface"}
			}
		}
		// One more method would break the types that users and generated code have.
		return []string{fmt.Sprintf("%sinterface of %d", head, inner.NumMethods())}
	case *types.Signature:
		if strings.Contains(spell(inner), "/internal/") {
			return []string{head + "opaque func"}
		}
	}
	return []string{head + spell(t.Underlying())}
}

func methods(t *types.Named) (lines []string) {
	byValue := types.NewMethodSet(t)
	all := byValue
	if !types.IsInterface(t) {
		all = types.NewMethodSet(types.NewPointer(t))
	}
	for selection := range all.Methods() {
		method, kind := selection.Obj().(*types.Func), "method"
		if byValue.Lookup(method.Pkg(), method.Name()) == nil {
			kind = "pointer method"
		}
		switch {
		case method.Exported():
			lines = append(lines, "."+method.Name()+" "+kind+signature(method.Signature()))
		case !types.IsInterface(t):
			lines = append(lines, satisfiedThrough(method)...)
		}
	}
	return lines
}

// satisfiedThrough names the exported interfaces that an unexported method belongs to.
func satisfiedThrough(method *types.Func) (lines []string) {
	scope := method.Pkg().Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if _, isType := object.(*types.TypeName); isType && object.Exported() && types.IsInterface(object.Type()) &&
			types.NewMethodSet(object.Type()).Lookup(method.Pkg(), method.Name()) != nil {
			lines = append(lines, " is a "+spell(object.Type()))
		}
	}
	return lines
}

// signature leaves out the names of parameters, on which no caller depends.
func signature(s *types.Signature) string {
	list := func(tuple *types.Tuple, variadic bool) string {
		var parts []string
		for v := range tuple.Variables() {
			parts = append(parts, spell(v.Type()))
		}
		if variadic {
			parts[len(parts)-1] = "..." + strings.TrimPrefix(parts[len(parts)-1], "[]")
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return typeParameters(s.TypeParams()) + list(s.Params(), s.Variadic()) + strings.TrimSuffix(" "+list(s.Results(), false), " ()")
}

func typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var parts []string
	for p := range list.TypeParams() {
		parts = append(parts, spell(p)+" "+spell(p.Constraint()))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// spell gives an internal package its whole path, so that it stands out.
func spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if strings.Contains(pkg.Path(), "/internal/") {
			return pkg.Path()
		}
		return pkg.Name()
	})
}
