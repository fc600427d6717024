package gen

import (
	"slices"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider/registry"
)

func TestALibrarysSchemasCount(t *testing.T) {
	const token = "google-native:mine/v1:Topic"
	library := func(module string, edits ...string) registry.Library {
		dir := t.TempDir()
		must(add(t, dir, document(append(edits, `"pubsub"`, `"mine"`)...)))
		return registry.Library{Module: module, Dir: dir}
	}
	plain, other := library("x.io/plain"), library("x.io/other", "novelty", "oddity")
	wider := library("x.io/wider", `"novelty":`, `"oddity": {"type": "string"}, "novelty":`)
	dir := t.TempDir()

	schemas := must(Open(dir, packages, plain))
	if !slices.Contains(must(schemas.Added()), token) || len(must(schemas.Own())) > 0 {
		t.Errorf("the types are %v", must(schemas.Added()))
	}
	if schemas.Hash() == must(Open(dir, packages, other)).Hash() {
		t.Error("a saved plan would outlive a change to a library's schema")
	}
	_, _, err := must(Open(dir, packages, plain, other)).Resource(token)
	wantError(t, err, "the library x.io/plain and the library x.io/other describe "+token+" differently, at oddity")
	if _, r, err := must(Open(dir, packages, plain, other, wider)).Resource(token); err != nil || r.Args.Find("oddity") == nil {
		t.Errorf("the description that covers the others must serve: got %v, %v", r, err)
	}
}
