package codegen

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
	"github.com/purlin-iac/purlin/internal/value"
)

const awkward = "a\"`\\\n*/ // \r\x00\u202e\x1b[0m"

// sample gives every settable field a value, to the given depth of structs.
func sample(api *schema.API, fields schema.Fields, depth int) value.Object {
	var of func(schema.Type) value.Value
	of = func(t schema.Type) value.Value {
		switch t.Kind {
		case schema.Struct:
			return sample(api, api.Objects[t.Ref].Fields, depth-1).Value()
		case schema.List:
			return value.List(of(*t.Elem))
		case schema.Map:
			return value.Object{awkward: of(*t.Elem)}.Value()
		case schema.Bool:
			return value.Bool(false)
		case schema.Int, schema.IntOrString:
			return value.Int(-1 << 63)
		case schema.Float:
			return value.Float(1e-7)
		case schema.Bytes:
			return value.String("AP8_")
		case schema.Any:
			return must(value.ParseJSON([]byte(`{"a":[1,1.5,1e300,18446744073709551615,null,true,"x",{}]}`)))
		}
		return value.String(append(slices.Clone(t.Enum), awkward)[0])
	}
	object := value.Object{}
	for _, field := range fields {
		if depth > 0 && !field.Flags.Has(unsettable) {
			object[field.Name] = of(field.Type)
		}
	}
	return object
}

func (s Snippet) source() string {
	call := strings.ReplaceAll("\t"+s.Call, "\n", "\n\t")
	return "package main\n\n" + s.Imports + "\nfunc _(ctx *purlin.Context) error {\n" + call + "return nil\n}\n"
}

func TestSnippetsOfTheCatalogParse(t *testing.T) {
	t.Parallel()
	tokens := catalog.Tokens()
	for i := 0; i < len(tokens); i += 41 {
		api, r, err := catalog.Source().Resource(tokens[i])
		if err != nil {
			t.Fatal(err)
		}
		s, err := Declare(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{api}},
			Declaration{Token: tokens[i], Name: "n", Inputs: sample(api, r.Args, 3)})
		if err != nil {
			t.Errorf("%s: %v", tokens[i], err)
		} else if formatted, err := format.Source([]byte(s.source())); err != nil || string(formatted) != s.source() {
			t.Errorf("%s: the code is not gofmt-clean: %v\n%s", tokens[i], err, s.source())
		}
	}
}

func TestSnippetsCompile(t *testing.T) {
	t.Parallel()
	apis := must(openapi.ParseCRDs(must(os.ReadFile("testdata/crd.yaml")), must(catalog.Load(schema.Kubernetes, "core/v1"))))
	req := Request{Root: "example/gen", Naming: naming,
		Added: append(apis, document("shapes"), document("recursion"), document("clashes"), document("hostile"))}
	project := t.TempDir()
	for _, p := range must(Generate(req)) {
		write(t, filepath.Join(project, "gen", p.Dir, "gen.go"), p.Source)
	}
	for i, api := range req.Added {
		for j, name := range slices.Sorted(maps.Keys(api.Resources)) {
			inputs := sample(api, api.Resources[name].Args, 3)
			for k, inputs := range []value.Object{inputs, allSecret(inputs)} {
				s := must(Declare(req, Declaration{Token: api.Token(name), Name: "n", Inputs: inputs}))
				write(t, filepath.Join(project, fmt.Sprintf("r%d-%d-%d.go", i, j, k)), []byte(s.source()))
			}
		}
	}
	vetProject(t, project, "package main\nfunc main() {}\n")
}

// vetProject makes a module of a folder, with the given main.go, and vets it.
func vetProject(t *testing.T, project, main string) {
	t.Helper()
	goMod := "module example\ngo 1.26.8\nrequire " + runtimePath + " v0.0.0\nreplace " + runtimePath +
		" => \"" + filepath.ToSlash(must(filepath.Abs("../../.."))) + "\"\n"
	write(t, filepath.Join(project, "go.mod"), []byte(goMod))
	write(t, filepath.Join(project, "main.go"), []byte(main))
	vet := exec.CommandContext(t.Context(), "go", "vet", "./...")
	vet.Dir = project
	if out, err := vet.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func allSecret(inputs value.Object) value.Object {
	secret := value.Object{}
	for name, v := range inputs {
		secret[name] = v.Secret()
	}
	return secret
}

func declareSecret(inputs value.Object, taken ...string) (Snippet, error) {
	return Declare(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{must(catalog.Load(schema.Kubernetes, "core/v1"))}},
		Declaration{Token: "kubernetes:core/v1:Secret", Name: "my:db", Inputs: inputs, Taken: taken})
}

func TestSecretsGoToSettings(t *testing.T) {
	s := must(declareSecret(allSecret(value.Object{"data": value.Object{"root": value.String("aHVudGVy")}.Value(),
		"type": value.String("hunter")}), "my.db.type"))
	want := `purlin.Must(corev1.NewSecret(ctx, "my:db", &corev1.SecretArgs{
	Data: purlin.RequireSecretConfig[map[string][]byte](ctx, "my.db.data"),
	Type: purlin.RequireSecretConfig[string](ctx, "my.db.type.2"),
}))
`
	if diff := cmp.Diff(want, s.Call); diff != "" {
		t.Error(diff)
	}
	settings := value.Object{"my.db.data": value.String(`{"root":"aHVudGVy"}`), "my.db.type.2": value.String("hunter")}
	if !value.Identical(s.Secrets.Value(), allSecret(settings).Value()) {
		t.Errorf("the settings are %s", s.Secrets.Value().JSON())
	}
}

func TestInputsThatNoCodeCouldGive(t *testing.T) {
	for field, inputs := range map[string]string{
		"novel": `{"novel":1}`, "immutable": `{"immutable":"yes"}`, "data.k": `{"data":{"k":"!"}}`,
		"metadata.labels": `{"metadata":{"labels":[]}}`,
	} {
		if _, err := declareSecret(must(value.ParseJSON([]byte(inputs))).Fields()); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s gave the error %v", inputs, err)
		}
	}
}

func TestQuoteKeepsTextAndHidesNothing(t *testing.T) {
	for _, text := range []string{"", awkward, "a\nb\n", "a\n`b", "a\r\nb", "a\n\u202eb", "a\n\xffb", "a\n\ufeffb", "é\n\tb"} {
		code := quote(text)
		literal, ok := must(parser.ParseExpr(code)).(*ast.BasicLit)
		if !ok || literal.Kind != token.STRING || must(strconv.Unquote(literal.Value)) != text ||
			strings.ContainsAny(code, "\r\x00\x1b\u202e\ufeff") {
			t.Errorf("%q became %s", text, code)
		}
	}
}
