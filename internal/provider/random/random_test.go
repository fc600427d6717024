package random

import (
	"regexp"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func check(t *testing.T, kind, tagged string) (urn.URN, provider.Object, error) {
	var inputs value.Object
	if err := inputs.UnmarshalJSON([]byte(tagged)); err != nil {
		t.Fatal(err)
	}
	u := urn.New("dev", "shop", "", "purlin:random:"+kind, "r")
	checked, err := builtin{}.Check(t.Context(), provider.CheckRequest{URN: u, Inputs: inputs})
	return u, checked.Object, err
}

func TestCreate(t *testing.T) {
	for _, tc := range []struct{ kind, inputs, output, patterns string }{
		{"Id", `{}`, "hex", `^[0-9a-f]{8}$`},
		{"Id", `{"byteLength":16}`, "hex", `^[0-9a-f]{32}$`},
		{"Password", `{"length":null}`, "result", `^[a-zA-Z0-9]{32}$ [a-z] [A-Z] [0-9]`},
		{"Password", `{"length":4,"special":true}`, "result", `^....$ [a-z] [A-Z] [0-9] [^a-zA-Z0-9]`},
	} {
		u, object, err := check(t, tc.kind, tc.inputs)
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for range 50 {
			made, err := builtin{}.Create(t.Context(), provider.Mutation{URN: u, New: &object})
			result := made.Outputs[tc.output]
			for pattern := range strings.FieldsSeq(tc.patterns) {
				if err != nil || !regexp.MustCompile(pattern).MatchString(result.Text()) || result.IsSecret() != (tc.kind == "Password") {
					t.Fatalf("%+v: got %q, %v", tc, result.Text(), err)
				}
			}
			seen[result.Text()] = true
		}
		if len(seen) < 45 {
			t.Errorf("%+v: only %d different values", tc, len(seen))
		}
	}
}

func TestCheckRefuses(t *testing.T) {
	for _, tc := range [][3]string{{"Id", `{"byteLength":0}`, "from 1 to 1024"}, {"Password", `{"length":3}`, "length: 3 is out of range"},
		{"Password", `{"length":1025}`, "from 4 to 1024"}, {"Pet", `{}`, "no built-in type"}} {
		if _, _, err := check(t, tc[0], tc[1]); err == nil || !strings.Contains(err.Error(), tc[2]) {
			t.Errorf("%v: got %v", tc, err)
		}
	}
}

func TestAnyChangeReplaces(t *testing.T) {
	_, old, _ := check(t, "Password", `{}`)
	for inputs, want := range map[string]string{
		`{"length":32}`: "", `{"keepers":{"v":"2"}}`: "keepers", `{"length":{"$unknown":true}}`: "length",
	} {
		u, next, err := check(t, "Password", inputs)
		diff, _ := builtin{}.Plan(t.Context(), provider.PlanRequest{URN: u, Old: &old, New: &next})
		got := ""
		for _, change := range diff.Changes {
			if change.Replace {
				got += change.Path.String()
			}
		}
		preview, _ := builtin{}.Plan(t.Context(), provider.PlanRequest{URN: u, New: &next})
		if result := preview.Outputs["result"]; err != nil || got != want || !result.IsUnknown() || !result.IsSecret() {
			t.Errorf("%s: replaced for %q, with the outputs %v: %v", inputs, got, preview.Outputs, err)
		}
	}
}
