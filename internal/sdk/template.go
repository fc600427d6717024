package sdk

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// template is a tree with holes where the Go value had Outputs.
type template struct {
	tree  value.Value
	holes []hole
	flaw  *flaw
}

type hole struct {
	Output
	of reflect.Type // the purlin.Output[T] that stood here
}

// A program never sees an encrypted secret, so that kind is free to mark holes.
func placeholder(hole int) value.Value { return value.Sealed(strconv.Itoa(hole)) }
func isPlaceholder(v value.Value) bool { return v.Kind() == value.KindSealed }

// walker follows a walk down a tree and keeps its first flaw, the limits included.
type walker struct {
	at   value.Path
	size int
	flaw *flaw
}

func (g *walker) fail(cause, next string) {
	if g.flaw == nil {
		g.flaw = &flaw{slices.Clone(g.at), cause, next}
	}
}

// count adds to the size, and reports whether the walk should go on.
func (g *walker) count(bytes int) bool {
	g.size += bytes
	switch {
	case g.flaw != nil:
	case g.size > value.MaxBytes:
		g.fail("the value is over the limit of "+wire.Mebibytes(value.MaxBytes)+" for one resource", "keep large data outside the stack")
	case len(g.at) > value.MaxDepth:
		g.fail(fmt.Sprintf("the value is nested deeper than the limit of %d levels", value.MaxDepth), "flatten it")
	}
	return g.flaw == nil
}

// fill returns the template's value, given the value of each Output.
func (t template) fill(read func(Output) cell) cell {
	if t.flaw != nil || len(t.holes) == 0 {
		return cell{value: t.tree, flaw: t.flaw}
	}
	cells := make([]cell, len(t.holes))
	for i, h := range t.holes {
		cells[i] = read(h.Output)
		if kind := cells[i].value.Kind(); kind == value.KindString || kind == value.KindList || kind == value.KindObject {
			cells[i].value = conform(cells[i].value, yielded(h.of))
		}
	}
	if isPlaceholder(t.tree) {
		return cells[0]
	}
	f := filler{cells: cells, holes: t.holes}
	tree := f.value(t.tree)
	if f.flaw != nil {
		return cell{flaw: f.flaw, secret: slices.ContainsFunc(cells, cell.hasSecret)}
	}
	return cell{value: tree, gaps: f.gaps}
}

type filler struct {
	walker
	cells []cell
	holes []hole
	gaps  []gap
}

func (f *filler) value(v value.Value) value.Value {
	if isPlaceholder(v) {
		hole, _ := v.Int()
		if f.flaw == nil {
			f.flaw = f.cells[hole].flaw.under(f.at...)
		}
		v = f.cells[hole].value
		if v.IsNull() {
			f.gaps = append(f.gaps, gap{slices.Clone(f.at), f.holes[hole].Output})
		}
		for _, inner := range f.cells[hole].gaps {
			f.gaps = append(f.gaps, gap{f.at.Append(inner.at...), inner.output})
		}
	}
	if !f.count(1 + len(v.Text())) {
		return value.Value{}
	}
	switch v.Kind() {
	case value.KindList:
		items := make([]value.Value, 0, len(v.Items()))
		for i, item := range v.Items() {
			if filled, keep := f.child(value.Index(i), item); keep {
				items = append(items, filled)
			}
		}
		return value.List(items...).SecretIf(v.IsSecret())
	case value.KindObject:
		object := make(value.Object, len(v.Fields()))
		for key, item := range v.Fields() {
			f.size += len(key)
			if filled, keep := f.child(value.Key(key), item); keep {
				object[key] = filled
			}
		}
		return object.Value().SecretIf(v.IsSecret())
	}
	return v
}

// child fills a member, and reports whether to keep it: an absent Output is unset.
func (f *filler) child(step value.Step, v value.Value) (value.Value, bool) {
	f.at = append(f.at, step)
	filled := f.value(v)
	f.at = f.at[:len(f.at)-1]
	return filled, !filled.IsNull() || v.IsNull()
}

// conform turns digits into numbers wherever t has an integer. Google sends those
// as strings, and free-form JSON has no schema by which to mend them later.
func conform(v value.Value, t reflect.Type) value.Value {
	out := v
	switch {
	case t == nil:
	case t.Kind() == reflect.Pointer:
		return conform(v, t.Elem())
	case t.Kind() == reflect.Int64 && v.Kind() == value.KindString:
		if n, ok := v.Int(); ok {
			out = value.Int(n)
		} else if n, err := strconv.ParseUint(v.Text(), 10, 64); err == nil {
			out = number(n)
		}
	case t.Kind() == reflect.Slice && v.Kind() == value.KindList:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = conform(items[i], t.Elem())
		}
		out = value.List(items...)
	case t.Kind() == reflect.Map && v.Kind() == value.KindObject:
		object := v.Fields().Clone()
		for key := range object {
			object[key] = conform(object[key], t.Elem())
		}
		out = object.Value()
	case t.Kind() == reflect.Struct && v.Kind() == value.KindObject:
		object := v.Fields().Clone()
		for i := range t.NumField() {
			if name := t.Field(i).Tag.Get("purlin"); !object[name].IsNull() {
				object[name] = conform(object[name], t.Field(i).Type)
			}
		}
		out = object.Value()
	}
	return out.SecretIf(v.IsSecret())
}
