package secrets

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestLongSecretsAreFoundWholeAndByLine(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "setting-%d = on\n", i)
	}
	long := text.String()
	inputs := value.Object{"file": value.String(long).Secret(), "note": value.String("see setting-7 = on")}
	outputs := Spread(value.Object{
		"whole": value.String("<" + long + ">"), "line": value.String("bad: setting-1999 = on!"),
		"public": value.String("setting-7 = on"), "other": value.String("setting-2000 = on"),
	}, inputs)
	for key, want := range map[string]bool{"whole": true, "line": true, "public": false, "other": false} {
		if outputs[key].IsSecret() != want {
			t.Errorf("%s is secret: %t, want %t", key, !want, want)
		}
	}
	if got, want := NewScrubber(inputs).Scrub("<"+long+"> setting-12 = on"), "<"+Mask+"> "+Mask; got != want {
		t.Errorf("got %.80q, want %q", got, want)
	}
}
