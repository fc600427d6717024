package sqlite

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestBodiesArePlainJSON(t *testing.T) {
	for name, object := range map[string]string{
		"no object":  `{}`,
		"no trees":   `{"id":"a\nb","autoNamed":true}`,
		"only trees": `{"inputs":{"a\n":"line\nline","$$b":{"$sealed":"x"}},"private":{"n":12345678901234567890}}`,
		"everything": `{"id":"i","identity":"j","inputs":{"a":1},"outputs":{"b":["<&>"]},"private":{"c":{}},` +
			`"needs":[{"identity":"n"}],"problem":"p"}`,
	} {
		t.Run(name, func(t *testing.T) {
			var want state.Record
			if err := json.Unmarshal([]byte(`{"key":7,"dependencies":[1,2],"protect":true,"object":`+object+`}`), &want); err != nil {
				t.Fatal(err)
			}
			body, err := appendRecord(nil, &want)
			var plain, quick state.Record
			if err != nil || json.Unmarshal(body, &plain) != nil || !reflect.DeepEqual(plain, want) {
				t.Errorf("encoding/json reads %s as %+v (%v)", body, plain, err)
			}
			if !decodeLines(body, &quick) || !reflect.DeepEqual(quick, want) {
				t.Errorf("the lines of %s are read as %+v", body, quick)
			}
			for _, intent := range []state.Intent{
				{Key: 7, Op: state.Delete}, {Key: 7, Op: state.Create, Goal: &want, Progress: want.Object.Inputs},
			} {
				var got state.Intent
				if body, err := appendIntent(nil, &intent); err != nil || json.Unmarshal(body, &got) != nil || !reflect.DeepEqual(got, intent) {
					t.Errorf("encoding/json reads %s as %+v (%v)", body, got, err)
				}
			}
		})
	}
}

// BenchmarkRecordBodies shows what the layout of body.go gains over encoding/json, for a ConfigMap of 1 KiB.
func BenchmarkRecordBodies(b *testing.B) {
	data := value.Object{}
	for i := range 10 {
		data[fmt.Sprint("key-", i)] = value.String(strings.Repeat("x", 100))
	}
	tree := value.Object{"data": data.Value(), "metadata": value.Object{"name": value.String("settings")}.Value()}
	record := &state.Record{Key: 7, Object: provider.Object{ID: "default/settings", Inputs: tree, Outputs: tree}}
	body, err := appendRecord(nil, record)
	if err != nil {
		b.Fatal(err)
	}
	for _, way := range []struct {
		name string
		run  func() error
	}{
		{"write/lines", func() error { _, err := appendRecord(nil, record); return err }},
		{"write/json", func() error { _, err := json.Marshal(record); return err }},
		{"read/lines", func() error { return decodeRecord(body, new(state.Record)) }},
		{"read/json", func() error { return json.Unmarshal(body, new(state.Record)) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				if err := way.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestAnyLayoutIsRead(t *testing.T) {
	const reordered = `{"key":7,"object":{"outputs":|{"a":1}|,"inputs":|{"b":2}|,"private":|null|}}`
	for name, tc := range map[string]struct {
		body  string
		valid bool
	}{
		"one line":       {strings.ReplaceAll(reordered, "|", ""), true},
		"another order":  {reordered, true},
		"a damaged tree": {`{"key":7,"object":{"inputs":|{"b":|,"outputs":|null|,"private":|null|}}`, false},
		"cut short":      {`{"key":7,"object":{"inputs":|{"b":2}|,"outputs":|null|,"private":|null|}`, false},
	} {
		var got state.Record
		err := decodeRecord([]byte(strings.ReplaceAll(tc.body, "|", "\n")), &got)
		if (err == nil) != tc.valid || tc.valid && (got.Object.Inputs["b"].Text() != "2" || got.Object.Outputs["a"].Text() != "1") {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
