package postgres

import (
	"encoding/binary"
	"encoding/json"
	"errors"

	"github.com/purlin-iac/purlin/internal/state"
)

// change is the net effect of some entries, since a statement may touch a row only once.
type change struct {
	serial           int64
	meta             []byte // nil if it stays
	records, intents bodies
	notes            [][]byte
}

// bodies holds nil for a row to delete.
type bodies map[state.Key][]byte

func fold(serial int64, entries []state.Entry) (change, error) {
	c := change{serial: serial, records: bodies{}, intents: bodies{}}
	var failure error
	encode := func(item any) []byte {
		data, err := json.Marshal(item)
		failure = errors.Join(failure, err)
		return data
	}
	for _, e := range entries {
		if err := e.Storable(); err != nil {
			return change{}, err
		}
		c.serial = e.After(c.serial)
		if e.Meta != nil {
			c.meta = encode(e.Meta)
		}
		for _, key := range e.Remove {
			c.records[key] = nil
		}
		for _, record := range e.Put {
			c.records[record.Key] = encode(record)
		}
		for _, key := range e.Close {
			c.intents[key] = nil
		}
		for _, intent := range e.Open {
			c.intents[intent.Key] = encode(intent)
		}
		for _, note := range e.Notes {
			c.notes = append(c.notes, encode(note))
		}
	}
	return c, failure
}

// arguments returns the keys to delete, the keys to write, and the bodies of those.
func (b bodies) arguments() []argument {
	var deleted, written, contents [][]byte
	for key, body := range b {
		encoded := binary.BigEndian.AppendUint64(nil, uint64(key))
		if body == nil {
			deleted = append(deleted, encoded)
		} else {
			written, contents = append(written, encoded), append(contents, body)
		}
	}
	return []argument{array(bigintType, deleted), array(bigintType, written), array(byteaType, contents)}
}
