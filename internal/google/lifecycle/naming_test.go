package lifecycle_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/provider/autoname"
)

func TestAStacksRuleNamesNewObjectsOnly(t *testing.T) {
	w := newWorld(t)
	old := w.checked("compute/v1:Network", `{}`, nil).Object
	for rule, want := range map[autoname.Rule]string{
		{Pattern: "prod-${name}"}: "/networks/prod-x",
		{Pattern: "No Good"}:      "No Good",
		{Disabled: true}:          autoname.Forbidden,
	} {
		request := provider.CheckRequest{URN: address("compute/v1:Network", "x"), Inputs: w.tree(`{}`), Suffix: "abc1234", Naming: rule}
		checked, err := w.Check(t.Context(), request)
		got := checked.ID
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || (err == nil) != strings.HasPrefix(want, "/") {
			t.Errorf("%+v: got %s, want %s", rule, got, want)
		}
		request.Old = &old
		if kept, err := w.Check(t.Context(), request); err != nil || kept.ID != old.ID {
			t.Errorf("%+v: the existing object became %s, %v", rule, kept.ID, err)
		}
	}
}
