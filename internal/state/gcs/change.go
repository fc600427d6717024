package gcs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/purlin-iac/purlin/internal/state"
)

// change is the net effect of a run of entries. Its parts stay encoded, so that
// merging is cheap and a reader decodes only what has survived.
type change struct {
	// The serial grows by Count, and to Floor at least.
	Count   int64             `json:"count"`
	Floor   int64             `json:"floor,omitempty"`
	Meta    json.RawMessage   `json:"meta,omitempty"`
	Records table             `json:"records,omitempty"`
	Intents table             `json:"intents,omitempty"`
	Notes   []json.RawMessage `json:"notes,omitempty"`
}

// table holds records or intents. Null stands for one that was removed.
type table map[state.Key]json.RawMessage

func removed(_ state.Key, item json.RawMessage) bool { return item == nil || string(item) == "null" }

func newChange() *change { return &change{Records: table{}, Intents: table{}} }

func changeOf(entries []state.Entry) (*change, error) {
	c := newChange()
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
		c.Count, c.Floor = c.Count+1, e.After(c.Floor)
		if e.Meta != nil {
			c.Meta = encode(e.Meta)
		}
		for _, key := range e.Remove {
			c.Records[key] = nil
		}
		for _, r := range e.Put {
			c.Records[r.Key] = encode(r)
		}
		for _, key := range e.Close {
			c.Intents[key] = nil
		}
		for _, intent := range e.Open {
			c.Intents[intent.Key] = encode(intent)
		}
		for _, note := range e.Notes {
			c.Notes = append(c.Notes, encode(note))
		}
	}
	return c, failure
}

// add makes c also do what later does.
func (c *change) add(later *change) {
	c.Count, c.Floor = c.Count+later.Count, max(c.Floor+later.Count, later.Floor)
	if later.Meta != nil {
		c.Meta = later.Meta
	}
	maps.Copy(c.Records, later.Records)
	maps.Copy(c.Intents, later.Intents)
	c.Notes = append(c.Notes, later.Notes...)
}

// dropRemovals is for a change that starts from nothing.
func (c *change) dropRemovals() {
	maps.DeleteFunc(c.Records, removed)
	maps.DeleteFunc(c.Intents, removed)
}

// snapshot returns the state that c makes from nothing.
func (c *change) snapshot() (*state.Snapshot, error) {
	s := state.NewSnapshot()
	s.Serial = max(c.Count, c.Floor)
	if err := errors.Join(json.Unmarshal(c.Meta, &s.Meta), decodeTable(c.Records, s.Records), decodeTable(c.Intents, s.Intents)); err != nil {
		return nil, err
	}
	return s, s.Check()
}

func decodeTable[T any](from table, into map[state.Key]*T) error {
	for key, data := range from {
		if removed(key, data) {
			continue
		}
		into[key] = new(T)
		if err := json.Unmarshal(data, into[key]); err != nil {
			return fmt.Errorf("record %d: %w", key, err)
		}
	}
	return nil
}
