package purlin

import (
	"encoding/json"
	"fmt"
	"testing"
)

func TestNumberLosesNoDigit(t *testing.T) {
	const large = Number("9007199254740993") // no float64 has it
	got := fmt.Sprintf("%d %v %s %05d %x %.2f %d %d %d", large, large, large, Number("42"), Number("255"), Number("0.5"), Number("0.5"),
		Number(""), Number("18446744073709551615"))
	if want := "9007199254740993 9007199254740993 9007199254740993 00042 ff 0.50 0.5 0 18446744073709551615"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if whole, err := large.Int(); whole != 9007199254740993 || err != nil {
		t.Errorf("got %d, %v", whole, err)
	}
	if _, err := Number("0.5").Int(); err == nil {
		t.Error("a fraction passes for a whole number")
	}
	if text, err := json.Marshal([]Number{large, ""}); string(text) != "[9007199254740993,null]" {
		t.Errorf("got %s, %v", text, err)
	}
	for _, bad := range []Number{"ten", "true", `"1"`, "[1]", "NaN"} {
		if text, err := json.Marshal(bad); err == nil {
			t.Errorf("%s passes for a number", text)
		}
	}
}
