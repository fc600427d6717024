package plan

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func tree(t *testing.T, text string) value.Value {
	t.Helper()
	var v value.Value
	if err := v.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatal(err)
	}
	return v
}

func paths(t *testing.T, texts ...string) []value.Path {
	t.Helper()
	parsed, err := Paths("option", texts)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

const unknown = `{"$unknown":true}`

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, replaceOn string
		want                     Action
		maybe                    bool
	}{
		"nothing changed":             {`{"a":1}`, `{"a":1}`, "a", Same, false},
		"another field":               {`{"a":1,"b":1}`, `{"a":1,"b":2}`, "a", Update, false},
		"replacement wins":            {`{"a":1,"b":1}`, `{"a":2,"b":2}`, "b", Replace, false},
		"an unknown may replace":      {`{"a":1,"b":1}`, `{"a":` + unknown + `,"b":2}`, "a", Replace, true},
		"a known change settles it":   {`{"a":{"x":1,"y":1}}`, `{"a":{"x":` + unknown + `,"y":2}}`, "a", Replace, false},
		"a wildcard":                  {`{"r":[{"p":1,"q":1}]}`, `{"r":[{"p":2,"q":1}]}`, "r[*].p", Replace, false},
		"a new parent with the field": {`{}`, `{"a":{"x":1}}`, "a.x", Replace, false},
		"a new parent without it":     {`{}`, `{"a":{"y":1}}`, "a.x", Update, false},
		"an unknown beside it":        {`{}`, `{"a":{"y":` + unknown + `}}`, "a.x", Update, false},
		"an unknown parent":           {`{}`, `{"a":` + unknown + `}`, "a.x", Replace, true},
	} {
		var changes []provider.Change
		for _, change := range value.Diff(tree(t, c.before), tree(t, c.after)) {
			changes = append(changes, provider.Change{Change: change})
		}
		if got, maybe := Decide(Annotate(changes, paths(t, c.replaceOn), nil)); got != c.want || maybe != c.maybe {
			t.Errorf("%s: %s (maybe %v), want %s (maybe %v)", name, got, maybe, c.want, c.maybe)
		}
	}
}

func TestIgnore(t *testing.T) {
	for _, c := range []struct{ path, inputs, live, want string }{
		{"a", `{"a":1,"b":1}`, `{"a":2,"b":2}`, `{"a":2,"b":1}`},
		{"a", `{"a":1}`, `{}`, `{}`},
		{"a.x", `{}`, `{"a":{"x":1,"y":1}}`, `{"a":{"x":1}}`},
		{"r[*].p", `{"r":[{"p":1,"q":1}]}`, `{"r":[{"p":2,"q":2},{"p":3}]}`, `{"r":[{"p":2,"q":1}]}`},
		{"r[*]", `{"r":[1,2,3]}`, `{"r":[9]}`, `{"r":[9]}`},
		{"a", `{"a":{"$secret":"new"}}`, `{"a":"old"}`, `{"a":{"$secret":"old"}}`},
	} {
		if got := Ignore(tree(t, c.inputs).Fields(), tree(t, c.live).Fields(), paths(t, c.path)).Value(); !value.Identical(got, tree(t, c.want)) {
			t.Errorf("ignoring %s in %s over %s gives %s, want %s", c.path, c.inputs, c.live, got, c.want)
		}
	}
}

func TestConforms(t *testing.T) {
	for _, c := range []struct {
		planned, actual string
		want            bool
	}{
		{`{"a":` + unknown + `,"b":1}`, `{"a":[1],"b":1}`, true},
		{`{"a":` + unknown + `}`, `{}`, true},
		{`{"a":{"$secret":{"x":` + unknown + `}}}`, `{"a":{"$secret":{"x":1}}}`, true},
		// An absent element is left out of its list, and an absent entry of its map.
		{`{"l":[` + unknown + `,"b"]}`, `{"l":["b"]}`, true},
		{`{"l":[` + unknown + `,"b"]}`, `{"l":["a","c"]}`, false},
		{`{"l":["a"]}`, `{"l":["a","b"]}`, false},
		{`{"a":` + unknown + `,"b":1}`, `{"a":1,"b":2}`, false},
		{`{}`, `{"a":1}`, false},
	} {
		if got := Conforms(tree(t, c.planned), tree(t, c.actual)); got != c.want {
			t.Errorf("Conforms(%s, %s) = %v", c.planned, c.actual, got)
		}
	}
}

func TestMatches(t *testing.T) {
	u := urn.New("dev", "p", "", "google-native:compute/v1:Network", "main[0]")
	for pattern, want := range map[string]bool{
		string(u): true, "main[0]": true, "main*": true, "compute/v1:Network": true, "compute/*:Network::main*": true, "google-native:*": true,
		"main": false, "Network": false, "kubernetes:*": false, "main[0]*]": false, "": false,
	} {
		if got := Matches(pattern, u); got != want {
			t.Errorf("Matches(%q) = %v", pattern, got)
		}
	}
}

func TestSuffixDependsOnSeedURNAndGeneration(t *testing.T) {
	seen := map[string]bool{}
	for _, seed := range []string{"a", "b"} {
		for _, u := range []urn.URN{"x", "y"} {
			for serial := range int64(2) {
				seen[Suffix(&state.Snapshot{Meta: state.Meta{Seed: seed}, Serial: serial}, u)] = true
			}
		}
	}
	// Saved plans hold automatic names, so the derivation must never change.
	if len(seen) != 8 || !seen["58d4326"] {
		t.Errorf("the suffixes are %v", seen)
	}
}
