package codegen

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// input returns an expression that is an Input of type t. A secret struct or list
// is taken apart, but a secret map is not, as its keys are secret too.
func (s *snippet) input(t schema.Type, p place, v value.Value) string {
	if s.computed != nil && t.Kind != schema.Any {
		if code, ok := s.computed(t, p.path); ok {
			return code
		}
	}
	switch kind := v.Kind(); {
	case t.Kind == schema.Any:
		return "purlin.Any(" + s.freeForm(p.path, v) + ")"
	case t.Kind == schema.Struct && kind == value.KindObject:
		dir, object := splitID(t.Ref)
		return "&" + s.qualified(dir, key(kindArgs, object)) + s.structFields(t.Ref, p.path, v)
	case t.Kind == schema.List && kind == value.KindList:
		return s.list(*t.Elem, p, v)
	case v.IsSecret():
		return s.secret(s.plainTypeIn(p.dir, t, p.enumKey), p.path, v)
	case t.Kind == schema.Map && kind == value.KindObject:
		return s.entries(*t.Elem, p, v)
	case kind == value.KindBool, kind == value.KindNumber, kind == value.KindString:
		if code, ok := s.scalar(t, p, v); ok {
			return code
		}
	}
	return s.refuse(p.path, fmt.Sprintf("the object has a %s here that does not fit the type %s", v.Kind(), t.Kind))
}

// element is input for a member of a List or Map, where an Int or String cannot stand for an IntOrString.
func (s *snippet) element(t schema.Type, p place, v value.Value) string {
	if t.Kind == schema.IntOrString && !v.IsSecret() {
		return "purlin.IntOrString(" + quote(v.Text()) + ")"
	}
	if isDecimal(t) && !v.IsSecret() && v.Kind() == value.KindNumber {
		return numberLiteral(v)
	}
	return s.input(t, p, v)
}

func isDecimal(t schema.Type) bool { return t.Kind == schema.Float && t.Format == schema.Decimal }

func numberLiteral(v value.Value) string { return "purlin.Number(" + quote(v.Text()) + ")" }

// decimal returns the plainest literal that keeps every digit.
func decimal(v value.Value) string {
	if n, ok := v.Int(); ok {
		return fmt.Sprintf("purlin.Int(%d)", n)
	}
	if f, ok := v.Float(); ok && value.Float(f).Text() == v.Text() {
		return "purlin.Float(" + v.Text() + ")"
	}
	return numberLiteral(v)
}

func (s *snippet) list(elem schema.Type, p place, v value.Value) string {
	var members []string
	for i := range v.Items() {
		at, item := p.at(value.Index(i)), v.At(value.Path{value.Index(i)})
		if elem.Kind == schema.Struct && item.Kind() == value.KindObject {
			members = append(members, s.structFields(elem.Ref, at.path, item))
		} else {
			members = append(members, s.element(elem, at, item))
		}
	}
	if elem.Kind == schema.Struct {
		dir, object := splitID(elem.Ref)
		return s.qualified(dir, key(kindList, object)) + braces(members)
	}
	if texts, ok := unwrapped(members, "purlin.String("); ok {
		return "purlin.Strings(" + operandList(texts) + ")"
	}
	if numbers, ok := unwrapped(members, "purlin.Int("); ok && !slices.ContainsFunc(numbers, exceedsInt) {
		return "purlin.Ints(" + operandList(numbers) + ")"
	}
	return s.collection("List", elem, p) + braces(members)
}

func (s *snippet) entries(elem schema.Type, p place, v value.Value) string {
	var keys, members []string
	for _, name := range v.Fields().Keys() {
		if entry := v.Get(name); !entry.IsNull() {
			keys, members = append(keys, strconv.Quote(name)), append(members, s.element(elem, p.at(value.Key(name)), entry))
		}
	}
	goType := s.collection("Map", elem, p)
	if texts, ok := unwrapped(members, "purlin.String("); ok {
		goType, members = "purlin.Dict", texts
	}
	for i := range members {
		members[i] = keys[i] + ": " + members[i]
	}
	return goType + braces(members)
}

// unwrapped returns the plain values of some Inputs, if there are any and each is a literal that starts with conversion.
func unwrapped(inputs []string, conversion string) (plain []string, ok bool) {
	for _, input := range inputs {
		rest, isLiteral := strings.CutPrefix(input, conversion)
		if !isLiteral {
			return nil, false
		}
		plain = append(plain, strings.TrimSuffix(rest, ")"))
	}
	return plain, len(plain) > 0
}

// exceedsInt reports whether a number is too large for an int on some machines.
func exceedsInt(digits string) bool {
	_, err := strconv.ParseInt(digits, 10, 32)
	return err != nil
}

// operandList returns the operands of a call: on one line if they are short, or else on one each.
func operandList(all []string) string {
	const room = 60
	if line := strings.Join(all, ", "); len(all) == 1 || len(line) <= room {
		return line
	}
	return "\n" + strings.Join(all, ",\n") + ",\n"
}

func (s *snippet) collection(generic string, elem schema.Type, p place) string {
	plain := s.plainTypeIn(p.dir, elem, p.enumKey)
	if plain == "string" {
		return "purlin.String" + generic
	}
	return "purlin." + generic + "[" + plain + "]"
}

func (s *snippet) scalar(t schema.Type, p place, v value.Value) (code string, ok bool) {
	isText := v.Kind() == value.KindString
	switch {
	case t.Kind == schema.Bool:
		return fmt.Sprintf("purlin.Bool(%t)", v.Bool()), v.Kind() == value.KindBool
	case t.Kind == schema.Int, t.Kind == schema.IntOrString && !isText:
		n, ok := v.Int()
		return fmt.Sprintf("purlin.Int(%d)", n), ok
	case isDecimal(t):
		return decimal(v), v.Kind() == value.KindNumber
	case t.Kind == schema.Float:
		f, ok := v.Float()
		return "purlin.Float(" + strconv.FormatFloat(f, 'g', -1, 64) + ")", ok && !math.IsNaN(f) && !math.IsInf(f, 0)
	case t.Kind == schema.Bytes:
		data, err := value.DecodeBytes(v.Text())
		return "purlin.Bytes(" + quote(string(data)) + ")", isText && err == nil
	case t.Kind == schema.String && slices.Contains(t.Enum, v.Text()):
		return s.qualified(p.dir, key(p.enumKey, v.Text())), true
	case t.Kind == schema.String && len(t.Enum) > 0:
		return s.qualified(p.dir, p.enumKey) + "(" + quote(v.Text()) + ")", true
	}
	return "purlin.String(" + quote(v.Text()) + ")", t.Kind == schema.String || t.Kind == schema.IntOrString
}

// freeForm returns a plain Go value for purlin.Any.
func (s *snippet) freeForm(path value.Path, v value.Value) string {
	if s.computed != nil {
		if code, ok := s.computed(schema.Type{Kind: schema.Any}, path); ok {
			return code
		}
	}
	if v.IsSecret() {
		return s.secret(freeFormType(v), path, v)
	}
	var members []string
	switch v.Kind() {
	case value.KindObject:
		for _, name := range v.Fields().Keys() {
			members = append(members, strconv.Quote(name)+": "+s.freeForm(path.Append(value.Key(name)), v.Get(name)))
		}
		return freeFormType(v) + braces(members)
	case value.KindList:
		for i, item := range v.Items() {
			members = append(members, s.freeForm(path.Append(value.Index(i)), item))
		}
		return freeFormType(v) + braces(members)
	case value.KindString:
		return quote(v.Text())
	case value.KindBool:
		return v.Text()
	case value.KindNumber:
		if _, err := strconv.ParseInt(v.Text(), 10, 32); err == nil { // it fits an int on every machine
			return v.Text()
		}
		return freeFormType(v) + "(" + v.Text() + ")"
	}
	return "nil"
}

func freeFormType(v value.Value) string {
	switch v.Kind() {
	case value.KindObject:
		return "map[string]any"
	case value.KindList:
		return "[]any"
	case value.KindBool:
		return "bool"
	case value.KindNumber:
		if _, ok := v.Int(); ok {
			return "int64"
		}
		if _, err := strconv.ParseUint(v.Text(), 10, 64); err == nil {
			return "uint64"
		}
		return "float64"
	}
	return "string"
}

// quote returns a string literal that shows all that it holds: a raw one for lines of plain text.
func quote(text string) string {
	hidden := func(r rune) bool { return !strconv.IsPrint(r) && r != '\n' && r != '\t' }
	hasLines := strings.Contains(strings.TrimSpace(text), "\n")
	fitsRaw := strconv.CanBackquote(strings.ReplaceAll(text, "\n", " ")) && !strings.ContainsFunc(text, hidden)
	if hasLines && fitsRaw {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
