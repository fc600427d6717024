package codegen

import (
	"maps"
	"slices"
	"strconv"

	"github.com/purlin-iac/purlin/internal/schema"
)

// isHosted reports whether the package is that of a hosted provider.
func (u *unit) isHosted() bool {
	for _, r := range u.resources {
		return r.Hosted != nil
	}
	return false
}

// assignHostedNames serves the types and their functions before the nested objects,
// whose names are only derived: S3BucketLogging is a resource, and a block of S3Bucket.
func assignHostedNames(u *unit, recorded Names) *namer {
	a := assignment{namer: newNamer(recorded), unit: u, resources: slices.Sorted(maps.Keys(u.resources))}
	a.snakeCase = true
	var own, derived []claim
	for _, name := range a.resources {
		stem := exported(name)
		derived = append(derived, claim{key(kindResourceArgs, name), stem + "Args", "Input"})
		switch u.resources[name].Lifecycle {
		case schema.ProviderSettings:
			own = append(own, claim{key(kindNew, name), "New" + stem, "Resource"})
		case schema.DataSource:
			own = append(own, claim{key(kindNew, name), stem, "Source"})
			derived = append(derived, claim{key(kindResource, name), stem + "Result", "Object"})
		default:
			own = append(own, claim{key(kindResource, name), stem, "Resource"})
			derived = append(derived, claim{key(kindNew, name), "New" + stem, "Resource"}, claim{key(kindGet, name), "Get" + stem, "Resource"})
		}
	}
	a.grant(own)
	a.grant(derived)
	all := slices.Sorted(maps.Keys(u.objects))
	nested := assignment{namer: a.namer, unit: u}
	nested.objects = slices.DeleteFunc(slices.Clone(all), func(name string) bool { return u.resources[name] != nil })
	a.grant(nested.ownClaims())
	a.grant(nested.inputClaims())
	return a.namer
}

// nameHostedFields names the fields of what is generated. Each object is a scope of its own, so the rest do not matter.
func (n *namer) nameHostedFields(u *unit) {
	a := assignment{namer: n, unit: u, resources: slices.Sorted(maps.Keys(u.resources)), objects: slices.Sorted(maps.Keys(u.objects))}
	a.grant(a.fieldClaims())
}

func (f *file) writeHosted(r *schema.Resource) {
	pkg := f.unit.pkg + ":" + f.unit.module
	token := pkg + ":" + r.Name
	function, args := f.names.of(key(kindNew, r.Name)), f.names.of(key(kindResourceArgs, r.Name))
	f.usesRuntime = true
	switch r.Lifecycle {
	case schema.ProviderSettings:
		f.writeArguments(r)
		f.printf(`// %[1]s declares a provider with settings of its own. Resources and lookups choose it with
// purlin.Provider. Args may be nil.
func %[1]s(ctx *purlin.Context, name string, args *%[2]s, opts ...purlin.Option) (*purlin.ProviderResource, error) {
return binding.NewProvider(ctx, %[3]s, name, args, opts)
}

`, function, args, strconv.QuoteToASCII(pkg))
	case schema.DataSource:
		result := f.names.of(key(kindResource, r.Name))
		f.printf("// %[1]s is what %[2]s reads.\ntype %[1]s struct {\n", result, function)
		f.writeOutputs(r)
		f.writeArguments(r)
		f.printf(`%[5]sfunc %[1]s(ctx *purlin.Context, args *%[2]s, opts ...purlin.Option) (*%[3]s, error) {
return binding.Invoke[%[3]s](ctx, %[4]s, args, opts)
}

`, function, args, result, strconv.QuoteToASCII(token),
			comment(function+" reads the data source "+r.Hosted.Name+", once what it depends on is up to date. Args may be nil.", r.Doc))
	default:
		name := f.names.of(key(kindResource, r.Name))
		doc := comment(name+" is the resource "+token+", which its provider calls "+r.Hosted.Name+".", r.Doc)
		f.printf("%stype %s struct {\npurlin.ResourceBase\n\n", doc, name)
		f.writeOutputs(r)
		f.writeArguments(r)
		f.writeNew(r, name, strconv.QuoteToASCII(token))
		f.writeGet(r, name, strconv.QuoteToASCII(token))
	}
}
