package quirks

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func TestExtractedFactsHaveEvidenceAndFitEveryVersion(t *testing.T) {
	for _, name := range builtInNames(extracted) {
		if names := withoutEvidence(builtInDocument(t, name)); len(names) > 0 {
			t.Errorf("%s.yaml gives no evidence for %v", name, names)
		}
		for typeName, exists := range checkNames(t, name) {
			if !exists {
				t.Errorf("%s.yaml: no version has %s", name, typeName)
			}
		}
	}
}

// checkNames checks the fields and methods that a file names, and says of each of its types whether some version has it.
func checkNames(t *testing.T, name string) map[string]bool {
	f, found := must(builtInFile(name)), map[string]bool{}
	for _, entry := range catalog.Entries() {
		if entry.Package != schema.Google || extracted+entry.Name != name {
			continue
		}
		api := must(catalog.Load(entry.Package, entry.Module()))
		for _, s := range f.sections(entry.Version) {
			for typeName, node := range s.Types {
				exists := slices.Contains(entry.Types, typeName)
				found[typeName] = found[typeName] || exists
				if exists && typeStrays(&node, api, api.Resources[typeName]) != nil {
					t.Errorf("%s lacks %v", api.Token(typeName), typeStrays(&node, api, api.Resources[typeName]))
				}
			}
		}
	}
	return found
}

func TestAnExtractedOutputKeepsItsGoField(t *testing.T) {
	const token = schema.Google + ":sourcerepo/v1:Repo"
	library := &Library{}
	_, seen, err := library.Source(catalog.Source()).Resource(token)
	if err != nil || seen.Args.Find("size") != nil {
		t.Errorf("the provider takes size as an argument, or fails: %v", err)
	}
	code := must(library.ForCode(must(catalog.Load(schema.Google, "sourcerepo/v1"))))
	if code.Resources["Repo"].Args.Find("size") == nil {
		t.Error("a program that sets size no longer compiles")
	}
}

func TestFactsLeaveOutWhatIsOverridden(t *testing.T) {
	library := &Library{Dir: "quirks", FS: fstest.MapFS{"quirks/file.yaml": {Data: []byte(`
types:
  Instance:
    evidence: our trial
    mutable: [tier]
    not: {immutable: [kmsKeyName]}
    also: [{replace: [description]}, {mutable: [description]}]`)}}}
	var got []string
	for _, fact := range must(library.Facts("file", "v1", "Instance")) {
		got = append(got, fact.Key+" "+fact.Path.String()+": "+string(fact.Evidence))
	}
	for _, want := range []string{
		"mutable tier: quirks/file.yaml our trial", "not.immutable kmsKeyName: quirks/file.yaml our trial",
		"immutable fileShares[*].name: terraform google_filestore_instance",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
	for _, overridden := range []string{"immutable tier:", "immutable kmsKeyName:", "replace description:"} {
		if slices.ContainsFunc(got, func(fact string) bool { return strings.HasPrefix(fact, overridden) }) {
			t.Errorf("%q is still among the facts", overridden)
		}
	}
}
