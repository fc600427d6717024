package value

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// FuzzParseJSON holds the parser to what encoding/json accepts and makes of it.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{
		``, ` `, "1\x00", `nul`, `nullx`, `truefalse`, `-`, `01`, `1.`, `.5`, `+1`, `1e`, `1e+2`, `-0`, `1-2`, `1e999`,
		`[]`, `[,]`, `[1,]`, `[,1]`, `[1 2]`, `[[],[1,[2]],3]`, `[1}`, `{}`, `{,}`, `{"a":1,}`, `{"a" 1}`, `{a:1}`, `{"a":1,"a":2}`,
		`"\`, `"\"`, `"\\"`, `"\x"`, `"\ud83d\ude00\ud800"`, "\"\n\"", "\"\xff é\"", "\ufeff1",
		"\t{\r\n\"$a\" : [ true , {\"b\":null} ] , \"c\":\"\"} ",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := ParseJSON(data)
		if !json.Valid(data) {
			if err == nil {
				t.Fatalf("%q was accepted as %s", data, got)
			}
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		var decoded any
		if decoder.Decode(&decoded) != nil {
			t.Fatalf("%q is valid and cannot be decoded", data)
		}
		want, refusal := FromAny(decoded)
		// The limits hold even for a value that a repeated key would overwrite.
		if errors.Is(err, strconv.ErrRange) || err != nil && err.Error() == tooDeep().Error() {
			return
		}
		if err != nil || refusal != nil || !Identical(got, want) {
			t.Fatalf("%q: got %s, %v; want %s, %v", data, got, err, want, refusal)
		}
		if back := ""; json.Unmarshal(String(string(data)).JSON(), &back) != nil || back != string([]rune(string(data))) {
			t.Fatalf("as a string, %q came back as %q", data, back)
		}
	})
}

func TestSyntaxErrorsSayWhatIsWrong(t *testing.T) {
	for in, want := range map[string]string{`<html>`: `invalid character '<'`, `{"a":[1,`: "unexpected end", `{} x`: "text follows"} {
		if _, err := ParseJSON([]byte(in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", in, err, want)
		}
	}
}

func TestJSONAllocatesNothingForEachString(t *testing.T) {
	fields := Object{}
	for i := range 100 {
		fields[fmt.Sprint("key", i)] = String(strings.Repeat("x", 100))
	}
	data := fields.Value().JSON()
	for name, work := range map[string]func(){"parse": func() { _, _ = ParseJSON(data) }, "write": func() { fields.Value().JSON() }} {
		if n := testing.AllocsPerRun(10, work); n > 20 {
			t.Errorf("%s: %v allocations for 100 fields", name, n)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	labels := Object{}
	for i := range 10 {
		labels[fmt.Sprint("key-", i)] = String(strings.Repeat("x", 100))
	}
	text := Object{"data": labels.Value(), "ports": List(Int(80), Int(443))}.Value().JSON()
	b.Run("parser", func(b *testing.B) {
		for b.Loop() {
			if _, err := ParseJSON(text); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			var decoded any
			if err := json.Unmarshal(text, &decoded); err != nil {
				b.Fatal(err)
			}
			if _, err := FromAny(decoded); err != nil {
				b.Fatal(err)
			}
		}
	})
}
