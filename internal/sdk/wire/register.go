package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"slices"
)

// Inputs are most of what the pipes carry, and encoding/json scans a tree once more to
// write it and twice more to read it. So a Register is written with its inputs last,
// where a reader can cut them out. The line is ordinary JSON either way:
//
//	{"register":{"resource":0,"kind":"managed","inputs":{"data":{"a":"b"}}}}
//
// BenchmarkRegister shows that this halves the work: about 10 ms less for 1,000 ConfigMaps,
// which is a twentieth of their plan.
const (
	registerOpens  = `{"register":`
	inputsOpen     = `,"inputs":`
	registerCloses = "}}\n"
)

// writeRegister writes a message if it is a Register with inputs, and reports whether it did.
func writeRegister(w *bufio.Writer, message any) bool {
	m, _ := message.(FromProgram)
	if m.Register == nil || len(m.Register.Inputs) == 0 {
		return false
	}
	rest := *m.Register
	rest.Inputs = nil
	head, err := json.Marshal(FromProgram{Register: &rest})
	if err != nil {
		return false
	}
	_, _ = w.Write(head[:len(head)-len("}}")])
	_, _ = w.WriteString(inputsOpen)
	_, _ = w.Write(m.Register.Inputs.AppendJSON(w.AvailableBuffer()))
	_, _ = w.WriteString(registerCloses)
	return true
}

// readRegister decodes a line if it is as writeRegister makes it, and reports whether
// it did. A cut in any other place leaves a half that is not JSON.
func readRegister(line []byte, message any) bool {
	target, ok := message.(*FromProgram)
	if !ok || !bytes.HasPrefix(line, []byte(registerOpens)) {
		return false
	}
	head, inputs, _ := bytes.Cut(line, []byte(inputsOpen))
	inputs, ok = bytes.CutSuffix(inputs, []byte(registerCloses))
	if !ok {
		return false
	}
	var m FromProgram
	withoutInputs := slices.Concat(head, []byte(registerCloses))
	if json.Unmarshal(withoutInputs, &m) != nil || m.Register == nil {
		return false
	}
	if m.Register.Inputs.UnmarshalJSON(inputs) != nil {
		return false
	}
	*target = m
	return true
}
