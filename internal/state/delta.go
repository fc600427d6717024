package state

import (
	"encoding/json"
	"errors"
)

// Delta is the net effect of some entries, with each part as JSON, for a store that
// writes them all at once.
type Delta struct {
	// The serial grows by Count, and to Floor at least.
	Count, Floor     int64
	Meta             json.RawMessage // nil if it stays
	Records, Intents Table
	Notes            []json.RawMessage
	// Format is the least that a store of these entries must have.
	Format int
}

// Table holds records or intents. Nil stands for one that is removed.
type Table map[Key]json.RawMessage

// Fold returns the net effect of entries, or fails if one is not Storable.
func Fold(entries []Entry) (*Delta, error) {
	d := &Delta{Records: Table{}, Intents: Table{}, Format: FormatFor(entries)}
	var failure error
	encode := func(item any) json.RawMessage {
		data, err := json.Marshal(item)
		failure = errors.Join(failure, err)
		return data
	}
	for _, e := range entries {
		if err := e.Storable(); err != nil {
			return nil, err
		}
		d.Count, d.Floor = d.Count+1, e.After(d.Floor)
		if e.Meta != nil {
			d.Meta = encode(e.Meta)
		}
		for _, key := range e.Remove {
			d.Records[key] = nil
		}
		for _, r := range e.Put {
			d.Records[r.Key] = encode(r)
		}
		for _, key := range e.Close {
			d.Intents[key] = nil
		}
		for _, intent := range e.Open {
			d.Intents[intent.Key] = encode(intent)
		}
		for _, note := range e.Notes {
			d.Notes = append(d.Notes, encode(note))
		}
	}
	return d, failure
}

// After returns the serial of a stack that had the given one, once d is applied.
func (d *Delta) After(serial int64) int64 { return max(serial+d.Count, d.Floor) }
