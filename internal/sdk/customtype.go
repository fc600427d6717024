package sdk

import (
	"context"
	"fmt"
	"maps"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// Call is what a handler is given.
type Call struct {
	context.Context
	about About
}

// About says what a call is for. Token is empty in a Read.
type About struct{ Project, Stack, Name, Token string }

// About returns what the call is for.
func (c *Call) About() About { return c.about }

// Handler calls one method of a user's struct. The receiver and old are pointers to it.
type Handler func(call *Call, receiver, old any) error

// Definition is what a program says of a type that it writes in Go.
type Definition struct {
	Name     string
	Struct   reflect.Type
	Handlers map[wire.Method]Handler
	wire.TypeOptions
}

// CustomType is a registered Definition. It does not change.
type CustomType struct {
	Definition
	described wire.Type
}

// definedTypes is the one thing that the runs of a process share. It is filled before any of
// them starts, which is how a destroy finds the handlers without running the program's function.
var definedTypes = struct {
	sync.Mutex
	byToken map[string]*CustomType
}{byToken: map[string]*CustomType{}}

// Define registers a type. What is wrong with it is reported by the runs that use it.
func Define(d Definition) *CustomType {
	places := &Context{dir: workingDir()}
	t := &CustomType{Definition: d}
	t.described = wire.Type{Token: wire.GoPackage + ":" + d.Name, Source: places.source(callSite(2)), TypeOptions: d.TypeOptions}
	if isInsideRun() {
		t.refuse(&flaw{
			cause: "it is defined while the program's function runs, so a destroy could not find its handlers",
			next:  "call purlin.Define in a package-level variable",
		})
		return t
	}
	t.refuse(t.checkName())
	t.refuse(t.describeMethods(places))
	t.refuse(describeStruct(d.Struct, &t.described))

	definedTypes.Lock()
	defer definedTypes.Unlock()
	if first := definedTypes.byToken[t.described.Token]; first != nil && first.conflictsWith(t) {
		t.refuse(&flaw{cause: "that name is defined at " + first.described.Source + " too", next: "give one of the two types another name"})
	}
	definedTypes.byToken[t.described.Token] = t
	return t
}

func (t *CustomType) conflictsWith(later *CustomType) bool {
	return t.Struct != later.Struct || t.TypeOptions != later.TypeOptions || t.described.Problem != nil
}

func workingDir() string {
	dir, _ := os.Getwd() // without it, sources keep their full paths
	return strings.ReplaceAll(dir, string(os.PathSeparator), "/")
}

// isInsideRun reports whether the caller was called by a program's function, a callback or a handler.
func isInsideRun() bool {
	var pcs [128]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasSuffix(frame.Function, "/sdk.(*Context).guard") {
			return true
		}
	}
	return false
}

// refuse keeps the first flaw of the type.
func (t *CustomType) refuse(f *flaw) {
	if f == nil || t.described.Problem != nil {
		return
	}
	problem := f.problem()
	problem.Cause = fmt.Sprintf("the type %s (%s) cannot be used: %s", t.described.Token, t.described.Source, problem.Cause)
	t.described.Problem = problem
}

func (t *CustomType) checkName() *flaw {
	if t.ReadTimeout < 0 {
		return &flaw{cause: "its ReadTimeout is negative", next: "give a positive duration"}
	}
	if isToken(t.Name) && strings.Count(t.Name, ":") == 1 && !strings.ContainsAny(t.Name, "/*") {
		return nil
	}
	return &flaw{cause: "its name is not of the form MODULE:Name", next: `use a name such as "dns:Record"`}
}

// describeMethods finds where the handlers are, and the mistakes in them that the compiler lets through.
func (t *CustomType) describeMethods(places *Context) *flaw {
	t.described.Methods = map[wire.Method]string{}
	for _, method := range []wire.Method{wire.Create, wire.Read, wire.Update, wire.Delete, wire.Recover} {
		found, exists := methodOf(reflect.PointerTo(t.Struct), method)
		if !exists {
			continue
		}
		if t.Handlers[method] == nil {
			arguments := "call *purlin.Call"
			if method == wire.Update {
				arguments += ", old *" + t.Struct.Name()
			}
			return &flaw{cause: fmt.Sprintf("its method %s has the wrong signature", method),
				next: fmt.Sprintf("declare it as %s(%s) error", method, arguments)}
		}
		if onValue, isOnValue := methodOf(t.Struct, method); isOnValue {
			if method != wire.Delete {
				return &flaw{cause: fmt.Sprintf("its method %s has a value receiver, so the fields that it sets would be lost", method),
					next: "declare it on *" + t.Struct.Name()}
			}
			found = onValue
		}
		function := runtime.FuncForPC(found.Func.Pointer())
		file, line := function.FileLine(function.Entry())
		t.described.Methods[method] = places.position(runtime.Frame{File: file, Line: line})
		if strings.HasPrefix(file, "<") { // a wrapper, as for the method of an embedded struct
			t.described.Methods[method] = t.described.Source
		}
	}
	return nil
}

// methodOf spells each name out, since with a computed one the linker must keep every method of the program.
func methodOf(t reflect.Type, method wire.Method) (reflect.Method, bool) {
	switch method {
	case wire.Create:
		return t.MethodByName("Create")
	case wire.Read:
		return t.MethodByName("Read")
	case wire.Update:
		return t.MethodByName("Update")
	case wire.Delete:
		return t.MethodByName("Delete")
	}
	return t.MethodByName("Recover")
}

func definedType(token string) *CustomType {
	definedTypes.Lock()
	defer definedTypes.Unlock()
	return definedTypes.byToken[token]
}

// describeTypes returns what the engine is told of the registered types.
func describeTypes() (types []wire.Type) {
	definedTypes.Lock()
	defer definedTypes.Unlock()
	for _, token := range slices.Sorted(maps.Keys(definedTypes.byToken)) {
		types = append(types, definedTypes.byToken[token].described)
	}
	return types
}

// noteHandlerSettings counts as read the settings that handlers get, also of types that are only left to be deleted.
func (c *Context) noteHandlerSettings(types []wire.Type) {
	for _, t := range types {
		for _, f := range t.Fields {
			if f.Role == wire.Setting && !c.start.Config[f.Name].IsNull() {
				c.noteAsked(Setting{Key: f.Name, Secret: f.Secret})
			}
		}
	}
}

// eachOwnField visits the top-level fields of a struct of the type.
func (t *CustomType) eachOwnField(v reflect.Value, visit func(wire.Field, reflect.Value)) {
	i := 0
	eachField(v, func(f field) {
		visit(t.described.Fields[i], f.value)
		i++
	})
}

// encode returns the fields that are set, apart from settings. A field that has no tree is left out, and is the flaw.
func (t *CustomType) encode(v reflect.Value) (fields value.Object, first *flaw) {
	fields = value.Object{}
	t.eachOwnField(v, func(f wire.Field, v reflect.Value) {
		if f.Role == wire.Setting || isUnset(v) {
			return
		}
		var c capturer
		tree := c.value(v)
		if c.flaw == nil && len(c.holes) > 0 {
			c.flaw = &flaw{cause: "the field holds an Output", next: "give the field its value with purlin.Set"}
		}
		switch {
		case c.flaw == nil && !tree.IsNull():
			fields[f.Name] = withoutUnset(tree, v)
		case first == nil:
			first = c.flaw.under(value.Key(f.Name))
		}
	})
	return t.described.Marked(fields), first
}

// isUnset reports whether a field of a user's struct is left out of its tree. Zero and empty values
// are, so that a struct which gains a field still equals its old records.
func isUnset(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		return v.IsZero() && isOpaque(v.Type())
	}
	return v.IsZero()
}

// withoutUnset returns the tree of v less the unset fields of the structs inside it.
func withoutUnset(tree value.Value, v reflect.Value) value.Value {
	v = reflect.Indirect(v)
	if !v.IsValid() || isOpaque(v.Type()) {
		return tree
	}
	switch {
	case v.Kind() == reflect.Slice && v.Len() == len(tree.Items()):
		items := make([]value.Value, v.Len())
		for i, item := range tree.Items() {
			items[i] = withoutUnset(item, v.Index(i))
		}
		return value.List(items...)
	case v.Kind() == reflect.Map && tree.Kind() == value.KindObject:
		entries := tree.Fields().Clone()
		for key, entry := range v.Seq2() {
			if name := capture(key.Interface()).tree.Text(); !entries[name].IsNull() {
				entries[name] = withoutUnset(entries[name], entry)
			}
		}
		return entries.Value()
	case v.Kind() == reflect.Struct && tree.Kind() == value.KindObject:
		members := value.Object{}
		eachField(v, func(f field) {
			if member := tree.Get(f.name); !member.IsNull() && !isUnset(f.value) {
				members[f.name] = withoutUnset(member, f.value)
			}
		})
		return members.Value()
	}
	return tree
}

// decode returns a pointer to a new struct with the fields. One that no longer fits its Go type is left zero, and is the flaw.
func (t *CustomType) decode(fields value.Object) (pointer reflect.Value, first *flaw) {
	pointer = reflect.New(t.Struct)
	t.eachOwnField(pointer.Elem(), func(f wire.Field, v reflect.Value) {
		if f.Role == wire.Setting {
			return
		}
		if misfit := (decoder{}).decode(fields[f.Name], v); misfit != nil {
			v.SetZero()
			if first == nil {
				first = misfit.under(value.Key(f.Name))
			}
		}
	})
	return pointer, first
}

// configure fills the fields of a struct that stand for settings.
func (t *CustomType) configure(v reflect.Value, settings value.Object) (first *flaw) {
	t.eachOwnField(v, func(f wire.Field, v reflect.Value) {
		if f.Role != wire.Setting || first != nil {
			return
		}
		if misfit := (decoder{typed: true}).decode(settings[f.Name], v); misfit != nil {
			first = &flaw{cause: "config " + misfit.under(value.Key(f.Name)).Error(), next: "correct it with `purlin config set`"}
		}
	})
	return first
}
