package purlintest_test

import (
	"testing"
	"testing/fstest"

	"github.com/purlin-iac/purlin/purlintest"
)

func TestTheProjectsPoliciesHold(t *testing.T) {
	t.Parallel()
	const rules = `rules: [{name: eu, types: [storage/v1:Bucket], require: 'name != "logs" || inputs.location == "EU"'}]`
	files := fstest.MapFS{"policies/rules.yaml": {Data: []byte(rules)}}
	stack := purlintest.New(t, purlintest.Options{Files: files})
	_ = stack.UpFails(buckets, "policy eu is violated")
	stack.Config["location"] = "EU"
	stack.Up(buckets)
	purlintest.New(t, purlintest.Options{Files: files, NoPolicies: true}).Up(buckets)
}
