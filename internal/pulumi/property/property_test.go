package property_test

import (
	"errors"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// spelt writes out the tags that the cases abbreviate.
func spelt(text string) []byte {
	tag := func(t property.Tag) string { return `"` + property.TagKey + `":"` + string(t) + `"` }
	return []byte(strings.NewReplacer("SECRET", tag(property.Secret), "OUTPUT", tag(property.Output), "ASSET", tag(property.Asset),
		"NOVEL", tag("ffff"), "UNKNOWN", `"`+property.Unknown+`"`).Replace(text))
}

func wire(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	s := new(structpb.Struct)
	if err := protojson.Unmarshal(spelt(text), s); err != nil {
		t.Fatal(err)
	}
	return s
}

func ours(t *testing.T, text string) (o value.Object) {
	t.Helper()
	if err := o.UnmarshalJSON(spelt(text)); err != nil {
		t.Fatal(err)
	}
	return o
}

func TestDecodeAndBack(t *testing.T) {
	for pulumi, purlin := range map[string]string{
		`{"n":3,"f":0.5,"l":[true,null,""],"o":{}}`:             `{"n":3,"f":0.5,"l":[true,null,""],"o":{}}`,
		`{"a":[{"b":UNKNOWN}]}`:                                 `{"a":[{"b":{"$unknown":true}}]}`,
		`{"a":"3eeb2bf0-c639-47a8-9e75-3b44932eb421"}`:          `{"a":{"$unknown":true}}`,
		`{"a":{SECRET,"value":{"b":UNKNOWN}}}`:                  `{"a":{"$secret":{"b":{"$unknown":true}}}}`,
		`{SECRET,"value":{"a":1}}`:                              `{"a":{"$secret":1}}`,
		`{"a":{OUTPUT,"secret":true},"b":{OUTPUT,"value":"x"}}`: `{"a":{"$secret":{"$unknown":true}},"b":"x"}`,
		`{"a":{ASSET,"text":{SECRET,"value":"x"}}}`:             `{"a":{ASSET,"text":{"$secret":"x"}}}`,
	} {
		want := ours(t, purlin)
		for _, sent := range []*structpb.Struct{wire(t, pulumi), property.Encode(want, property.Options{})} {
			if got, err := property.Decode(sent); err != nil || !value.Identical(got.Value(), want.Value()) {
				t.Errorf("%s: got %v, %v; want %v", pulumi, got, err, want)
			}
		}
	}
}

func TestEncodeForOldClients(t *testing.T) {
	properties := ours(t, `{"a":{"$secret":"x"},"b":[1,{"$unknown":true}]}`)
	got, err := property.Decode(property.Encode(properties, property.Options{RevealSecrets: true, DropUnknowns: true}))
	if want := ours(t, `{"a":"x"}`); err != nil || !value.Identical(got.Value(), want.Value()) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":[{NOVEL}]}`: `a[0]: Purlin does not know Pulumi's special value with the tag "ffff"`,
		strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300): "limit of 200 levels",
	} {
		if _, err := property.Decode(wire(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestExports(t *testing.T) {
	want := ours(t, `{"a":{"$secret":{"big":9007199254740993}},"b":"open"}`)
	seal := func(text string) (string, error) { return "v1:" + text, nil }
	open := func(text string) (string, error) { return strings.TrimPrefix(text, "v1:"), nil }
	for key, encrypt := range map[string]property.Crypt{"plaintext": nil, "ciphertext": seal} {
		tree, err := property.EncodeJSON(want, encrypt)
		if err != nil || tree.HasSecret() || tree.Get("a", key).IsNull() {
			t.Fatalf("%s: got %v, %v", key, tree, err)
		}
		if got, err := property.DecodeJSON(tree, open); err != nil || !value.Identical(got.Value(), want.Value()) {
			t.Errorf("%s: got %v, %v", key, got, err)
		}
		if _, err := property.DecodeJSON(tree, nil); errors.Is(err, property.ErrEncrypted) != (encrypt != nil) {
			t.Errorf("%s with no key: got %v", key, err)
		}
	}
	broken := errors.New("no key")
	if _, err := property.EncodeJSON(want, func(string) (string, error) { return "", broken }); !errors.Is(err, broken) {
		t.Errorf("got %v, want the cipher's error", err)
	}
	for _, text := range []string{`{"a":{SECRET}}`, `{"a":{SECRET,"plaintext":"hunter2"}}`, `[]`} {
		tree, _ := value.ParseJSON(spelt(text))
		if _, err := property.DecodeJSON(tree, open); err == nil || strings.Contains(err.Error(), "'h'") {
			t.Errorf("%s: got %v, want an error that quotes nothing", text, err)
		}
	}
}
