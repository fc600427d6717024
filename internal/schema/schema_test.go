package schema

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestParseToken(t *testing.T) {
	for text, want := range map[string]Token{
		"google-native:compute/alpha:Reservation": {"google-native", "compute/alpha", "Reservation"},
		"tofu:hashicorp/tls:PrivateKey":           {"tofu", "hashicorp/tls", "PrivateKey"},
		"compute/v1:Network":                      {}, "purlin:random:Id": {}, ":a/b:C": {}, "p:a/b:": {}, "p:a/b/c:D": {}, "p:a/b:C:D": {},
	} {
		got, ok := ParseToken(text)
		if got != want || ok != (got.String() == text) {
			t.Errorf("%s: got %#v and %v, want %#v", text, got, ok, want)
		}
	}
}

// Projects have these numbers in their gen folders.
func TestStoredFlagsKeepTheirMeaning(t *testing.T) {
	for stored, want := range map[string]Flags{
		"1": OutputOnly, "4": Required, "128": Secret, "1024": Parameter, "2048": Computed, "4096": WriteOnly, "8192": Nullable,
	} {
		text := `{"name":"a","type":{"kind":"string"},"flags":` + stored + `}`
		var field Field
		if err := json.Unmarshal([]byte(text), &field); err != nil || field.Flags != want {
			t.Errorf("%s: got %d and %v", stored, field.Flags, err)
		}
		if written, err := json.Marshal(field); err != nil || string(written) != text {
			t.Errorf("%s is written back as %s: %v", text, written, err)
		}
	}
}

func TestSetsAndBlocksAreChecked(t *testing.T) {
	object, text := Type{Kind: Struct, Ref: "O"}, Type{Kind: String}
	for name, tc := range map[string]struct {
		of   Type
		want string
	}{
		"a set of blocks":  {Type{Kind: List, Elem: &object, Set: true, Block: true}, ""},
		"a map as a set":   {Type{Kind: Map, Elem: &text, Set: true}, "is no list"},
		"a block of texts": {Type{Kind: List, Elem: &text, Block: true}, "holds no object"},
		"a nested mistake": {Type{Kind: List, Elem: &Type{Kind: String, Set: true}}, "is no list"},
	} {
		api := API{Objects: map[string]*Object{"O": {Fields: Fields{{Name: "f", Type: tc.of}}}}}
		err := api.Check()
		if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
}
