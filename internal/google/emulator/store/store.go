// Package store keeps the emulator's records: in memory, in key order, and
// optionally in a folder. Once Commit returns, a change survives the death of the
// process, whole or not at all, at a cost in proportion to its size. Records are
// opaque to it. A Store is not safe for concurrent use.
package store

import (
	"encoding/json"
	"iter"
	"strings"
	"time"
)

// Record is one stored thing. Nobody changes a record after Put.
type Record struct {
	Key     string          `json:"k"`
	Group   string          `json:"g,omitempty"` // what Members finds it under
	Refs    []string        `json:"r,omitempty"` // the keys that it refers to
	Expires int64           `json:"e,omitempty"` // Unix time after which Open forgets it
	Data    json.RawMessage `json:"d,omitempty"` // nil in the journal marks a removal
}

// Store holds records.
type Store struct {
	records map[string]*Record
	index   orderedSet
	undo    []change
	size    int64    // of the live records, roughly
	journal *journal // nil without a folder
}

type change struct {
	key    string
	before *Record
}

// The index holds three kinds of entry, told apart by their first letter.
func keyEntry(key string) string           { return "k" + key }
func groupEntry(group, key string) string  { return "g" + group + "\x00" + key }
func referrerEntry(to, from string) string { return "r" + to + "\x00" + from }

// Open loads the store kept in dir, or returns one in memory if dir is empty.
func Open(dir string) (*Store, error) {
	s := &Store{records: map[string]*Record{}}
	if dir == "" {
		return s, nil
	}
	now := time.Now().Unix()
	var err error
	s.journal, err = openJournal(dir, func(r *Record) {
		if r.Data == nil || r.Expires != 0 && r.Expires < now {
			s.replace(r.Key, nil)
		} else {
			s.replace(r.Key, r)
		}
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close releases the folder. Changes that were not committed are lost.
func (s *Store) Close() error {
	if s.journal == nil {
		return nil
	}
	return s.journal.close()
}

// Get returns a record, or nil.
func (s *Store) Get(key string) *Record { return s.records[key] }

// Put adds or replaces a record.
func (s *Store) Put(r *Record) { s.undo = append(s.undo, change{r.Key, s.replace(r.Key, r)}) }

// Delete removes a record if there is one.
func (s *Store) Delete(key string) {
	if before := s.replace(key, nil); before != nil {
		s.undo = append(s.undo, change{key, before})
	}
}

// Keys yields the keys that start with prefix, in order. Like the other iterators,
// it must be finished or dropped before the store is changed.
func (s *Store) Keys(prefix string) iter.Seq[string] { return s.scan(keyEntry(""), prefix, "") }

// Members yields the keys of a group that start with prefix and come after after.
func (s *Store) Members(group, prefix, after string) iter.Seq[string] {
	return s.scan(groupEntry(group, ""), prefix, after)
}

// Referrers yields the keys of the records that refer to key.
func (s *Store) Referrers(key string) iter.Seq[string] { return s.scan(referrerEntry(key, ""), "", "") }

func (s *Store) scan(head, prefix, after string) iter.Seq[string] {
	return func(yield func(string) bool) {
		within := head + prefix
		for entry := range s.index.from(head + max(prefix, after)) {
			if !strings.HasPrefix(entry, within) {
				return
			}
			if key := entry[len(head):]; key != after && !yield(key) {
				return
			}
		}
	}
}

// Mark returns a point that Rollback can return to, until the next Commit.
func (s *Store) Mark() int { return len(s.undo) }

// Rollback undoes the changes made since a mark.
func (s *Store) Rollback(mark int) {
	for i := len(s.undo) - 1; i >= mark; i-- {
		s.replace(s.undo[i].key, s.undo[i].before)
	}
	s.undo = s.undo[:mark]
}

// Commit makes the changes since the last commit last. If it fails they are undone.
func (s *Store) Commit() error {
	if s.journal != nil && len(s.undo) > 0 {
		if err := s.write(); err != nil {
			s.Rollback(0)
			return err
		}
	}
	s.undo = nil
	return nil
}

// write appends the changes, or starts a new journal once most of the old one is
// dead, which spreads the cost of that over as many bytes of appends.
func (s *Store) write() error {
	const slack = 1 << 20
	if s.journal.size > 3*s.size+slack {
		all := make([]*Record, 0, len(s.records))
		for key := range s.Keys("") {
			all = append(all, s.records[key])
		}
		return s.journal.rewrite(all)
	}
	var batch []*Record
	seen := map[string]bool{}
	for _, c := range s.undo {
		r := s.records[c.key]
		if r == nil {
			r = &Record{Key: c.key}
		}
		if !seen[c.key] {
			seen[c.key] = true
			batch = append(batch, r)
		}
	}
	return s.journal.append(batch)
}

func (s *Store) replace(key string, r *Record) (before *Record) {
	before = s.records[key]
	if before != nil {
		s.size -= before.visit(s.index.remove)
		delete(s.records, key)
	}
	if r != nil {
		s.size += r.visit(s.index.add)
		s.records[key] = r
	}
	return before
}

// visit passes each index entry of the record to f, and returns the record's size.
func (r *Record) visit(f func(entry string)) int64 {
	const framing = 48
	size := framing + len(r.Key) + len(r.Group) + len(r.Data)
	f(keyEntry(r.Key))
	if r.Group != "" {
		f(groupEntry(r.Group, r.Key))
	}
	for _, to := range r.Refs {
		f(referrerEntry(to, r.Key))
		size += len(to)
	}
	return int64(size)
}
