package config

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func load(t *testing.T, text string) (*File, error) {
	path := Path(t.TempDir(), "dev")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestValuesStayAsTyped(t *testing.T) {
	for text, want := range map[string]string{
		"": `{}`, "config:\n": `{}`, "\ufeffconfig:\r\n  a: |\r\n    x\r\n    y\r\n": `{"a":"x\ny\n"}`,
		"config: {a: no, b: 1.10, c: 007, d: 2024-01-02, 5: 1e3, e: null, f: ''}": `{"5":"1e3","a":"no",` +
			`"b":"1.10","c":"007","d":"2024-01-02","f":""}`,
		"config: {a: &a {k: !secret x}, b: {<<: *a, l: [1]}}": `{"a":{"k":{"$sealed":"x"}},"b":{"k":{"$sealed":"x"},"l":["1"]}}`,
	} {
		f, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := f.Values.MarshalJSON(); string(got) != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	bomb := "config:\n  a: &a [x]\n"
	for c := 'b'; c < 'm'; c++ {
		bomb += "  " + string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 9) + "]\n"
	}
	for text, want := range map[string]string{
		"version: 2\nnovel: 1": "upgrade Purlin", "confg: {}": `did you mean "config"`, "config: [a]": "it is a list",
		"config:\n  a: 1\n  a: 2": "yaml:3: a: this key is set on line 2 too",
		"config:\n\ta: 1":         "yaml:2", "config: {a: !secrt x}": "!secrt is unknown",
		"config: {a: [x, null]}": "item 2 of the list is empty", "config: {}\n---\nconfig: {}": "second YAML document",
		"config: {a: !secret {user: x}}": "holds only", "config: &a {b: *a}": "contains itself", bomb: "limit of 16 MiB",
		"config: {a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}": "limit of 200",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestEdit(t *testing.T) {
	const head, refused = "version: 1\nconfig:\n", ""
	x := value.String("x")
	for name, tc := range map[string]struct {
		before string
		a      value.Value
		after  string
	}{
		"comments": {"# top\n" + head + "  # above\n  a: 1 # beside\n  b: 007\n", x,
			"# top\n" + head + "  # above\n  a: x # beside\n  b: 007\n"},
		"comments alone":  {"# top\n", x, "# top\n" + head + "  a: x\n"},
		"empty config":    {"version: 1\nconfig: # none\n", x, "version: 1\nconfig: # none\n  a: x\n"},
		"list to text":    {head + "  a: # beside\n    - 1\n", x, head + "  a: x # beside\n"},
		"windows":         {"version: 1\r\nconfig:\r\n  # above\r\n  a: 1\r\n", x, "version: 1\r\nconfig:\r\n  # above\r\n  a: x\r\n"},
		"secret":          {"", value.Sealed("abc"), head + "  a: !secret abc\n"},
		"removal":         {head + "  a: 1\n  # above\n  b: 2\n", value.Value{}, head + "  # above\n  b: 2\n"},
		"anchor in use":   {head + "  a: &v 1\n  b: *v\n", x, refused},
		"merged, removed": {head + "  <<: {a: 1}\n", value.Value{}, refused},
	} {
		f, err := load(t, tc.before)
		if err != nil {
			t.Fatal(err)
		}
		f.Set("a", tc.a)
		if err := f.Save(); (err != nil) != (tc.after == refused) {
			t.Errorf("%s: got %v", name, err)
		} else if err != nil {
			tc.after = tc.before
		}
		if got, _ := os.ReadFile(f.Path); string(got) != tc.after {
			t.Errorf("%s: got %q, want %q", name, got, tc.after)
		}
	}
}

func TestAnyTextSurvives(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	pieces := []string{"", " ", "\n", "\r\n", "\t", "#", ": ", "- ", "<<", "~", "null", "1.0", "!secret",
		"*", "&", "'", `"`, "é", "\u2028", "\x00", "---", "a"}
	text := func() string { return pieces[r.IntN(len(pieces))] + pieces[r.IntN(len(pieces))] }
	f, err := Load(Path(t.TempDir(), "dev"))
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		f.Set(text(), value.String(text()+text()))
	}
	if err := f.Save(); err != nil {
		t.Fatal(err)
	}
	if again, err := Load(f.Path); err != nil || !value.Identical(again.Values.Value(), f.Values.Value()) {
		t.Errorf("the settings changed on the way: %v", err)
	}
}

func TestResealKeepsTheFilesShape(t *testing.T) {
	const before = "version: 1\nconfig:\n  db:\n    # above\n    password: &p !secret old # beside\n    user: old-admin\n  copy: *p\n"
	f, err := load(t, before)
	if err == nil {
		err = f.Reseal(func(v value.Value) (value.Value, error) { return value.Sealed(v.Text() + "er"), nil })
	}
	if err != nil || f.Save() != nil {
		t.Fatal(err, f.Save())
	}
	if got, _ := os.ReadFile(f.Path); string(got) != strings.Replace(before, "old", "older", 1) {
		t.Errorf("got\n%s", got)
	}
}

func TestConsentIsReadFromTheTopAndFromConfig(t *testing.T) {
	path := Path(t.TempDir(), "prod")
	f, err := parse(path, []byte("version: 1\nallowDataLoss: [db] # for the move\nconfig:\n  allowDataLoss: disk\n"), false)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		key   string
		value value.Value
		want  string
	}{
		{"size", value.String("2"), `{"allowDataLoss":["db","disk"],"size":"2"}`},
		{"allowDataLoss", value.String("logs"), `{"allowDataLoss":"logs","size":"2"}`},
		{"allowDataLoss", value.Value{}, `{"size":"2"}`},
	} {
		f.Set(step.key, step.value)
		if err := f.Save(); err != nil {
			t.Fatal(err)
		}
		f, err = Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if got := string(f.Values.Value().JSON()); got != step.want {
			t.Errorf("after setting %s: got %s, want %s", step.key, got, step.want)
		}
	}
}
