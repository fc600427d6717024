package gcs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/purlin-iac/purlin/internal/state"
)

// change is a state.Delta as it is stored. Its parts stay encoded, so that
// merging is cheap and a reader decodes only what has survived.
type change struct {
	Count   int64             `json:"count"`
	Floor   int64             `json:"floor,omitempty"`
	Meta    json.RawMessage   `json:"meta,omitempty"`
	Records state.Table       `json:"records,omitempty"`
	Intents state.Table       `json:"intents,omitempty"`
	Notes   []json.RawMessage `json:"notes,omitempty"`
	Format  int               `json:"-"` // it goes in the header
}

// removed also knows a removal that has been through JSON.
func removed(_ state.Key, item json.RawMessage) bool { return item == nil || string(item) == "null" }

func newChange() *change { return &change{Records: state.Table{}, Intents: state.Table{}} }

func changeOf(entries []state.Entry) (*change, error) {
	delta, err := state.Fold(entries)
	return (*change)(delta), err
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

func decodeTable[T any](from state.Table, into map[state.Key]*T) error {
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
