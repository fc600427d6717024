package urn

import "testing"

func TestParts(t *testing.T) {
	site := New("dev", "shop", "", "acme:web:Site", "a::b")
	u := New("dev", "shop", site, "google-native:storage/v1:Bucket", `x::$"y`)
	for _, tc := range [][2]string{
		{string(u), `urn:pulumi:dev::shop::acme:web:Site$google-native:storage/v1:Bucket::x::$"y`},
		{u.Stack(), "dev"}, {u.Project(), "shop"}, {u.Type(), "google-native:storage/v1:Bucket"}, {u.Name(), `x::$"y`},
		{u.Label(), `storage/v1:Bucket "x::$\"y"`}, {site.Label(), `acme:web:Site "a::b"`},
		{string(u.In("prod", "mall")), `urn:pulumi:prod::mall::acme:web:Site$google-native:storage/v1:Bucket::x::$"y`},
	} {
		if tc[0] != tc[1] {
			t.Errorf("got %s, want %s", tc[0], tc[1])
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, text := range []string{"", "s::p::t::n", "urn:pulumi:", "urn:pulumi:::p::t::n", "urn:pulumi:s::::t::n",
		"urn:pulumi:s::p::::n", "urn:pulumi:s::p::t$::n", "urn:pulumi:s::p::t", "urn:pulumi:s::p::t::"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"urn:pulumi:s::p::a:b:C$d:e/v1:F::n", "urn:pulumi:s:::p:::t:::n::", "urn:pulumi:"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := New("s", "p", "", "a:b:C", text); got.Name() != text || got.Type() != "a:b:C" {
			t.Fatalf("the name %q came back as %q of type %q", text, got.Name(), got.Type())
		}
		u, err := Parse(text)
		if err != nil {
			return
		}
		moved, err := Parse(string(u.In("other", "place")))
		if err != nil || moved.Label() != u.Label() || moved.In(u.Stack(), u.Project()) != u {
			t.Fatalf("%q moved to %q: %v", u, moved, err)
		}
	})
}
