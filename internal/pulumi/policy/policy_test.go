package policy

import (
	"regexp"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestAutonaming(t *testing.T) {
	for setting, want := range map[string]string{
		`{"mode":"verbatim"}`:         `^logs, deleted first$`,
		`{"mode":"disabled"}`:         `^, deleted first$`,
		`"{\"pattern\":\"${name}\"}"`: `^logs, deleted first$`,

		`{"pattern":"${organization}-${project}-${stack}-${config.team.ids[0]}"}`: `^organization-shop-dev-7, deleted first$`,
		`{"pattern":"${hex(3)}-${num(2)}-${string(4)}-${alphanum(5)}-${uuid}"}`:   `^[0-9a-f]{3}-\d\d-[a-z]{4}-\w{5}-[-0-9a-f]{36}$`,

		`{"mode":"verbatim","providers":{"gcp":{"mode":"default"}}}`:                         `^$`,
		`{"pattern":"a","providers":{"gcp":{"resources":{"gcp:x:Other":{"pattern":"c"}}}}}`:  `^a,`,
		`{"providers":{"gcp":{"pattern":"b","resources":{"gcp:x:Bucket":{"pattern":"c"}}}}}`: `^c,`,

		`{"mode":"exact"}`:                  `"exact" is not a mode`,
		`{"mode":"verbatim","pattern":"a"}`: `cannot go with`,
		`{"enforce":true}`:                  `needs a pattern`,
		`{"patern":"a"}`:                    `patern`,
		`{"pattern":"${hex}"}`:              `placeholder that does not exist`,
		`{"pattern":"${config.none}"}`:      `no setting none`,
		`{"pattern":"${config.key}"}`:       `is secret`,
	} {
		var config value.Object
		text := `{"shop:team":{"ids":[7]},"shop:key":{"$secret":"k"},"pulumi:autonaming":` + setting + `}`
		if err := config.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
		namings, err := ReadNamings(goal.Info{Project: "shop", Stack: "dev", Config: config})
		rule := namings.For("gcp:x:Bucket")
		got := rule.Name("logs", "0a1b2c3")
		if got != rule.Name("logs", "0a1b2c3") {
			t.Errorf("%s: an apply would not keep its plan's name", setting)
		}
		if rule.Repeats() {
			got += ", deleted first"
		}
		if err != nil {
			got = err.Error()
		}
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s: got %q, want %s", setting, got, want)
		}
	}
}
