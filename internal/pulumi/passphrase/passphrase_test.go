package passphrase

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Node's crypto module made these, for the phrase "open sesame".
const (
	knownSalt   = "v1:+j5SPDIKtME=:v1:9NSN/LWBMyllpLzj:VLHp25Ekm8KdxPFbxYEF0/xEIEI6nw=="
	knownSecret = "v1:kTsyyEtKP8X3bm6C:ujzarE/tTTFk7iqBt0GpgYIARWu5UIc3NFU="
)

func TestOpensWhatOthersWrote(t *testing.T) {
	c, err := Open("open sesame", knownSalt)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := c.Decrypt(knownSecret); got != "pässword\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, damaged := range []string{"", "v1:", "v1:AAAA:AAAA", "v2" + knownSecret[2:], knownSecret[:len(knownSecret)-4]} {
		if got, err := c.Decrypt(damaged); err == nil {
			t.Errorf("%q opened as %q", damaged, got)
		}
		if _, err := Open("open sesame", damaged); err == nil || errors.Is(err, ErrWrong) {
			t.Errorf("the salt %q: %v", damaged, err)
		}
	}
	if _, err := Open("open barley", knownSalt); !errors.Is(err, ErrWrong) || strings.Contains(err.Error(), "barley") {
		t.Errorf("a wrong phrase: %v", err)
	}
}

func TestEmptyPhraseRoundTrips(t *testing.T) {
	made, err := New("")
	if err != nil {
		t.Fatal(err)
	}
	opened, err := Open("", made.Salt())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := opened.Decrypt(made.Encrypt("x")); got != "x" || err != nil || made.Encrypt("x") == opened.Encrypt("x") {
		t.Errorf("got %q, %v, or a nonce was used twice", got, err)
	}
}

func TestFromEnv(t *testing.T) {
	file := filepath.Join(t.TempDir(), "phrase")
	if err := os.WriteFile(file, []byte("\ufefffiled\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, env := range map[string]map[string]string{
		"direct": {Variable: "direct", FileVariable: file, "PURLIN_PASSPHRASE": "ours"},
		"filed":  {FileVariable: file, "PURLIN_PASSPHRASE": "ours"},
		"ours":   {"PURLIN_PASSPHRASE": "ours"},
		"":       {},
	} {
		if got, err := FromEnv(func(name string) string { return env[name] }); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
	if _, err := FromEnv(func(name string) string { return map[string]string{FileVariable: file + "x"}[name] }); err == nil {
		t.Error("a missing file passed")
	}
}
