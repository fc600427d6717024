package state

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/provider"
)

// Forget returns the entry that drops records and their intents, and touches
// nothing in a cloud. What depended on a dropped record inherits its edges, so the
// order of deletion holds. The caller keeps providers that are still in use.
func (s *Snapshot) Forget(keys ...Key) Entry {
	dropped := make(map[Key]bool, len(keys))
	entry := Entry{Remove: keys, Close: keys}
	for _, key := range keys {
		dropped[key] = true
		r := s.Records[key]
		if r == nil {
			r = s.Intents[key].Goal
		}
		entry.Notes = append(entry.Notes, Note{URN: r.URN, Action: "forget"})
	}
	around := &detour{records: s.Records, dropped: dropped, shortcuts: map[Key][]Key{}}
	for _, r := range s.Sorted() {
		if spliced := around.splice(r); spliced != r && !dropped[r.Key] {
			entry.Put = append(entry.Put, spliced)
		}
	}
	for _, open := range s.OpenIntents() {
		if dropped[open.Key] || open.Goal == nil {
			continue
		}
		intent := *open
		intent.Goal = around.splice(open.Goal)
		if dropped[intent.Replaces] {
			intent.Replaces = 0
		}
		entry.Open = append(entry.Open, &intent)
	}
	return entry
}

// maxShortcut bounds the edges that are kept for a dropped record. Along a chain whose links
// each add one, they would otherwise take the square of its length.
const maxShortcut = 64

// detour leads edges past dropped records.
type detour struct {
	records   map[Key]*Record
	dropped   map[Key]bool
	shortcuts map[Key][]Key
}

// splice returns r with its edges led past the dropped records, or r itself if it
// has none to them.
func (d *detour) splice(r *Record) *Record {
	if d.dropped[r.Key] || !slices.ContainsFunc(r.Edges(), func(k Key) bool { return d.dropped[k] }) {
		return r
	}
	spliced := *r
	queue := slices.Clone(r.Dependencies)
	for d.dropped[spliced.Parent] {
		queue = append(queue, d.records[spliced.Parent].Dependencies...)
		spliced.Parent = d.records[spliced.Parent].Parent
	}
	spliced.Dependencies = nil
	seen := map[Key]bool{0: true, r.Key: true}
	for ; len(queue) > 0; queue = queue[1:] {
		switch key := queue[0]; {
		case seen[key]:
		case d.dropped[key]:
			queue = append(queue, d.shortcut(key)...)
		default:
			spliced.Dependencies = append(spliced.Dependencies, key)
		}
		seen[queue[0]] = true
	}
	slices.Sort(spliced.Dependencies)
	return &spliced
}

// shortcut returns edges that lead wherever a dropped record's own do, but sooner, so that
// a long chain is not walked again for each record that depends on it.
func (d *detour) shortcut(key Key) []Key {
	if known, ok := d.shortcuts[key]; ok {
		return known
	}
	own := append([]Key{d.records[key].Parent}, d.records[key].Dependencies...)
	d.shortcuts[key] = own // which also ends a cycle in a damaged state
	var further []Key
	for _, edge := range own {
		if d.dropped[edge] && len(d.shortcut(edge)) <= maxShortcut {
			further = append(further, d.shortcut(edge)...)
		} else {
			further = append(further, edge)
		}
	}
	slices.Sort(further)
	if further = slices.Compact(further); len(further) <= maxShortcut {
		d.shortcuts[key] = further
	}
	return d.shortcuts[key]
}

// Link returns the records to put so that r is stored without a cycle. One can
// arise when a dependency changes direction and a run covers only one of its
// ends. The stale edge, the one that leads back to r, gives way unless the cloud
// enforces it.
func (s *Snapshot) Link(r *Record) []*Record {
	if old := s.Records[r.Key]; old != nil && slices.Equal(old.Edges(), r.Edges()) {
		return []*Record{r} // only a new edge can close a cycle
	}
	changed := map[Key]*Record{r.Key: r}
	lookup := func(key Key) *Record {
		if record := changed[key]; record != nil {
			return record
		}
		return s.Records[key]
	}
	for {
		cycle := pathBack(lookup, r.Key, r.Key, map[Key]bool{})
		if cycle == nil {
			return byKey(changed)
		}
		from, to := weakestEdge(lookup, cycle, r.Key)
		from.Dependencies = slices.DeleteFunc(slices.Clone(from.Dependencies), func(k Key) bool { return k == to })
		if from.Parent == to {
			from.Parent = 0
		}
		changed[from.Key] = &from
	}
}

// weakestEdge picks the edge to drop from a cycle, which is given backwards from its
// start: the first that the cloud does not enforce, or else the first of all. A provider
// has no provider, so some edge is not a provider's.
func weakestEdge(lookup func(Key) *Record, cycle []Key, start Key) (from Record, to Key) {
	next := start
	for _, key := range cycle {
		if r := lookup(key); r.Provider != next {
			enforced := r.Exists() && slices.Contains(r.Object.Needs, provider.Need{Identity: lookup(next).Object.Identity, Bound: true})
			if !enforced {
				return *r, next
			}
			if to == 0 {
				from, to = *r, next
			}
		}
		next = key
	}
	return from, to
}

// pathBack returns the records on a path between two keys, last first, or nil.
func pathBack(lookup func(Key) *Record, from, to Key, seen map[Key]bool) []Key {
	for _, edge := range lookup(from).Edges() {
		if edge == to {
			return []Key{from}
		}
		if !seen[edge] {
			seen[edge] = true
			if path := pathBack(lookup, edge, to, seen); path != nil {
				return append(path, from)
			}
		}
	}
	return nil
}
