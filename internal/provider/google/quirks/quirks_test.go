package quirks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// A rule with a misspelt name would do nothing, in silence.
func TestBuiltInRulesNameRealThings(t *testing.T) {
	entries, err := builtIn.ReadDir("data")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".yaml")
		files, err := new(Library).load(name)
		if err != nil {
			t.Fatal(err)
		}
		for typeName, rules := range files[0].Types {
			paths := slices.Concat(rules.Replace, rules.Echoed, rules.Stable, rules.Unread, rules.Unordered, rules.Caseless,
				rules.Projects, rules.Bound, rules.Update.Paths, rules.Update.With, rules.Update.RemoveApart, rules.Late, rules.Sticky,
				rules.CreateOnly, rules.Mutable, rules.Update.Omit, slices.Concat(rules.Update.Together...))
			var methods []string
			for _, f := range rules.Fields {
				paths = append(paths, f.Path)
			}
			for _, setter := range rules.Setters {
				for _, set := range setter.Sets {
					paths = append(paths, set.Path)
				}
				methods = append(slices.AppendSeq(methods, maps.Values(setter.Methods)), setter.Method)
			}
			for _, list := range rules.Lists {
				paths, methods = append(paths, list.Path), append(methods, list.Add, list.Patch, list.Remove)
			}
			for _, method := range methods {
				if method != "" && !inSomeVersion(name, typeName, func(api *schema.API, r *schema.Resource) bool {
					return api.Methods[r.REST.Collection+"."+method] != nil || api.Methods[method] != nil
				}) {
					t.Errorf("%s: %s has no method %s", name, typeName, method)
				}
			}
			for _, path := range paths {
				if !inSomeVersion(name, typeName, func(api *schema.API, r *schema.Resource) bool {
					return leads(api, r.Object, path) || len(path) == 1 && r.Args.Find(path.Top()) != nil
				}) {
					t.Errorf("%s: %s has no field %s", name, typeName, path)
				}
			}
		}
	}
}

func inSomeVersion(name, typeName string, holds func(*schema.API, *schema.Resource) bool) bool {
	return slices.ContainsFunc(catalog.Tokens(), func(token string) bool {
		if !strings.HasPrefix(token, schema.Google+":"+name+"/") || !strings.HasSuffix(token, ":"+typeName) {
			return false
		}
		api, resource, err := catalog.Source().Resource(token)
		return err == nil && holds(api, resource)
	})
}

func leads(api *schema.API, object string, path value.Path) bool {
	t := schema.Type{Ref: object}
	for _, step := range path {
		key, named := step.Key()
		switch {
		case t.Elem != nil:
			t = *t.Elem
		case !named: // any field
			return api.Objects[t.Ref] != nil
		case api.Objects[t.Ref] != nil && api.Objects[t.Ref].Fields.Find(key) != nil:
			t = api.Objects[t.Ref].Fields.Find(key).Type
		default:
			return false
		}
	}
	return true
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"all: {update: {verb: POST}}":                     "not PATCH, PUT or none",
		"types: {A: {fields: [{path: a, pattern: '('}]}}": "A: the pattern of a",
		"all: {replace: ['']}":                            "a field path is empty",
		"all: {replace: ['a..b']}":                        "not a field path",
		"versions: {v1: {all: {setters: [{method: m}]}}}": "a setter needs",
		"all: {lists: [{path: a, add: b}]}":               "the list a needs",
		"all: {fields: [{path: a, shrink: no}]}":          "not replace or refuse",
		"all: {retry: [{status: 400}]}":                   "a part of the message",
		"all: {regionalHost: 'example.com/'}":             "not the part of a host",
	} {
		if _, err := parse("api.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "api.yaml") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
