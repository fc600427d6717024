package coerce

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	text   = schema.Type{Kind: schema.String}
	number = schema.Type{Kind: schema.Int, Format: "int32"}
	api    = &schema.API{Objects: map[string]*schema.Object{
		"Disk":  {Name: "Disk", Fields: schema.Fields{{Name: "size", Type: number, Flags: schema.Required}}},
		"Extra": {Name: "Extra", Open: true, Fields: schema.Fields{{Name: "count", Type: number}}},
	}}
	machine = &schema.Object{Name: "Machine", Fields: schema.Fields{
		{Name: "disks", Type: schema.Type{Kind: schema.List, Elem: &schema.Type{Kind: schema.Struct, Ref: "Disk"}}},
		{Name: "etag", Type: text, Flags: schema.Lock},
		{Name: "extra", Type: schema.Type{Kind: schema.Struct, Ref: "Extra"}},
		{Name: "kind", Type: text, Flags: schema.Constant, Default: "machine"},
		{Name: "limits", Type: schema.Type{Kind: schema.Map, Elem: &number}},
		{Name: "pin", Type: number, Flags: schema.Secret},
		{Name: "status", Type: text, Flags: schema.OutputOnly},
	}}
)

func parse(t *testing.T, json string) value.Value {
	t.Helper()
	v, err := value.ParseJSON([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func run(inputs value.Object, options Options) (value.Object, string) {
	options.API, options.Scalar = api, JSON
	options.Wording = Wording{Required: "required", UnknownField: "remove it", WrongType: func(v value.Value, _ schema.Type) *diag.Error {
		return &diag.Error{Cause: fmt.Errorf("bad %s", v)}
	}}
	out, problems := Object(inputs, machine, options)
	if problems == nil {
		return out, ""
	}
	return out, strings.ReplaceAll(errors.Join(problems...).Error(), "\n", "; ")
}

func TestObject(t *testing.T) {
	omitAll := func(value.Path, schema.Field) bool { return true }
	refuseAll := func(value.Path, value.Value, schema.Type) []*diag.Error {
		return []*diag.Error{{Cause: errors.New("no")}}
	}
	for name, tc := range map[string]struct {
		options               Options
		given, want, problems string
	}{
		"wire form":        {given: `{"disks":[{"size":"3"}],"limits":{"a":"1"}}`, want: `{"disks":[{"size":3}],"limits":{"a":1}}`},
		"no inputs":        {given: `{"etag":"x","status":"y","pin":null,"limits":{"a":null}}`, want: `{"limits":{}}`},
		"constant":         {options: Options{FillConstants: true}, given: `{}`, want: `{"kind":"machine"}`},
		"open":             {given: `{"extra":{"count":"1","b":2}}`, want: `{"extra":{"count":1,"b":2}}`},
		"open and trusted": {options: Options{TrustOpen: true}, given: `{"extra":{"count":"x"}}`, want: `{"extra":{"count":"x"}}`},
		"ignored":          {options: Options{Ignored: schema.Fields{{Name: "id"}}}, given: `{"id":1}`, want: `{}`},
		"excused":          {options: Options{MayOmit: omitAll}, given: `{"disks":[{}]}`, want: `{"disks":[{}]}`},
		"typo":             {given: `{"disk":[]}`, problems: "disk: Machine has no such field; next: did you mean disks?"},
		"unknown":          {given: `{"whatever":1}`, problems: "whatever: Machine has no such field; next: remove it"},
		"validated":        {options: Options{Validate: refuseAll}, given: `{"limits":{"a":1}}`, problems: "limits.a: no"},
		"every problem": {
			given: `{"disks":[{},{"size":true}]}`, problems: "disks[0].size: required; next: set it; disks[1].size: bad true",
		},
	} {
		got, problems := run(parse(t, tc.given).Fields(), tc.options)
		if problems != tc.problems {
			t.Errorf("%s: got problems %q, want %q", name, problems, tc.problems)
		}
		if tc.want != "" && !value.Equal(got.Value(), parse(t, tc.want)) {
			t.Errorf("%s: got %s, want %s", name, got.Value(), tc.want)
		}
	}
}

func TestProblemsShowNoSecret(t *testing.T) {
	for name, inputs := range map[string]value.Object{
		"secret in the schema": {"pin": value.String("hunter2")},
		"in a secret list":     {"disks": parse(t, `[{"size":"hunter2"}]`).Secret()},
		"key of a secret map":  {"limits": parse(t, `{"hunter2":"x"}`).Secret()},
	} {
		if _, problems := run(inputs, Options{}); problems == "" || strings.Contains(problems, "hunter2") {
			t.Errorf("%s: got %q", name, problems)
		}
	}
}

func TestSecrecyAndUnknownsAreKept(t *testing.T) {
	inputs := value.Object{"pin": value.Int(1), "limits": parse(t, `{"a":"1"}`).Secret(), "disks": value.Unknown()}
	for _, mark := range []bool{false, true} {
		got, problems := run(inputs, Options{MarkSecrets: mark})
		if problems != "" || got["pin"].IsSecret() != mark || !got["limits"].IsSecret() || !got["disks"].IsUnknown() {
			t.Errorf("MarkSecrets %v: got %s, %q", mark, got.Value(), problems)
		}
	}
}

func TestScalars(t *testing.T) {
	for _, tc := range []struct {
		kind                        schema.Kind
		format, given, plain, proto string // an empty result is a refusal
	}{
		{schema.Int, "int64", `5`, `5`, `"5"`},
		{schema.Int, "int32", `"5"`, `5`, `5`},
		{schema.Int, "int32", `2147483648`, ``, ``},
		{schema.Int, "uint32", `-1`, ``, ``},
		{schema.Int, "uint64", `"18446744073709551615"`, ``, `"18446744073709551615"`},
		{schema.Float, "", `"1.5"`, ``, `1.5`},
		{schema.IntOrString, "", `"80"`, `80`, `"80"`},
		{schema.IntOrString, "", `"http"`, `"http"`, `"http"`},
		{schema.Bytes, "", `"YQ=="`, `"YQ=="`, `"YQ=="`},
		{schema.Bytes, "", `"!"`, ``, ``},
		{schema.String, "", `1`, ``, ``},
		{schema.Bool, "", `"true"`, ``, ``},
		{schema.List, "", `1`, ``, ``},
	} {
		wire := func(scalar func(value.Value, schema.Type) (value.Value, bool)) string {
			if v, ok := scalar(parse(t, tc.given), schema.Type{Kind: tc.kind, Format: tc.format}); ok {
				return string(v.JSON())
			}
			return ""
		}
		if plain, proto := wire(JSON), wire(ProtoJSON); plain != tc.plain || proto != tc.proto {
			t.Errorf("%+v: got %q and %q", tc, plain, proto)
		}
	}
}
