package wire

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestARegisterIsOrdinaryJSON(t *testing.T) {
	const decoy = `,"inputs":{}}}` + "\n"
	nested := value.Object{"a": value.Int(1), "inputs": value.String(decoy)}.Value()
	for name, tc := range map[string]struct {
		sent Register
		cut  bool
	}{
		"no inputs":      {Register{Kind: Component}, false},
		"tagged values":  {Register{Inputs: value.Object{"$a": value.Unknown(), "b": value.String("<&>").Secret()}, Reads: []string{"b"}}, true},
		"decoys in text": {Register{Source: decoy, Inputs: nested.Fields(), Lifecycle: Lifecycle{Protect: true}}, true},
		"decoy in an id": {Register{ID: &nested, Inputs: value.Object{"b": value.Bool(true)}}, false},
	} {
		var line bytes.Buffer
		writer, want := NewWriter(&line), FromProgram{Register: &tc.sent}
		writer.Send(want)
		writer.Close()
		if cut := readRegister(line.Bytes(), new(FromProgram)); cut != tc.cut {
			t.Errorf("%s: cut is %v, want %v", name, cut, tc.cut)
		}
		var plain, read FromProgram
		if err := json.Unmarshal(line.Bytes(), &plain); err != nil || !reflect.DeepEqual(plain, want) {
			t.Errorf("%s: encoding/json got %+v and %v", name, plain.Register, err)
		}
		if err := NewReader(&line, MaxMessage).Read(&read); err != nil || !reflect.DeepEqual(read, want) {
			t.Errorf("%s: Read got %+v and %v", name, read.Register, err)
		}
	}
}

func TestOtherLinesAreReadAsEncodingJSONReadsThem(t *testing.T) {
	for _, line := range []string{
		`{"register":{"resource":1,"inputs":{"a":1},"reads":["a"]}}`,
		`{"register":{"resource":1,"inputs":{"a":1},"id":{"b":2}}}`,
		`{"register":{"resource":1,"inputs":{"a":1}},"later":{"b":2}}`,
		`{"register":{"resource":1,"inputs":null}}`,
		`{"register":{"resource":1,"inputs":[]}}`,
		`{"register":{"resource":1,"inputs":{"a":}}}`,
		`{"register":{"resource":1,"inputs":}}`,
		`{"register":{"resource":"1","inputs":{}}}`,
	} {
		var got, want FromProgram
		err, wantErr := NewReader(strings.NewReader(line+"\n"), MaxMessage).Read(&got), json.Unmarshal([]byte(line), &want)
		if (err == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v and %v, want %+v and %v", line, got.Register, err, want.Register, wantErr)
		}
	}
}
