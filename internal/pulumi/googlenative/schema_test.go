package googlenative_test

import (
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
)

func TestTheSchemaHasTypesOfEveryShape(t *testing.T) {
	text, err := googlenative.Schema()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"storage/v1:Bucket", "servicenetworking/v1:Connection", "cloudbilling/v1:ProjectBillingInfo"} {
		if !strings.Contains(text, `"google-native:`+name+`":`) {
			t.Errorf("it lacks %s", name)
		}
	}
}
