package protocol

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrNonsense is in the chain of every error about a reply that breaks the protocol.
var ErrNonsense = errors.New("the provider's reply breaks the protocol")

func nonsense(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNonsense, fmt.Sprintf(format, args...))
}

// message is an encoded protobuf message. Its methods append a field.
type message []byte

func (m message) bytes(number protowire.Number, value []byte) message {
	if value == nil {
		return m
	}
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), value)
}

func (m message) text(number protowire.Number, value string) message {
	return protowire.AppendString(protowire.AppendTag(m, number, protowire.BytesType), value)
}

func (m message) integer(number protowire.Number, value int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), uint64(value))
}

func (m message) flag(number protowire.Number, value bool) message {
	if !value {
		return m
	}
	return m.integer(number, 1)
}

// reader decodes messages and keeps the first error, so that the code for a message is a list of its fields.
type reader struct{ err error }

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = nonsense(format, args...)
	}
}

type field struct {
	number  protowire.Number
	kind    protowire.Type
	bytes   []byte
	integer int64
}

// fields is a message, split one level deep. The bytes are not copied.
type fields struct {
	reader *reader
	list   []field
}

func (r *reader) split(data []byte) fields {
	split := fields{reader: r, list: make([]field, 0, 8)}
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeTag(data)
		if size < 0 {
			r.fail("a message is malformed")
			break
		}
		data = data[size:]
		next := field{number: number, kind: kind}
		switch kind {
		case protowire.BytesType:
			next.bytes, size = protowire.ConsumeBytes(data)
		case protowire.VarintType:
			var value uint64
			value, size = protowire.ConsumeVarint(data)
			next.integer = int64(value)
		default:
			size = protowire.ConsumeFieldValue(number, kind, data)
		}
		if size < 0 {
			r.fail("a message is cut short")
			break
		}
		data = data[size:]
		split.list = append(split.list, next)
	}
	return split
}

func (f fields) is(candidate field, number protowire.Number, kind protowire.Type) bool {
	if candidate.number != number {
		return false
	}
	if candidate.kind != kind {
		f.reader.fail("field %d of a message has the wrong encoding", number)
		return false
	}
	return true
}

// last returns the zero field if there is none.
func (f fields) last(number protowire.Number, kind protowire.Type) (found field) {
	for _, candidate := range f.list {
		if f.is(candidate, number, kind) {
			found = candidate
		}
	}
	return found
}

func (f fields) repeated(number protowire.Number) (values [][]byte) {
	for _, candidate := range f.list {
		if f.is(candidate, number, protowire.BytesType) {
			values = append(values, candidate.bytes)
		}
	}
	return values
}

// entries returns a map field whose keys are strings.
func (f fields) entries(number protowire.Number) map[string][]byte {
	entries := map[string][]byte{}
	for _, data := range f.repeated(number) {
		entry := f.reader.split(data)
		entries[entry.text(1)] = entry.bytes(2)
	}
	return entries
}

// bytes returns nil only if the field is absent.
func (f fields) bytes(number protowire.Number) []byte {
	return f.last(number, protowire.BytesType).bytes
}

func (f fields) integer(number protowire.Number) int64 {
	return f.last(number, protowire.VarintType).integer
}

func (f fields) text(number protowire.Number) string    { return string(f.bytes(number)) }
func (f fields) flag(number protowire.Number) bool      { return f.integer(number) != 0 }
func (f fields) message(number protowire.Number) fields { return f.reader.split(f.bytes(number)) }
