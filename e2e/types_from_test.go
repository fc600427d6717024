package e2e

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// newerPubsub gives Topic a field, and the API a type, that the catalog lacks.
func newerPubsub() string {
	collection := func(plural, object string) string {
		return strings.NewReplacer("PLURAL", plural, "OBJECT", object).Replace(`"PLURAL": {"methods": {
			"create": {"httpMethod": "PUT", NAMED, "request": {"$ref": "OBJECT"}, "response": {"$ref": "OBJECT"}},
			"get": {"httpMethod": "GET", NAMED, "response": {"$ref": "OBJECT"}},
			"delete": {"httpMethod": "DELETE", NAMED, "response": {"$ref": "Empty"}}}}`)
	}
	named := func(plural, object string) string {
		return strings.ReplaceAll(collection(plural, object), "NAMED",
			`"path": "v1/{+name}", "flatPath": "v1/projects/{projectsId}/`+plural+`/{`+plural+`Id}",
			"parameters": {"name": {"location": "path", "type": "string", "required": true}}`)
	}
	return `{"name": "pubsub", "version": "v1", "revision": "20990101", "rootUrl": "https://pubsub.googleapis.com/",
		"schemas": {"Empty": {"type": "object"},
			"Topic": {"type": "object", "properties": {"name": {"type": "string"}, "flavour": {"type": "string", "description": "A taste."}}},
			"Relay": {"type": "object", "properties": {"name": {"type": "string"}, "hops": {"type": "integer", "format": "int32"}}}},
		"resources": {"projects": {"resources": {` + named("topics", "Topic") + "," + named("relays", "Relay") + `}}}}`
}

func TestNewerDocumentWorksAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, "newer", emulator.Options{})
	p.write("doc.json", strings.Replace(newerPubsub(), "A taste.", `*/\n}\nfunc init() { panic(\"injected\") }\n//go:embed x`, 1))
	p.ok("add", "--from", "doc.json", "pubsub/v1:Topic", "pubsub/v1:Relay")
	p.write("main.go", typesProgram("newer", `
ctx.Export("flavour", ok(pubsub.NewTopic(ctx, "t", &pubsub.TopicArgs{Flavour: purlin.String("mint")})).Flavour)
ctx.Export("hops", ok(pubsub.NewRelay(ctx, "r", &pubsub.RelayArgs{Hops: purlin.Int(37)})).Hops)`, "pubsub/v1"))
	p.does(plan.Summary{Create: 2}, "up", "--sandbox", "--yes")
	p.ok("output", "--sandbox").says("mint", "37")
	p.ok("preview", "--sandbox", "--expect-no-changes")
	p.does(plan.Summary{Delete: 2}, "destroy", "--sandbox", "--yes")
}

func TestBadDocumentsWriteNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "baddoc", emulator.Options{})
	files := func() map[string]string {
		found := map[string]string{}
		must(t, filepath.WalkDir(filepath.Dir(p.dir), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && entry.Name() != "doc.json" {
				found[path] = read(t, path)
			}
			return err
		}))
		return found
	}
	before, edit := files(), func(from, to string) string { return strings.Replace(newerPubsub(), from, to, 1) }
	refused := func(says string) {
		t.Helper()
		p.fails("add", "--from", "doc.json", "pubsub/v1:Topic").says("doc.json", says).omits("goroutine")
		if !maps.Equal(before, files()) {
			t.Errorf("the document that fails with %q changed the project", says)
		}
	}
	for says, document := range map[string]string{
		"line":            newerPubsub()[:300],
		"200 levels":      edit(`"revision"`, `"x": `+strings.Repeat("[", 500)+strings.Repeat("]", 500)+`, "revision"`),
		"Nowhere":         edit(`"$ref": "Empty"`, `"$ref": "Nowhere"`),
		"../../escape":    edit(`"name": "pubsub"`, `"name": "../../escape"`),
		"plain URL path":  edit(`"v1/{+name}"`, `"v1/../../{+name}"`),
		"--allow-host":    edit("pubsub.googleapis.com", "pubsub.googleapis.com.invalid"),
		"plain https URL": edit("https://pubsub", "http://pubsub"),
	} {
		p.write("doc.json", document)
		refused(says)
	}
	must(t, os.Truncate(filepath.Join(p.dir, "doc.json"), 257<<20))
	refused("256 MiB")
}
