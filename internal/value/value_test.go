package value

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// tree reads the tagged form.
func tree(t testing.TB, text string) (v Value) {
	t.Helper()
	if err := v.UnmarshalJSON([]byte(text)); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func text(v Value) string { return string(v.appendJSON(nil, tagged)) }

func path(t testing.TB, text string) Path {
	t.Helper()
	p, err := ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomText(r *rand.Rand) string {
	return pick(r, "a", "b", "", "$", "$secret", "$$x", "a.b", "*", "[0]", `"\`, "é\u0085\n\x00")
}

// randomTree returns a tree of known values, with no null in it.
func randomTree(r *rand.Rand, depth int) Value {
	v := pick(r, Bool(r.IntN(2) == 0), Int(r.Int64()), Float(r.NormFloat64()), String(randomText(r)))
	if shape := r.IntN(4); depth > 0 && shape > 0 {
		items, fields := []Value{}, Object{}
		for range r.IntN(4) {
			child := randomTree(r, depth-1)
			items, fields[randomText(r)] = append(items, child), child
		}
		if v = fields.Value(); shape == 1 {
			v = List(items...)
		}
	}
	return v.SecretIf(r.IntN(8) == 0)
}

func TestFloat(t *testing.T) {
	for f, want := range map[float64]string{3: "3", -0.5: "-0.5", 1e18: "1000000000000000000", 1e21: "1e+21",
		math.Inf(1): `"Infinity"`, math.Inf(-1): `"-Infinity"`, math.NaN(): `"NaN"`} {
		if got := text(Float(f)); got != want {
			t.Errorf("Float(%v) = %s, want %s", f, got, want)
		}
	}
}

func TestIsZero(t *testing.T) {
	for in, want := range map[string]bool{`null`: true, `false`: true, `0`: true, `-0.0`: true, `""`: true, `[]`: true, `{}`: true,
		`true`: false, `"0"`: false, `0.1`: false, `[0]`: false, `{"a":0}`: false, `{"$unknown":true}`: false, `{"$sealed":"x"}`: false} {
		if got := tree(t, in).IsZero(); got != want {
			t.Errorf("%s: got %v", in, got)
		}
	}
}

func TestAt(t *testing.T) {
	v := tree(t, `{"a":[1,{"b":2}],"s":{"$secret":{"x":[3]}},"u":{"$unknown":true}}`)
	for at, want := range map[string]string{"a[1].b": `2`, "a[2]": `null`, "a.b": `null`, "a[*]": `null`,
		"s.x[0]": `{"$secret":3}`, "s.absent": `null`, "u.x[4]": `{"$unknown":true}`} {
		if got := text(v.At(path(t, at))); got != want {
			t.Errorf("%s: got %s, want %s", at, got, want)
		}
	}
}

func TestWith(t *testing.T) {
	for _, tc := range []struct{ in, at, leaf, want string }{
		{`null`, "a.b[0]", `1`, `{"a":{"b":[1]}}`},
		{`{"a":1,"b":2}`, "a", `null`, `{"b":2}`},
		{`{"a":1}`, "x.y", `null`, `{"a":1}`},
		{`[1,2]`, "[2]", `3`, `[1,2,3]`},
		{`[1,2]`, "[0]", `null`, `[2]`},
		{`[1,2]`, "[3]", `3`, `[1,2]`},
		{`{}`, "a.b[5]", `1`, `{}`},
		{`{}`, "a.b[*]", `1`, `{}`},
		{`{"a":{"$unknown":true}}`, "a.b", `1`, `{"a":{"$unknown":true}}`},
		{`{"a":{"$sealed":"x"}}`, "a.b", `1`, `{"a":{"$sealed":"x"}}`},
		{`{"$secret":{"a":1}}`, "b", `2`, `{"$secret":{"a":1,"b":2}}`},
	} {
		in := tree(t, tc.in)
		if got := text(in.With(path(t, tc.at), tree(t, tc.leaf))); got != tc.want || text(in) != tc.in {
			t.Errorf("%+v: got %s, and the original is now %s", tc, got, text(in))
		}
	}
}

func TestExpand(t *testing.T) {
	v := tree(t, `{"r":[{"p":1},{},{"p":2}],"l":{"b":1,"a.x":2}}`)
	for pattern, want := range map[string]string{"r[*].p": `[r[0].p r[2].p]`, "l.*": `[l["a.x"] l.b]`, "x": `[]`} {
		if got := fmt.Sprint(v.Expand(path(t, pattern))); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestSecretLike(t *testing.T) {
	for _, tc := range [][3]string{
		{`{"a":1,"b":2}`, `{"a":{"$secret":0},"c":{"$secret":0}}`, `{"a":{"$secret":1},"b":2}`},
		{`[1,2]`, `[0,{"$secret":0}]`, `{"$secret":[1,2]}`},
		{`"flat"`, `{"a":{"$sealed":"x"}}`, `{"$secret":"flat"}`},
		{`null`, `{"$secret":1}`, `null`},
	} {
		if got := text(tree(t, tc[0]).SecretLike(tree(t, tc[1]))); got != tc[2] {
			t.Errorf("%v: got %s", tc, got)
		}
	}
}

func TestPrintingMasksSecrets(t *testing.T) {
	o := Object{"a": String("canary").Secret(), "b": List(Sealed("canary"), Unknown())}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s"} {
		if got := fmt.Sprintf(verb, o.Value()); got != `{"a":"[secret]","b":["[secret]","[unknown]"]}` {
			t.Errorf("%s: got %s", verb, got)
		}
	}
}

func TestDiff(t *testing.T) {
	for _, tc := range [][3]string{
		{`{"a":1}`, `{"a":{"$secret":1.0}}`, `[]`},
		{`{"b":{"x":1},"c":1}`, `{"a":1,"b":{"x":2}}`, `[{a null 1} {b.x 1 2} {c 1 null}]`},
		{`[1,2]`, `[2]`, `[{[0] 1 2} {[1] 2 null}]`},
		{`{"a":1}`, `{"a":"1"}`, `[{a 1 "1"}]`},
		{`{"a":{"$unknown":true}}`, `{"a":{"$unknown":true}}`, `[{a "[unknown]" "[unknown]"}]`},
		{`{"a":{"$secret":{"k":1}}}`, `{"a":{"k":2}}`, `[{a "[secret]" "[secret]"}]`},
	} {
		if got := fmt.Sprint(Diff(tree(t, tc[0]), tree(t, tc[1]))); got != tc[2] {
			t.Errorf("%v: got %s", tc, got)
		}
	}
}

func TestDiffTurnsOneTreeIntoTheOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		before, after := randomTree(r, 3), randomTree(r, 3)
		changes, got := Diff(before, after), before
		for _, change := range changes {
			if !change.New.IsNull() {
				got = got.With(change.Path, change.New)
			}
		}
		for _, change := range slices.Backward(changes) { // a removal shifts later elements
			if change.New.IsNull() {
				got = got.With(change.Path, Value{})
			}
		}
		if !Equal(got, after) {
			t.Fatalf("%s to %s gave %s", text(before), text(after), text(got))
		}
		if open := after.Reveal(); open.HasSecret() || !Equal(open, after) {
			t.Fatalf("%s is revealed as %s", text(after), text(open))
		}
	}
}

func TestWalkLeavesOutWhatItIsToldTo(t *testing.T) {
	var seen []string
	tree(t, `{"a":[1,{"b":2}],"skip":{"c":3}}`).Walk(func(at Path, _ Value) bool {
		seen = append(seen, at.String())
		return at.Top() != "skip"
	})
	if slices.Sort(seen); !slices.Equal(seen, []string{"", "a", "a[0]", "a[1]", "a[1].b", "skip"}) {
		t.Errorf("visited %q", seen)
	}
}
