package model

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/purlin-iac/purlin/internal/plugin/tofu/protocol"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

type attributes = map[string]*protocol.Attribute

func sample() *Body {
	text := func(a protocol.Attribute) *protocol.Attribute { a.Type = cty.String; return &a }
	optional := func(t cty.Type) *protocol.Attribute { return &protocol.Attribute{Type: t, Optional: true} }
	item := &protocol.Block{Attributes: attributes{
		"key": optional(cty.String), "mode": text(protocol.Attribute{Optional: true, Computed: true}),
		"uid": text(protocol.Attribute{Computed: true}), "pin": text(protocol.Attribute{Optional: true, Sensitive: true}),
		"pin_wo": text(protocol.Attribute{Optional: true, WriteOnly: true}),
	}}
	holder := &protocol.Block{Blocks: map[string]*protocol.Nested{"one": {Nesting: protocol.NestingSet, MaxItems: 1, Block: item}}}
	open := &protocol.Block{Attributes: attributes{"any": optional(cty.DynamicPseudoType)}}
	return NewBody(&protocol.Block{
		Attributes: attributes{
			"id": text(protocol.Attribute{Computed: true}), "name": optional(cty.String), "size": optional(cty.Number),
			"on": optional(cty.Bool), "zone": text(protocol.Attribute{Optional: true, Computed: true}),
			"tags": optional(cty.Map(cty.String)), "zones": optional(cty.Set(cty.String)), "any": optional(cty.DynamicPseudoType),
			"anys": optional(cty.List(cty.DynamicPseudoType)), "password": text(protocol.Attribute{Optional: true, Sensitive: true}),
			"owner": {Optional: true, Computed: true, Nested: &protocol.Nested{Nesting: protocol.NestingSingle, Block: item}},
		},
		Blocks: map[string]*protocol.Nested{
			"one": {Nesting: protocol.NestingList, MaxItems: 1, Block: item}, "list": {Nesting: protocol.NestingList, MaxItems: 2, Block: item},
			"set": {Nesting: protocol.NestingSet, Block: item}, "map": {Nesting: protocol.NestingMap, Block: item},
			"holders": {Nesting: protocol.NestingList, Block: holder}, "open": {Nesting: protocol.NestingList, Block: open},
		},
	})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func parse(text string) value.Object {
	var object value.Object
	if err := object.UnmarshalJSON([]byte(text)); err != nil {
		panic(err)
	}
	return object
}

func state(text string) cty.Value { return must(sample().State(Record{Outputs: parse(text)})) }

func expectTree(t *testing.T, name string, got value.Object, want string) {
	t.Helper()
	if !value.Identical(got.Value(), parse(want).Value()) {
		t.Errorf("%s: got %s, want %s", name, must(got.MarshalJSON()), want)
	}
}

func TestInputsAreStoredInOneForm(t *testing.T) {
	for given, want := range map[string]string{
		`{"id":"x","name":7,"size":"1.50","on":"true"}`:         `{"name":"7","size":1.5,"on":true}`,
		`{"zones":["b","a","b"],"list":[],"tags":{}}`:           `{"zones":["a","b"],"tags":{}}`,
		`{"one":[{"key":"a"}],"list":[null,{}]}`:                `{"one":{"key":"a"},"list":[{}]}`,
		`{"size":123456789012345678901234567890}`:               `{"size":123456789012345678901234567890}`,
		`{"size":"0.12345678901234567890123"}`:                  `{"size":"0.12345678901234567890123"}`,
		`{"any":[1,"a",{"b":false}],"anys":[1,"a"]}`:            `{"any":[1,"a",{"b":false}],"anys":["1","a"]}`,
		`{"open":[{"any":1},{"any":"a"}]}`:                      `{"open":[{"any":1},{"any":"a"}]}`,
		`{"password":"p","one":{"pin":"1","pin_wo":"2"}}`:       `{"password":{"$secret":"p"},"one":{"pin":{"$secret":"1"}}}`,
		`{"zones":[{"$secret":"b"},"a"],"set":[{"pin":1}]}`:     `{"zones":{"$secret":["a","b"]},"set":{"$secret":[{"pin":"1"}]}}`,
		`{"one":{"$unknown":true},"zones":[{"$unknown":true}]}`: `{"one":{"$unknown":true},"zones":[{"$unknown":true}]}`,
	} {
		stored, _ := sample().Inputs(must(sample().Config(parse(given))))
		expectTree(t, given, MarkLike(stored, parse(given)), want)
	}
}

func TestBadInputsNameTheirFieldAndNoSecret(t *testing.T) {
	for given, want := range map[string]string{
		`{"names":"a"}`:                        "names: the provider has no such field\nnext: did you mean name?",
		`{"size":{"$secret":"hunter2"}}`:       "size: the provider wants number",
		`{"on":1}`:                             "on: the provider wants bool",
		`{"list":[{},{"key":[]}]}`:             "list[1].key: the provider wants string",
		`{"list":[{},{},{}]}`:                  "list: the provider takes at most 2",
		`{"one":"a"}`:                          "one: the provider wants list",
		`{"anys":[1,[]]}`:                      "anys: the elements differ in type",
		`{"tags":{"$secret":{"hunter2":[1]}}}`: "tags: the provider wants string",
	} {
		_, err := sample().Config(parse(given))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", given, err, want)
		}
	}
}

// fromJSON reads state as a plugin does in an upgrade.
func fromJSON(text []byte) cty.Value { return must(ctyjson.Unmarshal(text, sample().Type)) }

func TestARecordGivesBackTheExactState(t *testing.T) {
	const noBlocks = `"list":[],"set":[],"map":{},"open":{"value":[],"type":["tuple",[]]}`
	for text, wantExact := range map[string]string{
		`"one":[],"holders":[],"size":0.1,"tags":{},"name":""`:                          "open",
		`"one":[{"key":"a"}],"holders":[{"one":[]},{"one":[{"key":"b"}]}],"size":1e30`:  "open",
		`"one":[{"key":"a"},{"key":"b"}],"holders":[],"zones":["b",null]`:               "open",
		`"one":[],"holders":[],"tags":{"a":null},"size":0.12345678901234567890123`:      "open size tags",
		`"one":[],"holders":[],"any":{"value":["a"],"type":["set","string"]},"on":true`: "any open",
	} {
		want := fromJSON([]byte("{" + text + "," + noBlocks + "}"))
		made := must(sample().Record(protocol.Object{State: want, Private: []byte{0, 255}}, nil))
		r := Record{Outputs: parse(string(must(made.Outputs.MarshalJSON()))), Private: parse(string(must(made.Private.MarshalJSON())))}
		if got := must(sample().State(r)); !got.RawEquals(want) {
			t.Errorf("%s: State gives %#v", text, got)
		}
		if got := must(r.StateJSON()); !fromJSON(got).RawEquals(want) {
			t.Errorf("%s: StateJSON gives %s", text, got)
		}
		if got := strings.Join(r.Private[exactKey].Fields().Keys(), " "); got != wantExact || string(must(r.Data())) != "\x00\xff" {
			t.Errorf("%s: %q are stored twice, want %q; the data is %q", text, got, wantExact, must(r.Data()))
		}
	}
}

func TestPropose(t *testing.T) {
	for name, tc := range map[string]struct{ prior, config, want string }{
		"computed values stay":  {`{"id":"1","zone":"a","name":"x"}`, `{}`, `{"id":"1","zone":"a"}`},
		"the program outranks":  {`{"zone":"a"}`, `{"zone":{"$unknown":true}}`, `{"zone":{"$unknown":true}}`},
		"a list pairs by place": {`{"list":[{"key":"a","uid":"1"}]}`, `{"list":[{"key":"b"},{}]}`, `{"list":[{"key":"b","uid":"1"},{}]}`},
		"a map pairs by key":    {`{"map":{"a":{"uid":"1"}}}`, `{"map":{"a":{},"b":{}}}`, `{"map":{"a":{"uid":"1"},"b":{}}}`},
		"a set pairs by content": {`{"set":[{"key":"a","uid":"1"},{"key":"b","uid":"2"}]}`, `{"set":[{"key":"b"},{"key":"c"}]}`,
			`{"set":[{"key":"b","uid":"2"},{"key":"c"}]}`},
		"a changed element is new": {`{"set":[{"mode":"r","uid":"1"}]}`, `{"set":[{"mode":"w"}]}`, `{"set":[{"mode":"w"}]}`},
		"a computed object stays":  {`{"owner":{"uid":"1"}}`, `{}`, `{"owner":{"uid":"1"}}`},
		"a removed object goes":    {`{"owner":{"uid":"1","key":"a"}}`, `{}`, `{}`},
		"a removed block goes":     {`{"one":{"uid":"1"}}`, `{}`, `{}`},
		"write-only is left out":   {`{}`, `{"one":{"pin_wo":"x"}}`, `{"one":{}}`},
	} {
		if got := sample().Propose(state(tc.prior), must(sample().Config(parse(tc.config)))); !got.RawEquals(state(tc.want)) {
			t.Errorf("%s: got %s, want %s", name, sample().Outputs(got).Value(), tc.want)
		}
	}
}

func describe(changes []provider.Change) string {
	var texts []string
	for _, change := range changes {
		text := change.Path.String()
		if change.Replace {
			text += "!"
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, " ")
}

func TestChanges(t *testing.T) {
	const unknown = `{"$unknown":true}`
	one := cty.GetAttrPath("one").IndexInt(0)
	for name, tc := range map[string]struct {
		prior, planned, inputs string
		forcing                []cty.Path
		want                   string
	}{
		"an unchanged path is harmless":   {`{"name":"a","size":1}`, `{"name":"a","size":2}`, `{}`, []cty.Path{cty.GetAttrPath("name")}, "size"},
		"what follows is not shown":       {`{"id":"1"}`, `{"id":?,"zone":?,"size":2,"on":false}`, `{}`, nil, "size"},
		"unless an input is unknown":      {`{"id":"1"}`, `{"id":?,"size":?}`, `{"size":?}`, nil, "id size"},
		"or nothing else changes":         {`{"id":"1"}`, `{"id":?}`, `{}`, nil, "id"},
		"a computed field can replace":    {`{"id":"1"}`, `{"id":?,"size":1}`, `{}`, []cty.Path{cty.GetAttrPath("id")}, "size id!"},
		"a set changes as a whole":        {`{"zones":["a","b"]}`, `{"zones":["b","c"]}`, `{}`, nil, "zones"},
		"a new block with such a field":   {`{}`, `{"one":{"key":"a"}}`, `{}`, []cty.Path{one.GetAttr("key")}, "one!"},
		"a new block without":             {`{}`, `{"one":{"mode":"a"}}`, `{}`, []cty.Path{one.GetAttr("key")}, "one"},
		"an empty block that is added":    {`{}`, `{"one":{},"size":1}`, `{}`, nil, "one size"},
		"a false that is added":           {`{}`, `{"on":false,"size":1}`, `{"on":false}`, nil, "on size"},
		"write-only is taken at its word": {`{"one":{}}`, `{"one":{}}`, `{}`, []cty.Path{one.GetAttr("pin_wo")}, "one.pin_wo!"},
	} {
		var forcing []value.Path
		for _, path := range tc.forcing {
			forcing = append(forcing, sample().Path(path))
		}
		read := func(text string) value.Object { return parse(strings.ReplaceAll(text, "?", unknown)) }
		changes := sample().Changes(read(tc.prior), read(tc.planned), read(tc.inputs), forcing)
		if got := describe(append(changes, sample().WriteOnlyChanges(forcing)...)); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestDrift(t *testing.T) {
	for name, tc := range map[string]struct{ inputs, before, after, want string }{
		"an input":             {`{"name":"a"}`, `{"name":"A"}`, `{"name":"b"}`, `{"name":"b"}`},
		"a form of our own":    {`{"name":"a"}`, `{"name":"A"}`, `{"name":"A"}`, `{"name":"a"}`},
		"null becomes empty":   {`{}`, `{}`, `{"on":false,"tags":{},"name":""}`, `{}`},
		"a field left out":     {`{}`, `{}`, `{"name":"b"}`, `{"name":"b"}`},
		"a field that is gone": {`{"name":"a"}`, `{"name":"a"}`, `{}`, `{}`},
		"what is computed":     {`{}`, `{"id":"1","zone":"a","one":{"key":"a"}}`, `{"id":"2","zone":"b","one":{"key":"b"}}`, `{}`},
		"inside a list": {`{"list":[{"key":"a"}]}`, `{"list":[{"key":"a","mode":"r"}]}`, `{"list":[{"key":"b","mode":"w"}]}`,
			`{"list":[{"key":"b"}]}`},
		"computed in a set": {`{"set":[{"key":"a"}]}`, `{"set":[{"key":"a","uid":"1"}]}`, `{"set":[{"key":"a","uid":"2"}]}`,
			`{"set":[{"key":"a"}]}`},
		"a secret stays one": {`{"name":{"$secret":"a"}}`, `{"name":"a"}`, `{"name":"b"}`, `{"name":{"$secret":"b"}}`},
	} {
		expectTree(t, name, sample().Drift(parse(tc.inputs), parse(tc.before), parse(tc.after)), tc.want)
	}
}

func TestCheckPlan(t *testing.T) {
	for name, tc := range map[string]struct {
		prior, config, planned string
		valid                  bool
	}{
		"as configured":         {`{}`, `{"name":"a"}`, `{"name":"a","zone":"z"}`, true},
		"the prior form":        {`{"name":"A"}`, `{"name":"a"}`, `{"name":"A"}`, true},
		"another value":         {`{}`, `{"name":"a"}`, `{"name":"b"}`, false},
		"a value that is unset": {`{"name":"a"}`, `{}`, `{"name":"a"}`, false},
		"another block":         {`{}`, `{"list":[{}]}`, `{"list":[{},{}]}`, false},
	} {
		if err := sample().CheckPlan(state(tc.prior), state(tc.config), state(tc.planned)); (err == nil) != tc.valid {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheOlderSDKsCreateIsNotTrustedOnAbsence(t *testing.T) {
	for legacy, want := range map[bool]bool{true: false, false: true} {
		if _, got := sample().Predict(value.Object{}, legacy)["on"]; got != want {
			t.Errorf("legacy is %t: absence is predicted: %t", legacy, got)
		}
	}
}

func TestID(t *testing.T) {
	for _, tc := range []struct{ outputs, inputs, want string }{
		{`{"id":"a","name":"b"}`, `{}`, "a"},
		{`{"name":"b"}`, `{}`, "b"},
		{`{"name":{"$secret":"b"}}`, `{}`, "fallback"},
		{`{"id":"db/hunter2","password":{"$secret":"hunter2"}}`, `{}`, provider.SecretID},
		{`{"id":"ab"}`, `{"tags":{"$secret":{"k":"ab"}}}`, provider.SecretID},
		{`{"id":"cabin"}`, `{"name":{"$secret":"ab"}}`, "cabin"},
	} {
		if got := (Record{Outputs: parse(tc.outputs)}).Conceal(Record{}, parse(tc.inputs)).ID("fallback"); got != tc.want {
			t.Errorf("%s with %s: got %s, want %s", tc.outputs, tc.inputs, got, tc.want)
		}
	}
}

func TestPinAddsWhatAnImportLacks(t *testing.T) {
	outputs := parse(`{"id":"1","on":false,"name":"a","zone":"z","one":{"key":"","mode":"r","uid":"2"}}`)
	inputs := sample().LeastInputs(outputs)
	expectTree(t, "the least", inputs, `{"name":"a","one":{"mode":"r"}}`)
	for _, path := range []value.Path{value.Keys("on"), value.Keys("one", "key"), value.Keys("id")} {
		inputs = sample().Pin(inputs, outputs, path)
	}
	expectTree(t, "pinned", inputs, `{"name":"a","on":false,"one":{"key":"","mode":"r"}}`)
}

func TestALargeSetIsPairedWithoutComparingEachWithEach(t *testing.T) {
	allocations := func(count int) float64 {
		var items []string
		for i := range count {
			items = append(items, fmt.Sprintf(`{"key":"%d"}`, i))
		}
		set := state(`{"set":[` + strings.Join(items, ",") + `]}`)
		return testing.AllocsPerRun(1, func() { sample().Propose(set, set) })
	}
	if small, large := allocations(50), allocations(200); large > 8*small {
		t.Errorf("four times the elements take %.0f allocations in place of %.0f", large, small)
	}
}
