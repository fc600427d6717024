package terraform

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/conformance/cloudtest"
	"github.com/purlin-iac/purlin/conformance/rig"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

// resource is one object as each tool declares it. See testdata/resources.yaml.
type resource struct {
	Name              string // Terraform's type
	Type              string // Purlin's
	Terraform, Purlin value.Object
	Edits             []edit
}

// edit is one change, as the paths that it sets in each tool's declaration.
type edit struct {
	Terraform, Purlin value.Object
	Differs           *difference
}

// difference is a known disagreement.
type difference struct {
	Terraform, Purlin string
	// Refusal is a part of Purlin's error, where it refuses the edit.
	Refusal  string
	Evidence string
}

const refuse = "refuse"

// TestSameEdits has each tool make every resource on an emulator of its own, and then plan each edit. No edit is applied.
func TestSameEdits(t *testing.T) {
	data, err := os.ReadFile("testdata/resources.yaml")
	check(t, err)
	var resources []resource
	check(t, yaml.UnmarshalStrict(data, &resources))

	var theirs []map[string]string
	t.Run("terraform", func(t *testing.T) { theirs = terraformPlans(t, resources) })

	purlin, err := rig.New(t.Context(), t.TempDir(), cloudtest.Start(t, emulator.Options{}))
	check(t, err)
	t.Cleanup(func() { check(t, purlin.Close()) })
	edits, listed := 0, 0
	for _, r := range resources {
		made := purlin.Declare(r.Type)
		if err := made.Up(t.Context(), plan.Create, r.Purlin); err != nil {
			t.Errorf("%s: %v", r.Type, err)
			continue
		}
		if err := made.Settled(t.Context(), r.Purlin); err != nil {
			t.Errorf("%s: %v", r.Type, err)
		}
		if theirs == nil {
			continue
		}
		for round, e := range r.Edits {
			ours, err := made.Preview(t.Context(), edited(t, r.Purlin, e.Purlin))
			if problem := e.judge(cmp.Or(theirs[round][r.Name], string(plan.Same)), string(ours), err); problem != "" {
				t.Errorf("%s, %s: %s", r.Name, e.Terraform.Value(), problem)
			}
			edits++
			if e.Differs != nil {
				listed++
			}
		}
	}
	t.Logf("resources: %d, edits: %d, listed differences: %d", len(resources), edits, listed)
}

// terraformPlans returns the actions by round and type. Starting the provider is what costs, so
// one plan holds the first edit of every resource, the next plan the second, and so on.
func terraformPlans(t *testing.T, resources []resource) []map[string]string {
	tf := newTofu(t, cloudtest.Start(t, emulator.Options{}).URL)
	declared := map[string]value.Object{}
	rounds := 0
	for _, r := range resources {
		declared[r.Name] = r.Terraform
		rounds = max(rounds, len(r.Edits))
	}
	tf.declare(declared)
	tf.run("apply", "-auto-approve", "-parallelism=64")
	if changes := tf.run("plan", "-parallelism=64"); len(changes) > 0 {
		t.Errorf("the emulator does not give back what the provider expects:%s", tf.showPlan())
	}

	plans := make([]map[string]string, rounds)
	for round := range plans {
		for _, r := range resources {
			declared[r.Name] = r.Terraform
			if round < len(r.Edits) {
				declared[r.Name] = edited(t, r.Terraform, r.Edits[round].Terraform)
			}
		}
		tf.declare(declared)
		plans[round] = tf.run("plan", "-refresh=false")
		for _, r := range resources {
			if action, changes := plans[round][r.Name]; changes && round >= len(r.Edits) {
				t.Errorf("%s has no edit in round %d, yet its plan is %s", r.Name, round, action)
			}
		}
	}
	return plans
}

func edited(t *testing.T, declared, changes value.Object) value.Object {
	for text, to := range changes {
		path, err := value.ParsePath(text)
		check(t, err)
		declared = declared.With(path, to)
	}
	return declared
}

// judge returns what is wrong with the two plans of an edit, if anything.
func (e edit) judge(theirs, ours string, refusal error) string {
	why := ""
	if refusal != nil {
		ours, why = refuse, ": "+refusal.Error()
	}
	found := "Terraform plans " + theirs + ", and Purlin " + ours + why
	known := e.Differs
	switch {
	case theirs == string(plan.Same):
		return "the edit changes nothing: " + found
	case known == nil && theirs == ours:
		return ""
	case known == nil:
		return found
	case theirs == ours:
		return "it is listed as a difference, but " + found
	case known.Terraform != theirs, known.Purlin != ours:
		return "it is listed as another difference: " + found
	case known.Evidence == "":
		return "the difference has no evidence"
	case ours == refuse && known.Refusal == "":
		return "the difference does not say how Purlin refuses: " + found
	case !strings.Contains(why, known.Refusal):
		return "it is refused for another reason: " + found
	}
	return ""
}
