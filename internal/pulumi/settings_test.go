package pulumi

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestSettingsBecomeTextAsTyped(t *testing.T) {
	given := value.List(value.String("3"), value.String("1.10"), value.String("007").Secret(), value.Int(4), value.Bool(true).Secret())
	want := value.List(value.String("3"), value.String("1.10"), value.String("007").Secret(), value.String("4"), value.String("true").Secret())
	if got := asText(given); !value.Identical(got, want) {
		t.Errorf("got %s, want %s", got.JSON(), want.JSON())
	}
}
