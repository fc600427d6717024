package quirks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

// A rule with a misspelt name would do nothing, in silence.
func TestBuiltInRulesNameRealThings(t *testing.T) {
	for _, name := range builtInNames("") {
		f, err := builtInFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for typeName, node := range f.Section.Types {
			// Each name must be real in some version of the API.
			missing, versions := map[string]int{}, 0
			for _, token := range catalog.Tokens() {
				if !strings.HasPrefix(token, schema.Google+":"+name+"/") || !strings.HasSuffix(token, ":"+typeName) {
					continue
				}
				api, resource, err := catalog.Source().Resource(token)
				if err != nil {
					t.Fatal(err)
				}
				versions++
				for _, s := range typeStrays(&node, api, resource) {
					missing[s.what]++
				}
			}
			if maps.DeleteFunc(missing, func(_ string, count int) bool { return count < versions }); versions == 0 || len(missing) > 0 {
				t.Errorf("%s: the %d versions of %s lack %v", name, versions, typeName, slices.Collect(maps.Keys(missing)))
			}
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"all: {update: {verb: POST}}":                     "not PATCH, PUT or none",
		"types: {A: {fields: [{path: a, pattern: '('}]}}": "A: the pattern of a",
		"all: {exclusive: [[a]]}":                         "two fields or more",
		"all: {exclusive: [[a, 'b[*].c']]}":               "has a wildcard",
		"all: {timeout: -1h}":                             "negative",
		"all: {timeout: 90}":                              "timeout",
		"all: {replace: ['']}":                            "a field path is empty",
		"all: {replace: ['a..b']}":                        "not a field path",
		"versions: {v1: {all: {setters: [{method: m}]}}}": "a setter needs",
		"all: {lists: [{path: a, add: b}]}":               "the list a needs",
		"all: {fields: [{path: a, shrink: no}]}":          "not replace or refuse",
		"all: {clashes: [{same: [a]}]}":                   "a clash needs a reason",
		"all: {also: [{secret: ['']}]}":                   "a field path is empty",
		"all: {not: {secrets: [a]}}":                      `did you mean "secret"`,
		"objects: {A: {secret: [a.b]}}":                   "not the name of one field",
		"collections: {a: {id: header}}":                  "not query, body",
		"all: {retry: [{status: 400}]}":                   "a part of the message",
		"all: {regionalHost: 'example.com/'}":             "not the part of a host",
	} {
		_, err := parse("api.yaml", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "api.yaml") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
