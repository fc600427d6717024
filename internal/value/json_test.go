package value

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestParseJSON(t *testing.T) {
	for in, want := range map[string]string{
		`18446744073709551615`: `18446744073709551615`, `[1.0, 1e3, -0, 2.50]`: `[1,1000,0,2.5]`,
		`{"b":"<\u001b>","a":null}`: `{"a":null,"b":"<\u001b>"}`, `{"$secret":1}`: `{"$secret":1}`,
	} {
		if v, err := ParseJSON([]byte(in)); err != nil || string(v.JSON()) != want || v.HasSecret() {
			t.Errorf("%s: got %s, %v", in, v.JSON(), err)
		}
	}
}

func TestTaggedFormRefuses(t *testing.T) {
	for _, in := range []string{
		``, `1 2`, `{"a":`, `1e999`, `{"$ref":1}`, `{"$unknown":false}`, `{"$unknown":{}}`, `{"$sealed":1}`, `{"$secret":1,"a":2}`,
	} {
		if err := new(Value).UnmarshalJSON([]byte(in)); err == nil {
			t.Errorf("%s was accepted", in)
		}
	}
	for _, in := range []string{`[]`, `"a"`, `{"$secret":{}}`, `{"$unknown":true}`} {
		if err := new(Object).UnmarshalJSON([]byte(in)); err == nil {
			t.Errorf("%s was accepted as an object", in)
		}
	}
}

func nest(open, shut string, levels int) []byte {
	return []byte(strings.Repeat(open, levels) + "1" + strings.Repeat(shut, levels))
}

func TestNestingLimit(t *testing.T) {
	for open, shut := range map[string]string{`[`: `]`, `{"a":`: `}`, `{"$secret":[`: `]}`} {
		if got := tree(t, string(nest(open, shut, MaxDepth))).Depth(); got != MaxDepth {
			t.Errorf("%s: the depth is %d", open, got)
		}
		if err := new(Value).UnmarshalJSON(nest(open, shut, MaxDepth+1)); err == nil || !strings.Contains(err.Error(), "limit of 200") {
			t.Errorf("%s past the limit: %v", open, err)
		}
	}
	if new(Value).UnmarshalJSON(nest(`{"$secret":`, `}`, 2*MaxDepth)) == nil {
		t.Error("a chain of marks escaped the limit")
	}
}

func checkRoundTrip(t *testing.T, v Value) {
	t.Helper()
	if again := tree(t, text(v)); !Identical(again, v) {
		t.Fatalf("%s came back as %s", text(v), text(again))
	}
	plain, err := ParseJSON(v.JSON())
	known := !v.Contains(func(node Value) bool { return node.kind >= KindUnknown })
	if err != nil || known && !Identical(plain, v.Reveal()) || !json.Valid([]byte(v.String())) {
		t.Fatalf("%s is %s in plain form and %s masked: %v", text(v), v.JSON(), v, err)
	}
}

func TestJSONRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		checkRoundTrip(t, randomTree(r, 4))
	}
}

func FuzzTaggedJSON(f *testing.F) {
	for _, seed := range []string{`{"$$a":[1e3,-0,null,"\ud800"]}`, `{"$secret":{"$unknown":true}}`, `{"$secret":{"$sealed":"x"}}`,
		`-9223372036854775808.0`, string(nest("[", "]", MaxDepth+1))} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var v Value
		if v.UnmarshalJSON(data) != nil {
			return
		}
		if v.Depth() > MaxDepth {
			t.Fatalf("a depth of %d was accepted", v.Depth())
		}
		checkRoundTrip(t, v)
	})
}
