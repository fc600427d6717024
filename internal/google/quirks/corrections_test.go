package quirks

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// builtInDocuments decodes and checks every built-in file, as a project's file would be.
func builtInDocuments(t *testing.T) map[string]checked {
	t.Helper()
	documents := map[string]checked{}
	for _, name := range builtInNames("") {
		documents[name] = builtInDocument(t, name)
	}
	return documents
}

// builtInNames lists the files of a folder of data, as builtInFile takes them.
func builtInNames(folder string) (names []string) {
	for _, path := range must(fs.Glob(builtIn, "data/"+folder+"*.yaml")) {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(path, "data/"), ".yaml"))
	}
	return names
}

func builtInDocument(t *testing.T, name string) checked {
	t.Helper()
	data := must(builtIn.ReadFile("data/" + name + ".yaml"))
	if _, err := parse(name, data); err != nil {
		t.Fatal(err)
	}
	return decoded(t, string(data))
}

// A correction that is misspelled, outdated or not yet packed would do nothing, in silence.
func TestEveryCorrectionShowsInTheCatalog(t *testing.T) {
	for name, whole := range builtInDocuments(t) {
		corrects := slices.ContainsFunc(whole.everySection(), func(s checkedSection) bool { return len(s.Objects)+len(s.Collections) > 0 })
		if !corrects {
			continue
		}
		shows := map[string]bool{}
		for _, entry := range catalog.Entries() {
			if entry.Package != schema.Google || entry.Name != name {
				continue
			}
			api := must(catalog.Load(entry.Package, entry.Module()))
			effects := collectionEffects(must(new(Library).Collections(name, entry.Version)), api)
			for _, s := range []checkedSection{whole.Section, whole.Versions[entry.Version]} {
				for object, b := range s.Objects {
					objectEffects(effects, object, b, api.Fields(object))
				}
			}
			for what, ok := range effects {
				shows[what] = shows[what] || ok
			}
		}
		if len(shows) == 0 {
			t.Errorf("%s corrects nothing in the catalog", name)
		}
		maps.DeleteFunc(shows, func(_ string, ok bool) bool { return ok })
		for what := range shows {
			t.Errorf("%s: %s shows in no version; mend it, or run go generate in the catalog", name, what)
		}
	}
}

func collectionEffects(collections map[string]Collection, api *schema.API) map[string]bool {
	shows := map[string]bool{}
	for collection, fix := range collections {
		shows[collection] = fix.Skip != "" && api.Skipped[collection] == fix.Skip
	}
	for _, r := range api.Resources {
		if fix, ok := collections[r.REST.Collection]; ok && r.REST.Create != "" && !r.REST.IsSingleton() {
			shows[r.REST.Collection] = cmp.Or(fix.Name, r.Name) == r.Name && cmp.Or(fix.ID, r.REST.IDStyle) == r.REST.IDStyle &&
				(fix.IDPattern == "" || r.Args.Find(r.REST.IDArg).Type.Pattern == fix.IDPattern)
		}
	}
	return shows
}

func objectEffects(shows map[string]bool, object string, b block[objectFacts], fields schema.Fields) {
	for _, m := range slices.Concat(b.Facts.Marks.list(true), cmp.Or(b.Not, &objectFacts{}).Marks.list(false)) {
		f := fields.Find(m.path.Top())
		shows[object+"."+m.path.Top()] = f != nil && f.Flags.Has(m.flag) == m.set
	}
	for name, pattern := range b.Facts.Patterns {
		f := fields.Find(name)
		shows["the pattern of "+object+"."+name] = f != nil && f.Type.Pattern == pattern
	}
	for _, further := range b.Also {
		objectEffects(shows, object, further, fields)
	}
}
