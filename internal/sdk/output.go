// Package sdk is the untyped machinery under package purlin. While a program's
// function runs, it records an immutable graph of resources and computed values;
// afterwards one event loop walks that graph, exchanging goals and results with the
// engine. It is compiled into users' programs, so it imports the standard library
// only, and runs in one process share no values.
package sdk

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Output is what every purlin.Output is made of. The zero Output is absent.
type Output struct {
	opaque
	node *node
	key  string // which of a resource's outputs
}

// The keys of a resource's ID and URN, which no wire name can equal.
const (
	idKey  = "\xffid"
	urnKey = "\xffurn"
)

// isResourceField reports whether o is one of the outputs that a provider gives for a resource.
func (o Output) isResourceField() bool {
	return o.node.resource != nil && o.key != idKey && o.key != urnKey
}

// printedOutput is the text that fmt gives for an Output.
const printedOutput = "[purlin.Output: use purlin.Sprintf or purlin.Apply]"

// opaque gives every purlin.Output[T] the methods that do not depend on T. Declared on
// the generic type, or inlined, they would be compiled again for each T in each package
// of a program, which nearly doubles the time to compile main.
type opaque struct{}

// Format prints a reminder that the value is not there yet.
//
//go:noinline
func (opaque) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, printedOutput) }

// MarshalText fails, so that an encoder does not quietly write nothing.
//
//go:noinline
func (opaque) MarshalText() ([]byte, error) {
	return nil, errors.New("an Output has no value yet: use purlin.JSON or purlin.Apply")
}

// node is a resource or a computed value. What becomes of it in a run is kept in a
// task, so one that involves no resource may serve many runs at once.
type node struct {
	owner       *Context // nil if no resource feeds it
	args        []template
	resource    *Resource
	call        *call
	compute     func(args []cell) (cell, error)
	callback    bool   // compute runs the user's code
	unconcealed bool   // its value is a secret that the engine has yet to hear of
	part        string // which part of its argument it is, if any: [0], ["key"] or selectedPart
	site        site
}

// cell is the value of an Output.
type cell struct {
	value  value.Value
	secret bool // the whole is secret, even if it is absent
	// native is what a callback returned, so that the next one gets what a tree cannot hold.
	native any
	items  []cell // the inputs of All
	gaps   []gap
	// flaw says why there is no tree. It is an error only if the tree is needed.
	flaw *flaw
}

func (c cell) hasSecret() bool { return c.secret || c.value.HasSecret() }

func (c cell) secretIf(secret bool) cell {
	c.secret = c.secret || secret || c.value.IsSecret()
	c.value = c.value.SecretIf(c.secret)
	return c
}

func (c cell) isAbsent() bool { return c.value.IsNull() && c.flaw == nil }

// flaw is what is wrong with a value, and where in it.
type flaw struct {
	at          value.Path
	cause, next string
}

func (f *flaw) Error() string { return f.problem().Error() }

func (f *flaw) problem() *wire.Problem {
	const shown = 12
	field := f.at[:min(len(f.at), shown)].String()
	if len(f.at) > shown {
		field += "…"
	}
	return &wire.Problem{Field: field, Cause: f.cause, Next: f.next}
}

// under returns f as seen from an enclosing value.
func (f *flaw) under(steps ...value.Step) *flaw {
	if f == nil {
		return nil
	}
	return &flaw{value.Path(steps).Append(f.at...), f.cause, f.next}
}

// isOutput reports whether t is some purlin.Output. Counting fields first spares most
// structs the slower test.
func isOutput(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 3 && t.ConvertibleTo(reflect.TypeFor[Output]())
}

// yielded returns the T of a purlin.Input[T], or nil for any other type.
func yielded(t reflect.Type) reflect.Type {
	if t == nil {
		return nil
	}
	marker, ok := t.MethodByName("PurlinInput")
	if !ok || marker.Type.NumIn() != 2 {
		return nil
	}
	return marker.Type.In(1)
}
