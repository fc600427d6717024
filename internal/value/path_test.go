package value

import (
	"slices"
	"testing"
)

func TestParsePath(t *testing.T) {
	for in, want := range map[string]Path{
		"a": Keys("a"), "a.b[0].c": {Key("a"), Key("b"), Index(0), Key("c")}, `labels["a.b/c"]`: Keys("labels", "a.b/c"),
		"r[*].*": {Key("r"), Any(), Any()}, `["*"][""]`: Keys("*", ""), `a["x\"]"]`: Keys("a", `x"]`), "[3]": {Index(3)},
	} {
		if got := path(t, in); !slices.Equal(got, want) {
			t.Errorf("%s: got %#v", in, got)
		}
	}
	for _, in := range []string{
		"", ".", ".a", "a.", "a..b", "a[", "a[]", "a[-1]", "a[x]", "a[0]b", `a["b]`, `a["b"`, "a]", "a.[0]", "a[99999999999]",
	} {
		if got, err := ParsePath(in); err == nil {
			t.Errorf("%q was read as %s", in, got)
		}
	}
}

func TestCovers(t *testing.T) {
	for _, tc := range []struct {
		p, other         string
		covers, overlaps bool
	}{
		{"a", "a.b", true, true}, {"a.b", "a", false, true}, {"a", "ab", false, false},
		{"a[*].x", "a[2].x.y", true, true}, {"a[0]", `a["0"]`, false, false},
	} {
		if p, other := path(t, tc.p), path(t, tc.other); p.Covers(other) != tc.covers || p.Overlaps(other) != tc.overlaps {
			t.Errorf("wrong answer for %+v", tc)
		}
	}
}

// Any text is a key, and some texts are paths; both must survive printing.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"a.b[0]", `l["a.b"].*`, "[*]", "", "\xff é", `["\u00e9\\"]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, in string) {
		parsed, _ := ParsePath(in)
		for _, p := range []Path{parsed, {Key(in), Index(len(in)), Key(in), Any()}} {
			var again Path
			if err := again.UnmarshalText([]byte(p.String())); err != nil || !slices.Equal(again, p) {
				t.Fatalf("%#v prints as %s, which reads as %#v: %v", p, p, again, err)
			}
		}
	})
}
