package autoname

import "testing"

func TestSuffixIsTheStartOfTheSeedsSHA256(t *testing.T) {
	if got := Suffix([]byte("abc")); got != "ba7816b" {
		t.Errorf("got %s", got)
	}
}

func TestHasSuffix(t *testing.T) {
	for name, want := range map[string]bool{
		"logs-0a1b2c3": true, "0a1b2c3": false, "logs-0a1b2c": false, "logs-0a1b2c34": false, "logs-0a1g2c3": false, "": false,
	} {
		if got := HasSuffix(name); got != want {
			t.Errorf("%q: got %v, want %v", name, got, want)
		}
	}
}
