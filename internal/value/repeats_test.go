package value

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestRepeatsAreSharedAndNearRepeatsAreNot(t *testing.T) {
	part := func(last int) string { return fmt.Sprintf(`{"a":%q,"z":[%d]}`, strings.Repeat("x", largeText), last) }
	var decoder Decoder
	first, err := decoder.Object([]byte(`{"one":` + part(1) + `,"two":` + part(1) + `}`))
	if err != nil || !Shared(first["one"], first["two"]) {
		t.Fatalf("a repeat in one text is not shared: %v", err)
	}
	text := `{"also":` + part(1) + `,"near":` + part(2) + `,"secret":{"$secret":` + part(2) + `}}`
	second, err := decoder.Object([]byte(text))
	if err != nil || !Shared(first["one"], second["also"]) {
		t.Fatalf("a repeat of an earlier text is not shared: %v", err)
	}
	if string(second.AppendJSON(nil)) != text {
		t.Error("the tree is not what the text says")
	}
}

func TestARepeatCannotPassTheDepthLimit(t *testing.T) {
	nest := func(inner string) string {
		return strings.Repeat("[", MaxDepth-10) + inner + strings.Repeat("]", MaxDepth-10)
	}
	part := `{"a":"` + strings.Repeat("x", largeText) + `","b":` + nest("1") + `}`
	if _, err := ParseJSON([]byte("[" + part + "," + nest(part) + "]")); err == nil {
		t.Error("it was read")
	}
}

func TestEscapesMeanWhatJSONSays(t *testing.T) {
	for _, literal := range []string{
		`"a\n\"\\\b\f\r\t\u00e9"`, `"\/"`, `"\ud83d\ude00"`, `"\ud83d"`, `"\\x41"`, `"\x41"`, `"\a"`, `"\101"`, `"\u12"`, "\"\\n\xff\"",
	} {
		var want string
		wantErr := json.Unmarshal([]byte(literal), &want)
		if got, err := ParseJSON([]byte(literal)); (err != nil) != (wantErr != nil) || got.Text() != want {
			t.Errorf("%s: got %q and %v, want %q and %v", literal, got.Text(), err, want, wantErr)
		}
	}
}
