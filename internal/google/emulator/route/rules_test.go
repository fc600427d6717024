package route

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/schema"
)

// TestRulesFitTheSchemas catches a misspelt collection, field or method, which
// would otherwise be a rule that silently never applies.
func TestRulesFitTheSchemas(t *testing.T) {
	x, err := NewIndex(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range rules.Names() {
		r, err := rules.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for method, reply := range r.Replies {
			if !takesReply(t, x, name, method, reply) {
				t.Errorf("%s.yaml: no version has a method %s that can give its reply", name, method)
			}
		}
		for word, kind := range r.Kinds {
			missing := slices.Concat(pathsOf(kind), tree.Keys(kind.Methods), []string{"the collection"})
			for module := range x.byModule {
				if strings.HasPrefix(module, name+"/") {
					missing = slices.DeleteFunc(missing, knownTo(t, x, module, word))
				}
			}
			if len(missing) > 0 {
				t.Errorf("%s.yaml, %s: no version has %q", name, word, missing)
			}
			for _, pattern := range patternsOf(kind) {
				if _, err := regexp.Compile(r.WithSets(pattern)); err != nil {
					t.Errorf("%s.yaml, %s: %v", name, word, err)
				}
			}
		}
	}
}

func takesReply(t *testing.T, x *Index, name, method string, reply tree.Object) bool {
	for module, e := range x.byModule {
		if e.Name != name {
			continue
		}
		api, err := x.Load(module)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range api.routes {
			if _, err := api.Codec.Check(r.Response, reply); r.Short == method && err == nil {
				return true
			}
		}
	}
	return false
}

func knownTo(t *testing.T, x *Index, module, word string) func(string) bool {
	api, err := x.Load(module)
	if err != nil {
		t.Fatal(err)
	}
	return func(path string) bool {
		for collection, kind := range api.Kinds {
			if kind.Word == word && (path == "the collection" || api.Route(collection+"."+path) != nil || hasPath(api, kind.Object, path)) {
				return true
			}
		}
		return false
	}
}

func hasPath(api *API, object, path string) bool {
	t := schema.Type{Kind: schema.Struct, Ref: object}
	if strings.HasPrefix(path, "_") { // the emulator's own note, which no read shows
		return true
	}
	var ok bool
	for step := range strings.SplitSeq(path, ".") {
		isElement := step == "*" || strings.Trim(step, "0123456789") == ""
		if isElement && t.Elem != nil {
			t = *t.Elem
		} else if _, t, ok = api.Codec.Member(t, strings.TrimSuffix(step, "?")); !ok {
			return false
		}
	}
	return true
}

func pathsOf(k *rules.Kind) []string {
	paths := slices.Concat(k.Returned, k.Vanishing,
		k.Unique, k.UpdateOmits, k.Writable, k.InputOnly, k.Dropped, k.Protection, k.Immutable, k.SetterOnly,
		k.Grows, k.Rises, k.KeptZeros, slices.Concat(k.Exclusive...), tree.Keys(k.Synonyms), tree.Keys(k.BuiltIn), tree.Keys(k.CreateReply),
		tree.Keys(k.Children),
		k.MaskPaths, k.MustRepeat, tree.Keys(k.References), tree.Keys(k.Transforms), tree.Keys(k.Initial))
	for _, c := range append([]rules.Case{k.Case}, k.Cases...) {
		paths = slices.Concat(paths, c.Unless, c.Required, tree.Keys(c.When), tree.Keys(c.Defaults), tree.Keys(c.Computed),
			tree.Keys(c.Ranges), tree.Keys(c.Patterns), tree.Keys(c.NotAbove))
	}
	for _, m := range k.Methods {
		paths = slices.Concat(paths, tree.Keys(m.Set), tree.Keys(m.Update), tree.Keys(m.Merge), tree.Keys(m.From), tree.Keys(m.AddAll),
			tree.Keys(m.RemoveAll))
	}
	return paths
}

func patternsOf(k *rules.Kind) []string {
	patterns := []string{k.Pattern}
	for _, c := range append([]rules.Case{k.Case}, k.Cases...) {
		patterns = slices.AppendSeq(slices.AppendSeq(patterns, maps.Values(c.When)), maps.Values(c.Patterns))
	}
	for _, f := range k.Fixtures {
		patterns = append(patterns, f.Match)
	}
	return patterns
}
