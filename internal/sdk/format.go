package sdk

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// Package fmt prints a pointer as its address, which differs from run to run. So an
// operand that may hold one is wrapped, and formatted here as what it points to.

// operand is a fmt.Formatter for a value that is more than a string, number or boolean.
type operand struct {
	value any
	// texts holds the result for each directive so far, such as "%-5v". It outlasts
	// later changes to what the value refers to.
	texts map[string]string
	flaw  *flaw
}

// asOperand wraps v, or copies the wrapper, since an Output may serve many runs at once.
func asOperand(v any) any {
	if wrapped, ok := v.(*operand); ok {
		return &operand{wrapped.value, maps.Clone(wrapped.texts), wrapped.flaw}
	}
	if isScalar(reflect.ValueOf(v)) {
		return v
	}
	return &operand{value: v, texts: map[string]string{}}
}

func isScalar(v reflect.Value) bool {
	return v.Kind() <= reflect.Complex128 || v.Kind() == reflect.String
}

func (o *operand) Format(f fmt.State, verb rune) {
	directive := fmt.FormatString(f, verb)
	if _, done := o.texts[directive]; !done {
		p := &printer{directive: directive, verb: verb, named: verb == 'v' && f.Flag('+'), typed: verb == 'v' && f.Flag('#')}
		p.print(reflect.ValueOf(o.value), 0)
		o.texts[directive], o.flaw = p.String(), cmp.Or(o.flaw, p.flaw)
	}
	_, _ = f.Write([]byte(o.texts[directive]))
}

// formatOperands is fmt.Sprintf for the results of asOperand.
func formatOperands(format string, operands []any) (string, error) {
	if verb := addressVerb(format); verb != 0 {
		return "", &flaw{cause: fmt.Sprintf("Sprintf does not take %%%c, which would give an address", verb), next: "use %v"}
	}
	text := fmt.Sprintf(format, operands...)
	unwrapped := false
	for i, v := range operands {
		wrapped, ok := v.(*operand)
		switch {
		case !ok:
		case wrapped.flaw != nil:
			return "", &flaw{cause: fmt.Sprintf("operand %d of Sprintf %s", i+1, wrapped.flaw.cause), next: wrapped.flaw.next}
		case len(wrapped.texts) == 0: // only its type is asked for, with %T
			operands[i] = wrapped.value
			unwrapped = true
		}
	}
	if unwrapped {
		text = fmt.Sprintf(format, operands...)
	}
	return text, nil
}

// addressVerb returns the first verb for which fmt would bypass a Formatter, or 0.
func addressVerb(format string) byte {
	for {
		_, rest, _ := strings.Cut(format, "%")
		rest = strings.TrimLeft(rest, "+-# 0123456789.*[]")
		if rest == "" {
			return 0
		}
		if rest[0] == 'p' || rest[0] == 'w' {
			return rest[0]
		}
		format = rest[1:]
	}
}

// printer lays a value out as fmt does, but follows its pointers.
type printer struct {
	strings.Builder
	directive    string
	verb         rune
	named, typed bool // %+v and %#v
	flaw         *flaw
}

func (p *printer) print(v reflect.Value, depth int) {
	switch kind := v.Kind(); {
	case p.flaw != nil:
	case depth > value.MaxDepth || p.Len() > value.MaxBytes:
		p.flaw = &flaw{cause: "contains itself, or is too large", next: "pass the fields that you want"}
	case kind == reflect.Interface:
		p.print(v.Elem(), depth)
	case !v.IsValid():
		p.WriteString("<nil>")
	case isOutput(v.Type()):
		p.flaw = &flaw{cause: "holds an Output where it cannot be reached", next: "pass the Output as an operand of its own"}
	case isScalar(v), p.formatsItself(v), isByteSequence(v.Type()):
		fmt.Fprintf(p, p.directive, v)
	case kind == reflect.Pointer:
		p.print(v.Elem(), depth+1)
	case kind == reflect.Struct:
		p.printFields(v, depth+1)
	case kind == reflect.Slice, kind == reflect.Array:
		p.printMembers(v, "[", "]", v.Len(), func(i int) { p.print(v.Index(i), depth+1) })
	case kind == reflect.Map:
		p.printEntries(v, depth+1)
	case v.IsNil():
		p.WriteString("<nil>")
	default:
		p.flaw = &flaw{cause: fmt.Sprintf("is or holds a %s, which has only an address", v.Type()), next: "pass the value that it gives"}
	}
}

func isByteSequence(t reflect.Type) bool {
	isSequence := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	return isSequence && t.Elem().Kind() == reflect.Uint8
}

// formatsItself reports whether fmt would call a method of v for this verb.
func (p *printer) formatsItself(v reflect.Value) bool {
	if !v.CanInterface() {
		return false
	}
	self := v.Interface()
	if _, ok := self.(fmt.Formatter); ok {
		return true
	}
	if p.typed {
		_, ok := self.(fmt.GoStringer)
		return ok
	}
	switch self.(type) {
	case error, fmt.Stringer:
		return strings.ContainsRune("vsqxX", p.verb)
	}
	return false
}

func (p *printer) printMembers(v reflect.Value, opening, closing string, count int, member func(int)) {
	between := " "
	if p.typed {
		opening, between, closing = v.Type().String()+"{", ", ", "}"
	}
	if p.typed && v.IsZero() && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) {
		opening, closing = v.Type().String()+"(nil", ")"
	}
	p.WriteString(opening)
	for i := range count {
		if i > 0 {
			p.WriteString(between)
		}
		member(i)
	}
	p.WriteString(closing)
}

func (p *printer) printFields(v reflect.Value, depth int) {
	p.printMembers(v, "{", "}", v.NumField(), func(i int) {
		if p.named || p.typed {
			p.WriteString(v.Type().Field(i).Name + ":")
		}
		p.print(v.Field(i), depth)
	})
}

func (p *printer) printEntries(v reflect.Value, depth int) {
	type entry struct {
		key  reflect.Value
		text string
	}
	var entries []entry
	for key, item := range v.Seq2() {
		inner := &printer{directive: p.directive, verb: p.verb, named: p.named, typed: p.typed, flaw: p.flaw}
		inner.print(key, depth)
		inner.WriteString(":")
		inner.print(item, depth)
		entries, p.flaw = append(entries, entry{key, inner.String()}), inner.flaw
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(compareKeys(a.key, b.key), cmp.Compare(a.text, b.text)) })
	p.printMembers(v, "map[", "]", len(entries), func(i int) { p.WriteString(entries[i].text) })
}

// compareKeys orders strings and numbers, and takes any others for equal.
func compareKeys(a, b reflect.Value) int {
	switch {
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return 0
}
