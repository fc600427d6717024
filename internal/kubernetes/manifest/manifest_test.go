package manifest

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	kubectl "sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	head     = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	headJSON = `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"}`
	secret   = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n"
)

func named(name string) string { return strings.Replace(head, "name: a", "name: "+name, 1) }

func only(t *testing.T, text string) value.Object {
	t.Helper()
	objects, err := Parse("f", []byte(text))
	if err != nil || len(objects) != 1 {
		t.Fatalf("%q: got %v, %v", text, objects, err)
	}
	return objects[0].Fields
}

func layouts() map[string]string {
	return map[string]string{
		"":                                 "",
		"# nothing\n---\n---\nnull\n...\n": "",
		"---\n# c\n" + head + "---\n---\n" + named("b"):                                                  "f:3 ConfigMap a, f:8 ConfigMap b",
		"\ufeff" + strings.ReplaceAll(head+"--- # c\n"+named("b"), "\n", "\r\n"):                         "f:1 ConfigMap a, f:5 ConfigMap b",
		head + "\ufeff---\n" + named("b"):                                                                "f:1 ConfigMap a, f:5 ConfigMap b",
		"\ufeff\n" + headJSON + "}\r\n\t" + headJSON + "}":                                               "f:2 ConfigMap a, f:3 ConfigMap a",
		headJSON + "}\n---\n" + named("b"):                                                               "f:1 ConfigMap a, f:3 ConfigMap b",
		"kind: List\nitems:\n- " + headJSON + "}\n- kind: List\n  items:\n  - " + headJSON + "}\n- null": "f:3 ConfigMap a, f:6 ConfigMap a",
		"apiVersion: v1\nkind: ServiceList\nitems:\n- metadata: {name: s}":                               "f:4 Service s",
		"apiVersion: v1\nkind: ServiceList\nitems:\n---\nkind: List":                                     "",
		"apiVersion: a.test/v1\nkind: AllowList\nmetadata: {name: l}\nitems: [1]":                        "f:1 AllowList l",
		"{\"kind\":\"List\",\"items\":[\n" + headJSON + "},\n\n" + headJSON + "}]}":                      "f:2 ConfigMap a, f:4 ConfigMap a",
	}
}

func TestLayouts(t *testing.T) {
	for text, want := range layouts() {
		objects, err := Parse("f", []byte(text))
		var got []string
		for _, o := range objects {
			got = append(got, o.Source+" "+o.Fields.Get("kind").Text()+" "+o.Fields.Get("metadata", "name").Text())
		}
		if err != nil || strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestValuesAreReadAsKubectlReadsThem(t *testing.T) {
	for text, want := range map[string]string{
		`[yes, No, on, OFF, y, n, True, yEs, "yes", 'no', !!str on, ` +
			`!!bool yes]`: `[true,false,true,false,true,false,true,"yEs","yes","no","on",true]`,
		`[0644, 0o17, 0x1F, 0b11, 1_000, +1, -0, 089, "0644"]`:               `[420,15,31,3,1000,1,0,89,"0644"]`,
		`[9007199254740993, 18446744073709551615, 100000000000000000000000]`: `[9007199254740993,18446744073709551615,1e+23]`,
		`[1.10, 1.0, 1e3, .5, 1.2.3, 12:30:45, 500m, =, <<]`:                 `[1.1,1,1000,0.5,"1.2.3","12:30:45","500m","=","<<"]`,
		`[2024-01-02, 2024-01-02T03:04:05Z, 2024-1-2 03:04:05]`:              `["2024-01-02","2024-01-02T03:04:05Z","2024-1-2 03:04:05"]`,
		`[~, null, "", !!binary aGk=, !!float 2]`:                            `[null,null,"","hi",2]`,
		`{8080: a, 0x10: b, yes: c, 1.5: d, "<<": e}`:                        `{"1.5":"d","16":"b","8080":"a","<<":"e","true":"c"}`,
		`[&a {p: 1, q: 1}, &b {q: 2, r: 2}, {<<: [*a, *b], p: 3}, {p: 3, <<: *a}]`: `[{"p":1,"q":1},{"q":2,"r":2},{"p":3,"q":1,"r":2},` +
			`{"p":1,"q":1}]`,
		"|\r\n  yes\r\n  ---\r\n": `"yes\n---\n"`,
		">-\n  no\n":              `"no"`,
	} {
		got := only(t, head+"v: "+text).Get("v")
		if wanted, _ := value.ParseJSON([]byte(want)); !value.Equal(got, wanted) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
		converted, err := kubectl.YAMLToJSON([]byte("v: " + text))
		if theirs, _ := value.ParseJSON(converted); err != nil || !value.Equal(got, theirs.Get("v")) {
			t.Errorf("%q: got %s, but kubectl's library gives %s, %v", text, got, converted, err)
		}
	}
}

func TestTextStaysAsTypedWhereTextIsWanted(t *testing.T) {
	const typed, kept = "{a: no, b: 1.10, 007: 007, on: true}", `{"007":"007","a":"no","b":"1.10","on":"true"}`
	const pod = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a},
  spec: {replicas: &n 010, paused: no, template: {spec: {containers: [
  {args: [1.10, yes, *n], env: [{name: ON, value: 007}], resources: {limits: {cpu: 0.50}}, readinessProbe: {httpGet: {port: 80}}}]}}}}`
	for _, c := range []struct{ text, path, want string }{
		{head + "data: " + typed, "data", kept},
		{head + "data: {<<: [" + typed + "]}", "data", kept},
		{head + "data:\n  a:\n  b: ~", "data", `{"a":"","b":""}`},
		{named("a, namespace: null, labels: {a: null}"), "metadata", `{"labels":{"a":""},"name":"a"}`},
		{secret + "  pin:", "stringData", `{"pin":""}`},
		{head + "data: {a: x}\ndata: {b: x, b: y}", "data", `{"b":"y"}`},
		{head + head, "metadata.name", `"a"`},
		{headJSON + `,"data":{"b":1.10,"c":null}}`, "data", `{"b":"1.10","c":""}`},
		{secret + "  pin: 0123", "stringData", `{"pin":"0123"}`},
		{named("007"), "metadata.name", `"007"`},
		{"apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n  data: " + typed, "data", kept},
		{"kind: List\nitems:\n- {apiVersion: a.test/v1, kind: A, metadata: {name: a, labels: " + typed + "}}", "metadata.labels", kept},
		{"{apiVersion: a.test/v1, kind: A, metadata: {name: a}, spec: {data: [no, 1.10]}}", "spec.data", `[false,1.1]`},
		{pod, "spec", `{"paused":false,"replicas":8,"template":{"spec":{"containers":[{"args":["1.10","yes","010"],` +
			`"env":[{"name":"ON","value":"007"}],` +
			`"readinessProbe":{"httpGet":{"port":80}},"resources":{"limits":{"cpu":0.5}}}]}}}`},
	} {
		path, _ := value.ParsePath(c.path)
		if got := string(only(t, c.text).Value().At(path).JSON()); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestJSONThatIsNotYAML(t *testing.T) {
	long := strings.Repeat("k", 2000)
	got := only(t, headJSON+`,"v":["\ud83d\ude00\/`+"\x7f"+`","yes",9007199254740993,1E2,true,null],"`+long+`":{"<<":1}}`)
	want, _ := value.ParseJSON([]byte(`["😀/\u007f","yes",9007199254740993,100,true,null]`))
	if !value.Equal(got.Get("v"), want) || got.Get(long, "<<").Text() != "1" {
		t.Errorf("got %s", got.Value())
	}
}

func TestAnExportedSecret(t *testing.T) {
	got := only(t, `{apiVersion: v1, kind: Secret, status: {a: 1}, type: null, data: {a: aGk=}, stringData: {b: hi},
  metadata: {name: s, uid: u,
  resourceVersion: "1", creationTimestamp: null, managedFields: [{}],
  annotations: {kubectl.kubernetes.io/last-applied-configuration: hi, k: v}}}`)
	const want = `{"apiVersion":"v1","data":{"$secret":{"a":"aGk="}},"kind":"Secret","metadata":{"annotations":{"k":"v"},"name":"s"},` +
		`"stringData":{"$secret":{"b":"hi"}}}`
	if tagged, _ := got.MarshalJSON(); string(tagged) != want {
		t.Errorf("got %s", tagged)
	}
}

func mistakes() map[string]string {
	bomb := head + "a0: &a0 [x,x,x,x,x,x,x,x,x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	return map[string]string{
		head + "---\nkind: A\nmetadata: {name: a}":             "f:5: the object has no apiVersion",
		"\napiVersion: v1\nmetadata: {name: a}":                "f:2: the object has no kind",
		"apiVersion: v1\nkind: A\nmetadata: {generateName: a}": "f:1: the object has no metadata.name",
		named("[a]"):                       "f:1: metadata.name is read as a list",
		named("a, namespace: !!int 2024"):  "f:1: metadata.namespace is read as a number",
		head + named("b"):                  "f:6: this key is set on line 3 too",
		headJSON + ",\n\"kind\":\"B\"}":    "f:2: this key is set on line 1 too",
		head + "---\nhunter2":              "f:5: this is a string, not a Kubernetes object",
		"kind: List\nitems:\n- hunter2":    "f:3: this is a string",
		"kind: List\nitems: 1":             "f:1: the list has no items",
		"kind: AllowList\napiVersion: a":   "f:1: the list has no items",
		head + "v: {{ .Values.a }}":        "f:4: a key cannot be a",
		head + "v: .inf":                   "f:4: this value has no JSON form",
		head + "<<: 1":                     "f:4: << takes a mapping",
		head + "v: &v [*v]":                "f:4: this is nested deeper than the limit of 200",
		head + "v: &v {<<: *v}":            "f:4: this is nested deeper than the limit of 200",
		head + "v: " + nested(201):         "f:4: this is nested deeper than the limit of 200",
		head + "v: " + nested(20000):       "f:4: this is nested deeper than the limit of 200",
		bomb:                               "f:9: aliases expand the file by more than the limit",
		secret + "  p: *hunter2":           "f:5: this alias has no anchor",
		secret + "  p: !hunter2":           "f:5: this value has no JSON form",
		secret + "  p: !!int hunter2":      "f:5: this value has no JSON form",
		secret + "  p: @hunter2":           "f:5: this is not valid YAML",
		secret + "\tp: hunter2":            "f:5: this line is indented with a tab",
		secret + "  p: hunter2\xe9":        "f:5: this is not UTF-8",
		secret + "  p: hunter2\x00":        "f:5: this is not UTF-8",
		secret + "  p: hunter2\n" + secret: "f:9: this key is set on line 4 too",
	}
}

func TestMistakesNameTheirLineAndQuoteNothing(t *testing.T) {
	for text, want := range mistakes() {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.200q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse("f", make([]byte, MaxBytes+1)); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v for a huge text", err)
	}
}

// FuzzParse checks that an error has a line, and that an object reads back from its own JSON.
func FuzzParse(f *testing.F) {
	for _, seeds := range []map[string]string{layouts(), mistakes()} {
		for text := range seeds {
			if len(text) < 300 {
				f.Add([]byte(text))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		objects, err := Parse("f", text)
		if problem := (*diag.Error)(nil); err != nil &&
			(!errors.As(err, &problem) || !strings.HasPrefix(problem.Source, "f:") || problem.Source == "f:0") {
			t.Fatalf("the error has no line: %v", err)
		}
		for _, o := range objects {
			if again := only(t, string(o.Fields.Value().JSON())); !value.Identical(again.Value(), o.Fields.Value()) {
				t.Fatalf("%s reads back as %s", o.Fields.Value().JSON(), again.Value().JSON())
			}
		}
	})
}
