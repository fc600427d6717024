package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// MaxExportBytes is the limit on an export.
const MaxExportBytes = 256 << 20

// maxKey leaves room for new keys, and survives tools that read JSON numbers as floats.
const maxKey Key = 1 << 53

// export is a snapshot as a file.
type export struct {
	Format int `json:"format"`
	Meta
	Serial  int64     `json:"serial"`
	Records []*Record `json:"records"`
	Intents []*Intent `json:"intents,omitempty"`
}

// Export returns a stored snapshot as JSON. Its secrets stay sealed.
func (s *Snapshot) Export() ([]byte, error) {
	if err := s.AsEntry().Storable(); err != nil {
		return nil, err
	}
	whole := export{Format: Format, Meta: s.Meta, Serial: s.Serial, Records: s.Sorted(), Intents: s.OpenIntents()}
	data, err := json.MarshalIndent(whole, "", "  ")
	return append(data, '\n'), err
}

// ParseExport reads what Export wrote. It refuses anything that it would not keep
// whole, and any state that breaks an invariant.
func ParseExport(data []byte) (*Snapshot, error) {
	var header struct{ Format int }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("it is not whole JSON: %w", textfile.JSONError(err))
	}
	if header.Format > Format {
		return nil, &NewerError{Format: header.Format}
	}
	if header.Format <= 0 {
		return nil, errors.New("it has no format number, so `purlin state export` did not write it")
	}
	var file export
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	if file.Records == nil {
		return nil, errors.New("it has no list of records")
	}
	if slices.Contains(file.Records, nil) || slices.Contains(file.Intents, nil) {
		return nil, errors.New("a record or an intent is null")
	}
	entry := Entry{Meta: &file.Meta, Put: file.Records, Open: file.Intents}
	s := NewSnapshot()
	s.Apply(entry)
	s.Serial = file.Serial
	if len(s.Records) != len(file.Records) || len(s.Intents) != len(file.Intents) {
		return nil, errors.New("two records or two intents have the same key")
	}
	if entry.Storable() != nil {
		return nil, errors.New("it holds an unknown value or a secret in clear")
	}
	if s.Envelope == "" && s.HasSecret() {
		return nil, errors.New("it holds encrypted secrets, but not the envelope with their key")
	}
	if s.LastKey() > maxKey {
		return nil, fmt.Errorf("it has a key over the limit of %d", maxKey)
	}
	if s.Serial < 0 || s.Serial > int64(maxKey) {
		return nil, fmt.Errorf("its serial is not between 0 and %d", maxKey)
	}
	if err := s.Check(); err != nil {
		return nil, err
	}
	return s, nil
}

// Replacing returns the entry that makes s the state of a stack, in place of old if
// there is one. The stack gets a new seed, so that later automatic names repeat
// none from the history that s came with, and a serial above both old's and that of s.
func (s *Snapshot) Replacing(old *Snapshot, stack, project string) Entry {
	entry := s.AsEntry()
	fresh := NewMeta(project)
	entry.Meta.Project, entry.Meta.Seed, entry.Meta.Migration, entry.Serial = fresh.Project, fresh.Seed, nil, s.Serial+1
	entry.Meta.Twins, entry.Meta.Transfer, entry.Meta.Departed = nil, nil, slices.Clone(s.Departed)
	for i, departure := range s.Departed {
		entry.Meta.Departed[i].URN = departure.URN.In(stack, project)
	}
	if old != nil {
		entry.Meta.Twins = old.Twins
	}
	rehome := func(r Record) *Record {
		r.URN = r.URN.In(stack, project)
		return &r
	}
	for i, r := range entry.Put {
		entry.Put[i] = rehome(*r)
	}
	for i, open := range entry.Open {
		if intent := *open; intent.Goal != nil {
			intent.Goal = rehome(*intent.Goal)
			entry.Open[i] = &intent
		}
	}
	return entry.Over(old)
}
