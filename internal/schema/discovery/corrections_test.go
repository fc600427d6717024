package discovery

import (
	"cmp"
	"maps"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// A correction that is misspelt, outdated or not yet packed would do nothing, in silence.
func TestEveryCorrectionShowsInTheCatalog(t *testing.T) {
	files, err := correctionFiles.ReadDir("corrections")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, shows := strings.TrimSuffix(file.Name(), ".yaml"), map[string]bool{}
		for _, entry := range catalog.Entries() {
			if entry.Package != schema.Google || entry.Name != name {
				continue
			}
			api, err := catalog.Load(entry.Package, entry.Module())
			if err != nil {
				t.Fatal(err)
			}
			c, err := correctionsFor(name, entry.Version)
			if err != nil {
				t.Fatal(err)
			}
			for what, ok := range effects(c, api) {
				shows[what] = shows[what] || ok
			}
		}
		if len(shows) == 0 {
			t.Errorf("%s corrects nothing in the catalog", file.Name())
		}
		maps.DeleteFunc(shows, func(_ string, ok bool) bool { return ok })
		for what := range shows {
			t.Errorf("%s: %s shows in no version; mend it, or run go generate in the catalog", file.Name(), what)
		}
	}
}

func effects(c corrections, api *schema.API) map[string]bool {
	shows := map[string]bool{}
	for collection, fix := range c.Collections {
		shows[collection] = fix.Skip != "" && api.Skipped[collection] == fix.Skip
	}
	for _, r := range api.Resources {
		if fix, ok := c.Collections[r.REST.Collection]; ok && r.REST.Create != "" {
			shows[r.REST.Collection] = cmp.Or(fix.Name, r.Name) == r.Name && cmp.Or(fix.ID, r.REST.IDStyle) == r.REST.IDStyle &&
				(fix.IDPattern == "" || r.Args.Find(r.REST.IDArg).Type.Pattern == fix.IDPattern)
		}
	}
	for path, words := range c.Fields {
		name, cleared := strings.CutPrefix(words[0], "not ")
		f := fieldAt(api, path)
		shows[path] = f != nil && f.Flags.Has(flagNamed(name)) != cleared
	}
	for path, pattern := range c.Patterns {
		f := fieldAt(api, path)
		shows["the pattern of "+path] = f != nil && f.Type.Pattern == pattern
	}
	return shows
}
