package google

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
	"github.com/purlin-iac/purlin/internal/value"
)

// instanceOf reads a type without its google_, a space, and attributes in YAML.
func instanceOf(t *testing.T, text string) *terraform.Instance {
	t.Helper()
	name, attributes, _ := strings.Cut(text, " ")
	var object value.Object
	if err := yaml.Unmarshal([]byte(attributes), &object); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	provider := terraform.Provider{Namespace: "hashicorp", Name: "google"}
	return &terraform.Instance{Type: "google_" + name, Attributes: object, Provider: provider}
}

func mapAll(t *testing.T, texts ...string) (all []terraform.Mapping) {
	t.Helper()
	var instances []*terraform.Instance
	for _, text := range texts {
		instances = append(instances, instanceOf(t, text))
	}
	mappings, err := Mapper{}.Map(t.Context(), instances)
	if err != nil {
		t.Fatal(err)
	}
	for _, instance := range instances {
		all = append(all, mappings[instance])
	}
	return all
}

func describe(m terraform.Mapping) string {
	var words []string
	for _, o := range m.Objects {
		words = append(words, strings.TrimPrefix(o.Token, schema.Google+":"), o.ID)
		for _, detail := range []struct {
			holds bool
			text  string
		}{
			{len(o.Inputs) > 0, "inputs " + o.Inputs.Value().String()}, {len(o.Issued) > 0, "issued " + o.Issued.Value().String()},
			{len(o.Omit) > 0, fmt.Sprint("omit ", o.Omit)}, {o.Protect, "protect"}, {o.Retain, "retain"},
		} {
			if detail.holds {
				words = append(words, detail.text)
			}
		}
	}
	if m.Covered {
		return "covered"
	} else if words == nil {
		return "hosted"
	}
	return strings.Join(words, " ")
}

func TestStates(t *testing.T) {
	data, err := os.ReadFile("testdata/states.txt")
	if err != nil {
		t.Fatal(err)
	}
	for state := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		var instances, want []string
		for line := range strings.SplitSeq(state, "\n") {
			if result, isResult := strings.CutPrefix(line, "  "); isResult {
				want = append(want, result)
			} else if !strings.HasPrefix(line, "#") {
				instances = append(instances, line)
			}
		}
		for i, mapping := range mapAll(t, instances...) {
			if got := describe(mapping); got != want[i] {
				t.Errorf("%s\n got %s\nwant %s", instances[i], got, want[i])
			}
		}
	}
}

func TestIDsOfAllTypes(t *testing.T) {
	data, err := os.ReadFile("testdata/ids.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		row := strings.Split(line, "\t")
		got := "-"
		if objects := mapAll(t, fmt.Sprintf("%s {id: %q}", strings.TrimPrefix(row[0], "google_"), row[1]))[0].Objects; len(objects) > 0 {
			got = strings.TrimPrefix(objects[0].Token, schema.Google+":")
		}
		if got != row[2] {
			t.Errorf("%s with the id %s is %s, want %s", row[0], row[1], got, row[2])
		}
	}
}

// Each template must lead to a type.
func TestRulesFitTheCatalog(t *testing.T) {
	for start, module := range rules().APIs {
		if module != "" && versions()[module] == nil {
			t.Errorf("%s: the catalog has no %s", start, module)
		}
	}
	for name, r := range rules().Types {
		if strings.Contains(r.Type, ":") && !catalog.Has(schema.Google+":"+r.Type) {
			t.Errorf("%s: the catalog has no %s", name, r.Type)
		}
		texts := slices.Concat(r.Omit, slices.Collect(maps.Keys(r.Inputs)))
		if r.Parent != nil {
			texts = append(texts, r.Parent.Omit...)
		}
		if slices.ContainsFunc(paths(texts), func(path value.Path) bool { return len(path) == 0 }) {
			t.Errorf("%s: one of %q is no path", name, texts)
		}
		if len(r.ID) == 0 || strings.ContainsAny(r.ID[0], "+.") {
			continue // testdata/states.txt has these
		}
		var attributes []string
		for word := range strings.SplitSeq(r.ID[0], "/") {
			if strings.HasPrefix(word, "{") {
				attributes = append(attributes, strings.Trim(word, "{=%}")+": x")
			}
		}
		if strings.HasSuffix(name, "_iam") {
			name += "_member"
		}
		if got := mapAll(t, name+" {"+strings.Join(attributes, ", ")+"}")[0]; len(got.Objects) == 0 {
			t.Errorf("%s: %s is the name of no type", name, r.ID[0])
		}
	}
}

func TestOtherProvidersAreLeftAlone(t *testing.T) {
	for source, want := range map[string]int{"hashicorp/google-beta": 1, "acme/google": 0} {
		instance := instanceOf(t, "pubsub_topic {id: projects/p/topics/t}")
		instance.Provider.Namespace, instance.Provider.Name, _ = strings.Cut(source, "/")
		mappings, err := Mapper{}.Map(t.Context(), []*terraform.Instance{instance})
		if got := len(mappings[instance].Objects); err != nil || got != want {
			t.Errorf("%s: %d objects, %v", source, got, err)
		}
	}
}
