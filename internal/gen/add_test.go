package gen

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/discovery"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// snapshot returns every file and folder below dir.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		files[path] = ""
		if err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

var packages = builtin.Registry()

func add(t *testing.T, dir string, from *schema.API, types ...string) (Added, error) {
	req := AddRequest{Packages: packages, Dir: dir, Module: "example", Types: types, FactsOnly: true}
	if from != nil {
		req.From = []*schema.API{from}
	}
	return Add(t.Context(), req)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// topics is a small stand-in for a newer document of an API in the catalog.
const topics = `{"name": "pubsub", "version": "v1", "revision": "20990101", "rootUrl": "https://pubsub.googleapis.com/",
"schemas": {"Topic": {"properties": {"name": {"type": "string"}, "novelty": {"type": "string", "description": "Brand new."}}}},
"resources": {"projects": {"resources": {"topics": {"methods": {
  "create": {"httpMethod": "POST", "path": "v1/projects/{project}/topics", "request": {"$ref": "Topic"}},
  "get": {"httpMethod": "GET", "path": "v1/projects/{project}/topics/{topic}", "response": {"$ref": "Topic"}}}}}}}}`

func document(edits ...string) *schema.API {
	return must(discovery.Read([]byte(strings.NewReplacer(edits...).Replace(topics))))
}

func TestCatalogTypesCompile(t *testing.T) {
	dir := t.TempDir()
	added := must(add(t, dir, nil, "compute/alpha:Reservation", "compute/alpha:Autoscaler", "compute/alpha:InstanceTemplate",
		"compute/alpha:InstanceGroupManager", "compute/beta:NodeTemplate", "deploymentmanager/alpha:Deployment",
		"core/v1:ConfigMap", "core/v1:ConfigMapPatch", "apps/v1:StatefulSet"))
	var imports []string
	for _, p := range added.Packages {
		imports = append(imports, p.Name+" "+p.ImportPath)
	}
	if diff := cmp.Diff([]string{
		"compute example/gen/google/compute/alpha", "compute example/gen/google/compute/beta",
		"deploymentmanager example/gen/google/deploymentmanager/alpha", "appsv1 example/gen/kubernetes/apps/v1",
		"corev1 example/gen/kubernetes/core/v1", "metav1 example/gen/kubernetes/meta/v1",
	}, imports); diff != "" {
		t.Errorf("packages (-want +got):\n%s", diff)
	}
	const runtime = "github.com/purlin-iac/purlin"
	root := filepath.ToSlash(must(filepath.Abs("../..")))
	write(t, filepath.Join(dir, "go.mod"), "module example\ngo 1.26.8\nrequire "+runtime+" v0.0.0\nreplace "+runtime+` => "`+root+`"`)
	write(t, filepath.Join(dir, "uses.go"), string(must(os.ReadFile("testdata/uses.go.txt"))))
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir = dir
	if out, err := build.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}

	schemas := must(Open(dir, packages))
	for token, methods := range map[string][]string{
		"google-native:compute/alpha:Reservation":          {"reservations.resize", "zoneOperations.get", "zoneOperations.wait"},
		"google-native:deploymentmanager/alpha:Deployment": {"deployments.stop", "manifests.get", "operations.get"},
	} {
		api, _, err := schemas.Resource(token)
		if err != nil || api.Methods["networks.insert"] != nil || api.Resources["TypeProvider"] != nil {
			t.Fatalf("%s is not served from the trimmed record: %v", token, err)
		}
		for _, method := range methods {
			if api.Methods[method] == nil {
				t.Errorf("%s lacks %s", token, method)
			}
		}
	}
}

func TestOrderAndRepetitionChangeNothing(t *testing.T) {
	types := []string{"apps/v1:StatefulSet", "pubsub/v1:Topic", "core/v1:PersistentVolumeClaim", "pubsub/v1:Subscription"}
	atOnce, inTurn, racing := t.TempDir(), t.TempDir(), t.TempDir()
	if !must(add(t, atOnce, nil, types...)).Changed || must(add(t, atOnce, nil, types...)).Changed || must(add(t, atOnce, nil)).Changed {
		t.Error("the first Add alone must report a change")
	}
	var adds sync.WaitGroup
	for _, word := range types {
		must(add(t, inTurn, nil, word))
		adds.Go(func() { must(add(t, racing, nil, word)) })
	}
	adds.Wait()
	for _, dir := range []string{inTurn, racing} {
		if diff := cmp.Diff(snapshot(t, atOnce), snapshot(t, dir)); diff != "" {
			t.Errorf("(-at once +one by one):\n%s", diff)
		}
	}
}

func TestAFailedAddLeavesNoTrace(t *testing.T) {
	for name, tc := range map[string]struct{ file, text, word, want string }{
		"unknown type":     {word: "pubsub/v1:Topik", want: "did you mean google-native:pubsub/v1:Topic?"},
		"a user's file":    {"gen/kubernetes/meta/v1/" + sourceFile, "package mine", "core/v1:Secret", "Purlin did not write it"},
		"a file as folder": {"gen/kubernetes", "notes", "core/v1:Secret", "kubernetes"},
		"newer format":     {"gen/google/a/v1/" + namesFile, `{"format": 99}`, "core/v1:Secret", "upgrade Purlin"},
		"merge conflict":   {"gen/google/a/v1/" + schemaFile, "<<<<<<<", "core/v1:Secret", "damaged"},
		"code as a name": {"gen/google/a/v1/" + namesFile, `{"format": 1, "names": {"a": "B; c"}}`,
			"core/v1:Secret", "not an exported Go name"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			must(add(t, dir, nil, "pubsub/v1:Topic"))
			if tc.file != "" {
				write(t, filepath.Join(dir, tc.file), tc.text)
			}
			before := snapshot(t, dir)
			_, err := add(t, dir, nil, "pubsub/v1:Snapshot", tc.word)
			wantError(t, err, tc.want)
			if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
				t.Errorf("(-before +after):\n%s", diff)
			}
		})
	}
}

func TestASuppliedDocumentOutranksTheCatalog(t *testing.T) {
	dir := t.TempDir()
	must(add(t, dir, nil, "pubsub/v1:Topic", "pubsub/v1:Schema"))
	write(t, filepath.Join(dir, "gen/google/pubsub/v1/mine.go"), "package pubsub")
	before := must(Open(dir, packages)).Hash()
	must(add(t, dir, document("20990101", "20200101"))) // even an older one
	must(add(t, dir, nil, "pubsub/v1:Snapshot"))

	schemas := must(Open(dir, packages))
	if _, topic, err := schemas.Resource("google-native:pubsub/v1:Topic"); err != nil || topic.Args.Find("novelty") == nil {
		t.Errorf("the new field is lost: %v", err)
	}
	if _, _, err := schemas.Resource("google-native:pubsub/v1:Subscription"); err != nil {
		t.Errorf("the catalog is hidden: %v", err)
	}
	if got := must(schemas.Added()); len(got) != 3 {
		t.Errorf("the added types are %v", got)
	}
	if schemas.Hash() == before {
		t.Error("the hash did not change")
	}
	files := snapshot(t, dir)
	if !strings.Contains(files["gen/google/pubsub/v1/"+sourceFile], "Novelty") || files["gen/google/pubsub/v1/mine.go"] == "" {
		t.Error("the source lacks the new field, or the user's file is gone")
	}
}

func TestATokenKeepsItsCollection(t *testing.T) {
	dir := t.TempDir()
	must(add(t, dir, document(`"pubsub"`, `"mine"`, `"projects"`, `"folders"`)))
	newer := document(`"pubsub"`, `"mine"`, `"projects"`, `"folders"`)
	inProject := document(`"pubsub"`, `"mine"`)
	inFolder := *newer.Resources["Topic"]
	inFolder.Name = "FolderTopic"
	newer.Resources = map[string]*schema.Resource{"FolderTopic": &inFolder}
	must(add(t, dir, overlay(inProject, newer), "mine/v1:Topic"))
	if _, r, err := must(Open(dir, packages)).Resource("google-native:mine/v1:Topic"); err != nil || r.REST.Collection != "folders.topics" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestProseOnlyOnRequest(t *testing.T) {
	dir := t.TempDir()
	for _, factsOnly := range []bool{false, true} {
		must(Add(t.Context(), AddRequest{Packages: packages, Dir: dir, Module: "example",
			Types: []string{"pubsub/v1:Topic"}, From: []*schema.API{document()}, FactsOnly: factsOnly}))
		for _, name := range []string{sourceFile, schemaFile} {
			if has := strings.Contains(snapshot(t, dir)["gen/google/pubsub/v1/"+name], "Brand new."); has == factsOnly {
				t.Errorf("with FactsOnly %v, prose in %s: %v", factsOnly, name, has)
			}
		}
	}
}

func TestOpen(t *testing.T) {
	dir := t.TempDir()
	if _, _, err := must(Open(dir, packages)).Resource("kubernetes:core/v1:Secret"); err != nil {
		t.Errorf("without a gen folder: %v", err)
	}
	must(add(t, dir, document(`"pubsub"`, `"mine"`)))
	schemas, path := must(Open(dir, packages)), filepath.Join(dir, "gen/google/mine/v1", schemaFile)
	_, _, err := schemas.Resource("google-native:mine/v1:Topik")
	wantError(t, err, "did you mean google-native:mine/v1:Topic?")

	record := string(must(os.ReadFile(path)))
	write(t, path, strings.ReplaceAll(record, "\n", "\r\n"))
	if must(Open(dir, packages)).Hash() != schemas.Hash() {
		t.Error("line endings change the hash")
	}
	write(t, path, strings.Replace(record, `"object":"Topic"`, `"object":"Gone"`, 1))
	_, _, err = must(Open(dir, packages)).Resource("google-native:mine/v1:Topic")
	wantError(t, err, "damaged")
	write(t, path, strings.Replace(record, `"format":1`, `"format":2`, 1))
	_, err = Open(dir, packages)
	wantError(t, err, "upgrade Purlin")
}
