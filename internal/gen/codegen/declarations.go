package codegen

import (
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/schema"
)

func (f *file) writeResource(r *schema.Resource) {
	if r.Hosted != nil {
		f.writeHosted(r)
		return
	}
	token := f.unit.pkg + ":" + f.unit.module + ":" + r.Name
	name := f.names.of(key(kindResource, r.Name))

	doc := comment(name+" is the resource "+token+".", resourceFacts(r), r.Doc)
	f.printf("%stype %s struct {\n%s\n\n", doc, name, f.runtime("ResourceBase"))
	f.writeOutputs(r)
	if r.Lifecycle != schema.ReadOnly {
		f.writeArguments(r)
	}
	f.writeFunctions(r, name, strconv.QuoteToASCII(token))
	for _, arg := range r.Args {
		if f.unit.ownsEnum(r, arg) {
			f.writeEnum(f.unit.enumKey(r, arg), name, arg)
		}
	}
}

// writeOutputs writes the fields of a struct that has been opened, and closes it.
func (f *file) writeOutputs(r *schema.Resource) {
	object := f.unit.objectOf(r)
	for _, field := range unite(object.Fields, slices.Concat(r.Args, addressOutputs(r))) {
		output := f.runtime("Output[" + f.plainType(field.Type, f.unit.enumKey(r, field)) + "]")
		f.printf("%s%s %s %s\n", outputComment(field), f.names.field(object.Name, field.Name), output, tag("purlin", field.Name))
	}
	f.printf("}\n\n")
}

func (f *file) writeArguments(r *schema.Resource) {
	object, args := f.unit.objectOf(r), f.names.of(key(kindResourceArgs, r.Name))
	f.printf("// %s are the arguments of %s.\ntype %s struct {\n", args, f.names.of(key(kindNew, r.Name)), args)
	for _, arg := range r.Args {
		f.writeArgument(object.Name, arg, f.unit.enumKey(r, arg), requirement(r, arg), argumentFacts(r, arg))
	}
	f.printf("}\n\n")
}

// requirement returns the value of an argument's required tag, if it has one.
func requirement(r *schema.Resource, arg schema.Field) string {
	switch {
	case !arg.Flags.Has(schema.Required):
		return ""
	case r != nil && r.REST != nil && r.REST.ParentMayGive(arg.Name): // the provider checks it
		return ""
	case r != nil && r.Kube != nil && r.Kube.Patch: // only metadata is required of a patch, for the target's name
		return "name"
	}
	return "true"
}

func (f *file) writeFunctions(r *schema.Resource, name, token string) {
	value := f.objectName(f.unit.dir() + " " + r.Object)
	if alias := key(kindValue, r.Name); f.names.all[alias] != "" {
		f.printf("// %[1]s is the plain value of %[2]s.\ntype %[1]s = %[3]s\n\n", f.names.of(alias), name, value)
	}
	if r.Lifecycle != schema.ReadOnly {
		f.writeNew(r, name, token)
	}
	f.writeGet(r, name, token)
	f.printf(`// %[1]s reads one now. If there is none, the error wraps purlin.ErrNotFound.
func %[1]s(ctx *purlin.Context, id string, opts ...purlin.Option) (*%[2]s, error) {
return binding.Lookup[%[2]s](ctx, %[3]s, id, opts)
}

`, f.names.of(key(kindLookup, r.Name)), value, token)
}

func (f *file) writeNew(r *schema.Resource, name, token string) {
	f.printf(`// %[1]s declares the resource. Args may be nil.
func %[1]s(ctx *purlin.Context, name string, args *%[3]s, opts ...purlin.Option) (*%[2]s, error) {
return binding.New[%[2]s](ctx, %[4]s, name, args, opts)
}

`, f.names.of(key(kindNew, r.Name)), name, f.names.of(key(kindResourceArgs, r.Name)), token)
}

func (f *file) writeGet(r *schema.Resource, name, token string) {
	f.printf(`// %[1]s declares one that exists already and is only read.
func %[1]s(ctx *purlin.Context, name string, id purlin.Input[string], opts ...purlin.Option) (*%[2]s, error) {
return binding.Get[%[2]s](ctx, %[3]s, name, id, opts)
}

`, f.names.of(key(kindGet, r.Name)), name, token)
}

func (f *file) writeArgument(object string, arg schema.Field, enumKey, required, facts string) {
	tags := []string{"purlin", arg.Name}
	if arg.Flags.Has(schema.Constant) {
		f.printf("_ struct{} %s\n", tag(append(tags, "const", arg.Default)...))
		return
	}
	if required != "" {
		tags = append(tags, "required", required)
	}
	if arg.Flags.Has(schema.Secret) && f.unit.isHosted() {
		tags = append(tags, "secret", "true")
	}
	f.printf("%s%s %s %s\n", inputComment(arg, facts), f.names.field(object, arg.Name), f.inputType(arg.Type, enumKey), tag(tags...))
}

func (f *file) writeObject(id string, o *schema.Object) {
	name := f.declared(key(kindObject, o.Name), &f.typeAliases)
	f.printf("%stype %s struct {\n", comment(name+" holds the fields of the API's "+o.Name+" as plain values.", o.Doc), name)
	for _, field := range o.Fields {
		plain := f.plainType(field.Type, key(kindEnum, o.Name, field.Name))
		if field.Type.Kind == schema.Struct && f.use.cycle[field.Type.Ref] == f.use.cycle[id] {
			plain = "*" + plain
		}
		f.printf("%s%s %s %s\n", outputComment(field), f.names.field(o.Name, field.Name), plain, tag("purlin", field.Name))
	}
	f.printf("}\n\n")
	if f.use.settable[id] {
		f.writeInputs(name, o)
	}
	for _, field := range o.Fields {
		f.writeEnum(key(kindEnum, o.Name, field.Name), name, field)
	}
}

func (f *file) writeInputs(name string, o *schema.Object) {
	args, list := f.declared(key(kindArgs, o.Name), &f.typeAliases), f.declared(key(kindList, o.Name), &f.typeAliases)
	f.printf("// %[1]s, by pointer, is an Input[%[2]s].\ntype %[1]s struct {\n", args, name)
	for _, field := range o.Fields {
		required := requirement(nil, field)
		if f.unit.naming.NestedOptional {
			required = ""
		}
		if !field.Flags.Has(unsettable) {
			f.writeArgument(o.Name, field, key(kindEnum, o.Name, field.Name), required, "")
		}
	}
	f.printf(`}

func (*%[1]s) PurlinInput(%[3]s) {}

// %[2]s is an Input[[]%[3]s].
type %[2]s []%[1]s

func (%[2]s) PurlinInput([]%[3]s) {}

`, args, list, name)
}

func (f *file) writeEnum(enumKey, holder string, field schema.Field) {
	t := field.Type.Innermost()
	if t.Kind != schema.String || len(t.Enum) == 0 {
		return
	}
	name := f.declared(enumKey, &f.typeAliases)
	f.printf("%stype %s string\n\n", comment(name+" is a value of "+holder+"'s "+field.Name+"."), name)
	f.printf("// The known values of %s.\nconst (\n", name)
	for _, value := range slices.Compact(slices.Sorted(slices.Values(t.Enum))) {
		f.printf("%s %s = %s\n", f.declared(key(enumKey, value), &f.constantAliases), name, strconv.QuoteToASCII(value))
	}
	f.printf(")\n\nfunc (%[1]s) PurlinInput(%[1]s) {}\n\n", name)
}
