package model

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestMarkFromStateReachesCopies(t *testing.T) {
	var outputs, attributes value.Object
	for text, into := range map[string]*value.Object{
		`{"labels": {"t": "made-up-token"}, "all_labels": {"t": "made-up-token"}, "block": {"pin": 7, "open": 1}}`:                  &outputs,
		`{"labels": {"t": {"$secret": "made-up-token"}}, "all_labels": {"t": "made-up-token"}, "block": [{"pin": {"$secret": 7}}]}`: &attributes,
	} {
		if err := into.UnmarshalJSON([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	const want = `{"all_labels":{"t":"[secret]"},"block":{"open":1,"pin":"[secret]"},"labels":{"t":"[secret]"}}`
	if got := MarkFromState(outputs, attributes).Value().String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
