package secrets

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestScrub(t *testing.T) {
	var s Scrubber
	s.Learn(tree(t, `{"open":"visible","s":{"$secret":{"a":"p<ss \"w/rd","pin":482913,"short":"abc","bytes":"aHVudGVyMg==",
		"pem":"first line\nsecond line\n","word":"secret","longer":"secret-and-more"}}}`).Value())
	for in, want := range map[string]string{
		"visible abcd xabc": "visible abcd xabc", "abc": Mask, `bad value 'abc'.`: "bad value '[secret]'.", "pin_abc": "pin_[secret]",
		`\nabc %22abc \u0022abc`: `\n[secret] %22[secret] \u0022[secret]`, "is YWJj": "is [secret]", "343832393133": Mask,
		"map[p:[104 117 110 116 101 114 50]]": "map[p:[[secret]]]",
		`a p<ss "w/rd.`:                       "a [secret].", `"p<ss \"w/rd"`: `"[secret]"`, `p\u003css \"w/rd`: Mask,
		"?q=p%3Css+%22w%2Frd": "?q=[secret]", "/p%3Css%20%22w%2Frd": "/[secret]", "pin 482913": "pin [secret]",
		"hunter2": Mask, "aHVudGVyMg==": Mask, "> second line": "> [secret]", "secret-and-more": Mask, Mask: Mask,
	} {
		if got := s.Scrub(in); got != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
	if s.Learn(value.String("visible").Secret()); s.Scrub("visible") != Mask {
		t.Error("a secret learnt later is not masked")
	}
}

func TestScrubFindsBinarySecrets(t *testing.T) {
	const key = "\xff\xfekey\x00bytes"
	s := NewScrubber(value.Object{"key": value.String(base64.RawURLEncoding.EncodeToString([]byte(key))).Secret()})
	for in, want := range map[string]string{
		key: Mask, fmt.Sprintf("%q", key): `"[secret]"`, "\ufffd\ufffdkey\x00bytes": Mask,
	} {
		if got := s.Scrub(in); got != want {
			t.Errorf("%q: got %q, want %q", in, got, want)
		}
	}
}

func TestScrubFindsSecretsInsideLongerBase64(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	for range 200 {
		secret := make([]byte, 8+r.IntN(30))
		for i := range secret {
			secret[i] = byte('!' + r.IntN(94))
		}
		var s Scrubber
		s.Learn(value.String(string(secret)).Secret())
		around := strings.Repeat("u", r.IntN(3)) + string(secret) + "z"
		// Two bytes at each end may share a group with their neighbours.
		if got := s.Scrub(base64.StdEncoding.EncodeToString([]byte(around))); !strings.Contains(got, Mask) || len(got) > len(Mask)+8 {
			t.Fatalf("%q is shown as %s", around, got)
		}
	}
}

func TestSpread(t *testing.T) {
	inputs := tree(t, `{"name":"db-admin","user":{"$secret":"admin"},"password":{"$secret":"hunter22"}}`)
	got := Spread(tree(t, `{"name":"db-admin","user":"x","dsn":["u:hunter22@h","h"],"copy":"aHVudGVyMjI=","size":1}`), inputs)
	if want := `{"copy":"[secret]","dsn":["[secret]","h"],"name":"db-admin","size":1,"user":"[secret]"}`; got.Value().String() != want {
		t.Errorf("got %s, want %s", got.Value(), want)
	}
}

func TestScrubbingAfterANewSecretCostsNoMoreWithManyKnown(t *testing.T) {
	var s Scrubber
	next := 0
	learnAndScrub := func() {
		next++
		secret := fmt.Sprintf("password-%06d", next)
		if s.Learn(value.String(secret).Secret()); s.Scrub("a "+secret+"!") != "a "+Mask+"!" {
			t.Fatalf("%s is not masked", secret)
		}
	}
	few := testing.AllocsPerRun(10, learnAndScrub)
	for range 500 {
		learnAndScrub()
	}
	if many := testing.AllocsPerRun(10, learnAndScrub); many > 2*few {
		t.Errorf("%v allocations with 500 secrets, and %v with 10", many, few)
	}
}
