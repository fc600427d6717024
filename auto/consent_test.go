package auto_test

import (
	"errors"
	"testing"

	"github.com/purlin-iac/purlin/auto"
)

func TestDataNeedsConsent(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.up(auto.Summary{Create: 2})
	f.Config = map[string]string{"location": "EU"}

	plan, err := f.Preview(t.Context(), auto.Options{})
	must(t, err)
	if step := plan.Steps[0]; step.DataLoss == "" || !step.NeedsConsent {
		t.Errorf("the step is not marked: %+v", step)
	}
	result, err := f.Up(t.Context(), auto.Options{Approve: func(*auto.Plan) error { return nil }})
	if problems := auto.Errors(err); !errors.Is(err, auto.ErrDataLoss) || len(problems) != 1 || problems[0].Resource.Name() != "logs" {
		t.Errorf("got %v, want a refusal for logs", err)
	}
	equal(t, "steps without consent", result.Summary, auto.Summary{})

	result, err = f.Up(t.Context(), auto.Options{AllowDataLoss: []string{"logs"}})
	must(t, err)
	equal(t, "steps with consent", result.Summary, auto.Summary{Replace: 1, Update: 1})

	f.Config["location"], f.Project.Sandbox.Disposable = "ASIA", true
	f.up(auto.Summary{Replace: 1, Update: 1})
}
