package explain

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gen/codegen"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// ExampleOf returns an example in the Go names that the request's project would have
// if it added the type. Its Dir may be "", and nothing is written.
func ExampleOf(ctx context.Context, project gen.AddRequest, token string) (Example, error) {
	packages := project.Packages
	project.Types, project.FactsOnly = []string{token}, true
	types, err := gen.Draft(ctx, project)
	if err != nil {
		return Example{}, err
	}
	parsed, _ := schema.ParseToken(token)
	name := parsed.Name
	api := types.Added[slices.IndexFunc(types.Added, func(a *schema.API) bool { return a.Token(name) == token })]
	example := Example{Add: "purlin add " + token}
	if api.Resources[name].Lifecycle == schema.ReadOnly {
		example.Imports, example.Code, err = lookup(types, packages.Naming(parsed.Package).Dir(parsed.Module), name)
		return example, err
	}
	least := filler{api: api, optional: packages.Find(parsed.Package).Explain.ExampleFields}.inputs(api.Resources[name])
	snippet, err := codegen.Declare(types, codegen.Declaration{Token: token, Name: "example", Inputs: least})
	example.Imports, example.Code = snippet.Imports, snippet.Call
	return example, err
}

func lookup(types codegen.Request, dir, name string) (imports, code string, err error) {
	packages, err := codegen.Generate(types)
	if err != nil {
		return "", "", err
	}
	p := packages[slices.IndexFunc(packages, func(p codegen.Package) bool { return p.Dir == dir })]
	return fmt.Sprintf("import (\n\t\"github.com/purlin-iac/purlin\"\n\n\t%s %q\n)\n", p.Name, path.Join(types.Root, dir)),
		fmt.Sprintf("found := purlin.Must(%s.%s(ctx, \"ID\"))\n_ = found\n", p.Name, p.Names["lookup/"+name]), nil
}

// inputs returns the least that declares a resource.
func (f filler) inputs(resource *schema.Resource) value.Object {
	if resource.Kube != nil && resource.Kube.Patch {
		return value.Object{"metadata": value.Object{"name": value.String("NAME")}.Value()}
	}
	return f.fields(resource.Args)
}

// filler gives required fields placeholders.
type filler struct {
	api      *schema.API
	optional []string // the fields to set if anything inside them is required
	inside   []string // the objects around, since schemas can be recursive
}

func (f filler) fields(fields schema.Fields) value.Object {
	filled := value.Object{}
	for _, field := range fields {
		switch {
		case field.Flags.Has(unsettable):
		case field.Flags.Has(schema.Required):
			filled[field.Name] = f.value(field, field.Type)
		case slices.Contains(f.optional, field.Name):
			if inner := f.value(field, field.Type); len(inner.Fields()) > 0 {
				filled[field.Name] = inner
			}
		}
	}
	return filled
}

func (f filler) value(field schema.Field, t schema.Type) value.Value {
	switch t.Kind {
	case schema.Struct:
		if slices.Contains(f.inside, t.Ref) {
			return value.Object{}.Value()
		}
		return filler{f.api, f.optional, append(slices.Clip(f.inside), t.Ref)}.fields(f.api.Objects[t.Ref].Fields).Value()
	case schema.List:
		return value.List(f.value(field, *t.Elem))
	case schema.Map:
		return value.Object{"KEY": f.value(field, *t.Elem)}.Value()
	case schema.Any:
		return value.Object{}.Value()
	case schema.Bool:
		return value.Bool(false)
	case schema.Int, schema.Float, schema.IntOrString:
		return value.Int(1)
	case schema.Bytes:
		return value.String("").SecretIf(field.Flags.Has(schema.Secret))
	}
	if i := slices.IndexFunc(t.Enum, func(v string) bool { return !strings.Contains(strings.ToUpper(v), "UNSPECIFIED") }); i >= 0 {
		return value.String(t.Enum[i])
	}
	return value.String(placeholder(field.Name)).SecretIf(field.Flags.Has(schema.Secret))
}

// placeholder gives KEY_RING_ID for keyRingId.
func placeholder(name string) string {
	var b strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToUpper(r))
		previous = r
	}
	return b.String()
}
