package publicapi

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
)

// These two methods are promoted from an internal type, so go doc does not list them.
func TestAnOutputNeitherPrintsNorEncodes(t *testing.T) {
	secret := purlin.Secret(purlin.String("canary"))
	for name, v := range map[string]any{
		"an Output": secret, "a pointer": &secret, "the zero Output": purlin.Output[[]int64]{},
		"a field": struct{ URL purlin.Output[string] }{secret}, "an entry": map[string]any{"url": secret},
	} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
			if text := fmt.Sprintf(verb, v); !strings.Contains(text, "use purlin.Sprintf") || strings.Contains(text, "canary") {
				t.Errorf("%s with %s: got %s, want the reminder", name, verb, text)
			}
		}
		if data, err := json.Marshal(v); err == nil || !strings.Contains(err.Error(), "use purlin.JSON") {
			t.Errorf("%s as JSON: got %s and %v, want the advice", name, data, err)
		}
	}
}
