package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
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

// BenchmarkRegister sends and reads a ConfigMap of 1 KiB, with the cut of register.go and with encoding/json alone.
func BenchmarkRegister(b *testing.B) {
	data := value.Object{}
	for i := range 10 {
		data[fmt.Sprint("key-", i)] = value.String(strings.Repeat("x", 100))
	}
	inputs := value.Object{"data": data.Value(), "metadata": value.Object{"name": value.String("settings")}.Value()}
	message := FromProgram{Register: &Register{Kind: Managed, Source: "main.go:12", Inputs: inputs}}
	var line bytes.Buffer
	buffer := bufio.NewWriter(&line)
	b.Run("cut", func(b *testing.B) {
		for b.Loop() {
			line.Reset()
			if !writeRegister(buffer, message) || buffer.Flush() != nil || !readRegister(line.Bytes(), new(FromProgram)) {
				b.Fatal("the message was not cut")
			}
		}
	})
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			line.Reset()
			err := errors.Join(json.NewEncoder(buffer).Encode(message), buffer.Flush(), json.Unmarshal(line.Bytes(), new(FromProgram)))
			if err != nil {
				b.Fatal(err)
			}
		}
	})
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
