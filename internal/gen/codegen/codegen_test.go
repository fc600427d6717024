package codegen

import (
	"bytes"
	"flag"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
	"github.com/purlin-iac/purlin/internal/schema/openapi"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func document(name string, edits ...string) *schema.API {
	text := strings.NewReplacer(edits...).Replace(string(must(os.ReadFile("testdata/" + name + ".json"))))
	return must(discovery.Read([]byte(text)))
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestGolden(t *testing.T) {
	apis := must(openapi.ParseCRDs(must(os.ReadFile("testdata/crd.yaml")), must(catalog.Load(schema.Kubernetes, "core/v1"))))
	apis = append(apis, document("shapes"), document("recursion"), document("clashes"), document("hostile"))
	project := t.TempDir()
	for _, p := range must(Generate(Request{Root: "example/gen", Naming: naming, Added: apis})) {
		write(t, filepath.Join(project, "gen", p.Dir, "gen.go"), p.Source)
		if !bytes.Equal(must(format.Source(p.Source)), p.Source) {
			t.Errorf("gofmt would change %s", p.Dir)
		}
		if p.Name == "metav1" { // it follows the catalog
			continue
		}
		golden := "testdata/" + p.Name + ".golden"
		if *update {
			write(t, golden, p.Source)
		}
		if diff := cmp.Diff(string(must(os.ReadFile(golden))), string(p.Source)); diff != "" {
			t.Errorf("%s (-want +got; -update accepts it):\n%s", golden, diff)
		}
	}
	vetProject(t, project, string(must(os.ReadFile("testdata/program.go.txt"))))
}

func TestAddressOutputsGiveWay(t *testing.T) {
	for field, want := range map[string][]string{
		"size":      {"Name $name", "Namespace $namespace"},
		"name":      {"Name name", "NameOutput $name", "Namespace $namespace"},
		"Namespace": {"Name $name", "Namespace Namespace", "NamespaceOutput $namespace"},
		"$name":     {"Name $name", "Namespace $namespace"},
	} {
		crd := `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
			spec: {group: a.test, scope: Namespaced, names: {kind: Oven, plural: ovens},
			versions: [{name: v1, served: true, schema: {openAPIV3Schema: {properties: {` + field + `: {type: string}}}}}]}}`
		apis := must(openapi.ParseCRDs([]byte(crd), must(catalog.Load(schema.Kubernetes, "core/v1"))))
		source := strings.Join(strings.Fields(string(must(Generate(Request{Root: "example/gen", Naming: naming, Added: apis}))[0].Source)), " ")
		for _, pair := range want {
			name, wire, _ := strings.Cut(pair, " ")
			if got := strings.Count(source, " "+name+" purlin.Output[string] "+tag("purlin", wire)); got != 2 {
				t.Errorf("with the field %s, %d structs have %s for %s, want the resource and its patch", field, got, name, wire)
			}
		}
	}
}

func TestTextNeverBecomesCode(t *testing.T) {
	source := must(Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{document("hostile")}}))[0].Source
	for line := range strings.Lines(string(source)) {
		line = strings.TrimSpace(line)
		for _, start := range []string{"func init", "//go:", "// +build", "var "} {
			if strings.HasPrefix(line, start) {
				t.Errorf("the document wrote the line %q", line)
			}
		}
	}
	if bytes.ContainsAny(source, "\r\x00\u202e\ufeff") {
		t.Error("a hidden character reached the source")
	}
}

func TestUnusableFolders(t *testing.T) {
	for _, name := range []string{"..", "a/b", "", "_a", "internal", "a b", `a\b`, "nul"} {
		api := document("shapes")
		api.Name = name
		if _, err := Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{api}}); err == nil {
			t.Errorf("the name %q was accepted", name)
		}
	}
}

func TestANewerDocumentRenamesNothing(t *testing.T) {
	before := must(Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{document("shapes", `"ratio"`, `"a-b"`)}}))[0]
	newer := document("shapes", `"Unused"`, `"BulbList"`, `"ratio"`, `"aB": {"$ref": "BulbList"}, "a-b"`)
	after := must(Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{newer},
		Names: map[string]Names{before.Dir: before.Names}}))[0]
	want := Names{"list/Bulb": "BulbList", "field/Lamp/a-b": "AB", "object/BulbList": "BulbListObject", "field/Lamp/aB": "ABField"}
	maps.Copy(want, before.Names)
	for key, name := range want {
		if after.Names[key] != name {
			t.Errorf("%s is %q, want %q", key, after.Names[key], name)
		}
	}
}

func TestNamesComeFromTheWholeDocument(t *testing.T) {
	whole := document("shapes", `"Unused"`, `"BulbList"`)
	added := *whole
	added.Objects = maps.Clone(whole.Objects)
	delete(added.Objects, "BulbList")
	p := must(Generate(Request{Root: "example/gen", Naming: naming, Added: []*schema.API{&added}, Whole: []*schema.API{whole}}))[0]
	if got := p.Names["list/Bulb"]; got != "BulbListInput" {
		t.Errorf("the list of Bulb is %s, which leaves the API's own BulbList no room", got)
	}
}

var naming = builtin.Registry().Naming
