package state

import (
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// Entry is one atomic change. Close and Remove take effect before Open and Put.
type Entry struct {
	Meta   *Meta     `json:"meta,omitempty"`
	Remove []Key     `json:"remove,omitempty"`
	Put    []*Record `json:"put,omitempty"`
	Close  []Key     `json:"close,omitempty"`
	Open   []*Intent `json:"open,omitempty"`
	Notes  []Note    `json:"notes,omitempty"`
	// Serial, if higher than it would be otherwise, is the serial after this entry.
	// It lets a copy of a stack go on counting where the original stopped.
	Serial int64 `json:"serial,omitempty"`
}

// After returns the serial of a stack that had the given one, once e is applied.
func (e Entry) After(serial int64) int64 { return max(serial+1, e.Serial) }

// Apply changes s as e says.
func (s *Snapshot) Apply(e Entry) {
	s.Serial = e.After(s.Serial)
	if e.Meta != nil {
		s.Meta = *e.Meta
	}
	for _, key := range e.Remove {
		delete(s.Records, key)
	}
	for _, r := range e.Put {
		s.Records[r.Key] = r
	}
	for _, key := range e.Close {
		delete(s.Intents, key)
	}
	for _, intent := range e.Open {
		s.Intents[intent.Key] = intent
	}
}

// AsEntry returns the entry that turns an empty state into s.
func (s *Snapshot) AsEntry() Entry {
	meta := s.Meta
	return Entry{Meta: &meta, Put: s.Sorted(), Open: s.OpenIntents()}
}

// Convert changes a property tree, as sealing and opening secrets do.
type Convert func(value.Object) (value.Object, error)

// Convert returns e with every property tree converted.
func (e Entry) Convert(convert Convert) (Entry, error) {
	var failure error
	apply := func(trees ...*value.Object) {
		for _, tree := range trees {
			if failure == nil && len(*tree) > 0 {
				*tree, failure = convert(*tree)
			}
		}
	}
	record := func(r Record) *Record {
		apply(r.trees()...)
		return &r
	}
	if e.Meta != nil {
		meta := *e.Meta
		apply(&meta.Outputs)
		e.Meta = &meta
	}
	e.Put, e.Open = slices.Clone(e.Put), slices.Clone(e.Open)
	for i, r := range e.Put {
		e.Put[i] = record(*r)
	}
	for i, open := range e.Open {
		intent := *open
		apply(intent.trees()...)
		if intent.Goal != nil {
			intent.Goal = record(*intent.Goal)
		}
		e.Open[i] = &intent
	}
	return e, failure
}

// Convert returns a copy of s with every property tree converted.
func (s *Snapshot) Convert(convert Convert) (*Snapshot, error) {
	entry, err := s.AsEntry().Convert(convert)
	if err != nil {
		return nil, err
	}
	converted := NewSnapshot()
	converted.Apply(entry)
	converted.Serial = s.Serial
	return converted, nil
}

// HasSecret reports whether any property tree in s holds a secret, sealed or not.
func (s *Snapshot) HasSecret() bool {
	found := s.Outputs.Value().HasSecret()
	for _, r := range s.Sorted() { // they lie in memory in this order
		found = found || r.HasSecret()
	}
	for _, intent := range s.Intents {
		found = found || intent.HasSecret()
	}
	return found
}

// HasSecret reports whether the record holds a secret.
func (r *Record) HasSecret() bool { return anySecret(r.trees()) }

// HasSecret reports whether the intent or its goal holds a secret.
func (i *Intent) HasSecret() bool {
	return anySecret(i.trees()) || i.Goal != nil && i.Goal.HasSecret()
}

func anySecret(trees []*value.Object) bool {
	return slices.ContainsFunc(trees, func(tree *value.Object) bool { return tree.Value().HasSecret() })
}

func (i *Intent) trees() []*value.Object {
	return []*value.Object{&i.Progress, &i.Planned.Outputs, &i.Planned.Private}
}

func (r *Record) trees() []*value.Object {
	return []*value.Object{&r.Object.Inputs, &r.Object.Outputs, &r.Object.Private}
}

// Storable fails if e holds a secret in clear, an unknown, or a tree too deep to be
// read back. Every store asks before it writes.
func (e Entry) Storable() error {
	_, err := e.Convert(func(tree value.Object) (value.Object, error) {
		if tree.Value().Contains(func(v value.Value) bool {
			return v.IsUnknown() || v.IsSecret() && v.Kind() != value.KindSealed
		}) {
			return nil, errors.New("refusing to store an unknown value or a secret in clear; this is a bug in Purlin")
		}
		if tree.Value().Depth() > value.MaxDepth {
			return nil, fmt.Errorf("refusing to store a value that is nested deeper than the limit of %d levels", value.MaxDepth)
		}
		return tree, nil
	})
	return err
}
