package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/purlin-iac/purlin/internal/value"
)

// load writes pairs of a name and a text, and reads them as the project and its stack dev.
func load(t *testing.T, pairs ...string) (*Project, *Stack, error) {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(pair[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	project, err := LoadProject(filepath.Join(dir, pairs[0]))
	if err != nil {
		return nil, nil, err
	}
	stack, err := project.LoadStack("dev")
	return project, stack, err
}

func loadStack(t *testing.T, text string) (*Stack, error) {
	t.Helper()
	_, stack, err := load(t, "Pulumi.yaml", "name: app", "Pulumi.dev.yaml", text)
	return stack, err
}

func TestSettingsStayAsTyped(t *testing.T) {
	const text = `config:
  app:country: no
  version: 1.10
  app:config:agent: 007
  google-native:config:zone: &zone é-1
  app:empty:
  app:key: {secure: "v1:a:b"}
  app:lines: |
    one
    two
  app:tree:
    <<: {merged: true}
    list: [1, 0.5, "2", 007, no, null, *zone, 9007199254740993]
    deep: [{secure: "v1:c:d"}, {secure: x, other: y}]
`
	want := value.Object{
		"app:country": value.String("no"), "app:version": value.String("1.10"), "app:agent": value.String("007"), "app:empty": value.String(""),
		"google-native:zone": value.String("é-1"), "app:key": value.Sealed("v1:a:b"), "app:lines": value.String("one\ntwo\n"),
		"app:tree": value.Object{
			"merged": value.Bool(true),
			"list": value.List(value.Int(1), value.Float(0.5), value.String("2"), value.String("007"), value.String("no"), value.Value{},
				value.String("é-1"), value.Int(9007199254740993)),
			"deep": value.List(value.Sealed("v1:c:d"), value.Object{"secure": value.String("x"), "other": value.String("y")}.Value()),
		}.Value(),
	}
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for name, saved := range map[string]string{"plain": text, "BOM": "\ufeff" + text, "CRLF": windows, "UTF-16": wide} {
		if stack, err := loadStack(t, saved); err != nil || !value.Identical(stack.Values.Value(), want.Value()) {
			t.Errorf("%s: got %+v, %v", name, stack, err)
		}
	}
}

func TestProject(t *testing.T) {
	project, stack, err := load(t, "Pulumi.yml", `name: app
runtime: {name: nodejs, options: {typescript: false, packagemanager: npm}}
main: src/
stackConfigDir: stacks
backend: {url: "file://."}
config:
  short: 007
  list: [a, 1.10, 2.0]
  typed: {type: integer, default: 3, description: how many}
  needed: {type: string, secret: true}
  pulumi:tags: {value: {team: a}}
`, "stacks/Pulumi.dev.yaml", "config: {short: x}")
	if err != nil {
		t.Fatal(err)
	}
	got := project.Defaults.Value().String()
	if got != `{"app:list":["a",1.10,2.0],"app:short":"007","app:typed":"3","pulumi:tags":{"team":"a"}}` {
		t.Errorf("the defaults are %s", got)
	}
	if needed := []string{"app:needed"}; !slices.Equal(project.Required, needed) || !slices.Equal(project.Secret, needed) ||
		filepath.Base(project.Main) != "src" || project.Runtime.Name != "nodejs" ||
		*project.Runtime.Options.TypeScript || stack.Values["app:short"].Text() != "x" {
		t.Errorf("got %+v and %+v", project, stack)
	}
	if _, stack, err = load(t, "Pulumi.yaml", "name: app\nconfig: old", "old/Pulumi.dev.yml", ""); err != nil || !stack.Exists {
		t.Errorf("with config naming a folder: %+v, %v", stack, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"config:\n  a: 1\n  app:config:a: 2": "the same setting as a",
		"config:\n  a: 1\n  a: 2":            "set on line 2 too",
		"confg: {a: 1}":                      `did you mean "config"`,
		"config: [a]":                        "Pulumi.dev.yaml:1",
		"config:\n\ta: 1":                    "Pulumi.dev.yaml:2",
		"config:\n  a: &a [*a]":              "contains itself",
		"config:\n  a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300): "200 levels",
		"environment: [team/gcp]":            `ESC environment "team/gcp"`,
		"environment: {imports: [base]}":     `ESC environment "base"`,
		"secretsprovider: gcpkms://k?t=oken": "provider gcpkms;",
		"config: {a: {secure: AAAB}}":        "Pulumi Cloud",
		"environment: []\nconfig:":           "",
		"environment:":                       "",
		"":                                   "",
	} {
		stack, err := loadStack(t, text)
		if err == nil {
			err = errors.Join(stack.CheckWhole(), stack.CheckSecrets())
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestSave(t *testing.T) {
	for name, tc := range map[string]struct {
		before  string
		setting value.Value
		after   string
	}{
		"comments alone": {"# mine", value.String("no"), "# mine\nconfig:\n  app:a: \"no\"\n"},
		"empty section":  {"config: {}\nother: kept\n", value.String("1.10"), "config:\n  app:a: \"1.10\"\nother: kept\n"},
		"old spelling": {
			"config:\r\n  # why\r\n  app:config:a: 1 # unit\r\n  b: 007\r\n", value.String("x"),
			"config:\r\n  # why\r\n  app:config:a: x # unit\r\n  b: 007\r\n",
		},
		"secret":        {"config:\n  a: 1 # unit\n", value.Sealed("v1:n:c"), "config:\n  a:\n    secure: v1:n:c # unit\n"},
		"removed":       {"config:\n  a: 1\n  b: 2\n", value.Value{}, "config:\n  b: 2\n"},
		"tied by alias": {"config:\n  a: &x 1\n  b: *x\n", value.String("2"), "config:\n  a: &x 1\n  b: *x\n"},
	} {
		stack, err := loadStack(t, tc.before)
		if err != nil {
			t.Fatal(err)
		}
		err = stack.Save("app:a", tc.setting)
		if got, _ := os.ReadFile(stack.Path); string(got) != tc.after || (err != nil) != (tc.before == tc.after) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}
