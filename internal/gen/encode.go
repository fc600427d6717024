package gen

import (
	"bytes"
	"encoding/json"
)

// encode writes a record with one field, method or name to a line, so that it
// is small and yet a change to it reads well in a diff.
func encode[T schemaRecord | namesRecord | choicesRecord](record T) ([]byte, error) {
	const levels = 5 // record, API, objects, object, fields
	compact, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	depth, inString := 0, false
	breakLine := func(inside, indent int) {
		if inside <= levels {
			out.WriteByte('\n')
			out.Write(bytes.Repeat([]byte{' '}, indent))
		}
	}
	for i := 0; i < len(compact); i++ {
		c := compact[i]
		if !inString && (c == '}' || c == ']') {
			breakLine(depth, depth-1)
			depth--
		}
		out.WriteByte(c)
		switch {
		case inString && c == '\\':
			i++
			out.WriteByte(compact[i])
		case c == '"':
			inString = !inString
		case inString:
		case c == '{' || c == '[':
			depth++
			breakLine(depth, depth)
		case c == ',':
			breakLine(depth, depth)
		}
	}
	return append(out.Bytes(), '\n'), nil
}
