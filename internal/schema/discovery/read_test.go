package discovery

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/schema"
)

func readShop(t *testing.T) *schema.API {
	t.Helper()
	data, err := os.ReadFile("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	api, err := Read(data)
	if err != nil {
		t.Fatal(err)
	}
	if err := api.Check(); err != nil {
		t.Fatal(err)
	}
	return api
}

func TestFields(t *testing.T) {
	api := readShop(t)
	text := schema.Type{Kind: schema.String}
	listOf := func(t schema.Type) schema.Type { return schema.Type{Kind: schema.List, Elem: &t} }
	for _, want := range (schema.Fields{
		{Name: "name", Type: text, Flags: schema.Identifier},
		{Name: "byFlag", Type: text, Flags: schema.OutputOnly},
		{Name: "byText", Type: text, Flags: schema.OutputOnly},
		{Name: "byTail", Type: text, Flags: schema.OutputOnly},
		{Name: "selfLink", Type: text, Flags: schema.OutputOnly},
		{Name: "stacked", Type: text, Flags: schema.Immutable | schema.InputOnly},
		{Name: "inProse", Type: text},
		{Name: "owner", Type: text, Flags: schema.Required},
		{Name: "perhaps", Type: text},
		{Name: "etag", Type: text, Flags: schema.Lock},
		{Name: "keyFingerprint", Type: text},
		{Name: "adminPassword", Type: text, Flags: schema.Secret},
		{Name: "code", Type: text},
		{Name: "count", Type: schema.Type{Kind: schema.Int, Format: "uint64"}},
		{Name: "photo", Type: schema.Type{Kind: schema.Bytes}},
		{Name: "tags", Type: listOf(text)},
		{Name: "tree", Type: listOf(schema.Type{Kind: schema.Any})},
		{Name: "size", Type: schema.Type{Kind: schema.Struct, Ref: "ShelfSizeInline"}},
		{Name: "slots", Type: listOf(schema.Type{Kind: schema.Struct, Ref: "ShelfSlotsItem"})},
		{Name: "extra", Type: schema.Type{Kind: schema.Map, Elem: &schema.Type{Kind: schema.Any}}},
	}) {
		if diff := cmp.Diff(&want, api.WithDocs(nil).Objects["Shelf"].Fields.Find(want.Name)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", want.Name, diff)
		}
	}
	if doc := api.Resources["Rack"].Doc; doc != "Holds things." {
		t.Errorf("the description is %q", doc)
	}
}

// summary lists arguments, with ! for a required one and ? for a parameter.
func summary(args schema.Fields) string {
	var names []string
	for _, f := range args {
		if f.Flags.Has(schema.Parameter) {
			f.Name += "?"
		}
		if f.Flags.Has(schema.Required) {
			f.Name += "!"
		}
		names = append(names, f.Name)
	}
	return strings.Join(names, " ")
}

func TestResources(t *testing.T) {
	api := readShop(t)
	type facts struct {
		Style             schema.IDStyle
		IDArg, Self, Args string
	}
	got := map[string]facts{}
	for name, r := range api.Resources {
		got[name] = facts{r.REST.IDStyle, r.REST.IDArg, r.REST.SelfPath, summary(r.Args)}
	}
	want := map[string]facts{
		"Rack": {schema.IDInQuery, "rackId", "v1/projects/{project}/locations/{location}/racks/{$id}",
			"adminPassword code count extra force? inProse keyFingerprint lampColour? location? name owner! perhaps photo " +
				"project? rackId? requestId? size slots stacked tags tree"},
		"Clerk":       {schema.IDInWrapper, "clerkId", "v1/projects/{project}/clerks/{$id}", "clerkId? project? title"},
		"Aisle":       {schema.IDInPath, "aisleId", "v1/projects/{project}/aisles/{$id}", "aisleId? name project?"},
		"FolderAisle": {schema.IDInFullName, "name", "v1/folders/{folderId}/aisles/{$id}", "folderId?! name"},
		"Sale":        {schema.IDFromServer, "", "v1/projects/{project}/sales/{$id}", "name project?"},
		"Box":         {schema.IDInBody, "boxReference.boxId", "v1/boxes/{$id}", "boxReference project?"},
		"Till":        {schema.IDInBody, "name", "projects/{project}/regions/{region}/tills/{$id}", "name project? region?"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("resources (-want +got):\n%s", diff)
	}
	for what, pair := range map[string][2]string{
		"root":            {api.RootURL, "https://shop.googleapis.com/"},
		"wrapper":         {api.Resources["Clerk"].REST.Wrapper, "clerk"},
		"dotted name":     {api.Resources["Rack"].REST.Renamed["lampColour"], "lamp.colour"},
		"project's name":  {api.Resources["Box"].REST.Renamed["project"], "projectId"},
		"reference":       {summary(api.Objects["BoxReference"].Fields), "boxId"},
		"patch":           {api.Resources["Rack"].REST.Patch, "projects.racks.patch"},
		"put":             {api.Resources["Till"].REST.Put, "tills.update"},
		"long-running":    {string(api.Methods["projects.racks.create"].Operation), string(schema.LongRunning)},
		"synchronous":     {string(api.Methods["projects.racks.patch"].Operation), ""},
		"compute's style": {string(api.Methods["tills.insert"].Operation), string(schema.Compute)},
		"skipped":         {api.Skipped["projects.wishes"], "it has no get method, so what was created cannot be read back"},
	} {
		if pair[0] != pair[1] {
			t.Errorf("%s: got %q, want %q", what, pair[0], pair[1])
		}
	}
}

func TestBadDocuments(t *testing.T) {
	with := func(rest string) string {
		return `{"name":"a","version":"v1","rootUrl":"https://a.googleapis.com/",` + rest + `}`
	}
	method := func(fields string) string { return with(`"methods":{"m":{"httpMethod":"GET",` + fields + `}}`) }
	for document, want := range map[string]string{
		``:                                "unexpected end",
		"{\n\n  oops":                     "line 3",
		`[]`:                              "a JSON array does not belong",
		`{}`:                              "no name",
		strings.Repeat("[", 201):          "200 levels",
		with(`"name":"../x"`):             "is not a word",
		with(`"version":"v1/.."`):         "is not a word",
		with(`"rootUrl":"http://a.com/"`): "not a plain https URL",
		with(`"rootUrl":"https://a.googleapis.com@b.example/"`):     "not a plain https URL",
		with(`"servicePath":"../"`):                                 "not a plain URL path",
		with(`"schemas":{"S":{"properties":{"f":{"$ref":"No"}}}}`):  `schema "S": field "f": it refers to the schema "No"`,
		with(`"schemas":{"S":{"properties":{"f":{"type":"odd"}}}}`): `type "odd" is unknown`,
		method(`"path":"https://b.example/"`):                       "not a plain URL path",
		method(`"httpMethod":"GET /"`):                              "httpMethod",
		method(`"response":{"$ref":"No"}`):                          `method "m": response`,
	} {
		if _, err := Read([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.90s: got %v, want %q", document, err, want)
		}
	}
	if _, err := Read(make([]byte, MaxSize+1)); err == nil || !strings.Contains(err.Error(), "256 MiB") {
		t.Errorf("an oversized document: %v", err)
	}
}

// Whichever string in a document is spoilt, it is either refused or read into a sound API.
func TestDamagedDocuments(t *testing.T) {
	data, err := os.ReadFile("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	pieces := strings.Split(string(data), `"`)
	for i := 1; i < len(pieces); i += 2 {
		for _, text := range []string{"", "{.}"} {
			damaged := slices.Clone(pieces)
			damaged[i] = text
			if api, err := Read([]byte(strings.Join(damaged, `"`))); err == nil {
				if err := api.Check(); err != nil {
					t.Errorf("with %q for %q: %v", text, pieces[i], err)
				}
			}
		}
	}
}

func TestSingular(t *testing.T) {
	for plural, want := range map[string]string{
		"policies": "policy", "addresses": "address", "indexes": "index", "caches": "cache", "batches": "batch",
		"databases": "database", "aliases": "alias", "timeSeries": "timeSeries", "queries": "query", "testMatrices": "testMatrix",
	} {
		if got := singular(plural); got != want {
			t.Errorf("%s: got %s, want %s", plural, got, want)
		}
	}
}
