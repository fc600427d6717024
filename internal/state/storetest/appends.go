package storetest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

func noted(entry state.Entry, action string) state.Entry {
	entry.Notes = append(entry.Notes, state.Note{Time: time.Unix(1e9, 0).UTC(), Action: action, Fields: []string{`l["é'"]`}})
	return entry
}

func missingStack(s suite) {
	store := s.open()
	writer := s.lock(store, "dev")
	s.must(writer.Append(s.Context()))
	if writer.Append(s.Context(), noted(state.Entry{Put: []*state.Record{Record(1)}}, "stray")) == nil {
		s.Error("a new stack was written without its Meta")
	}
	s.expectMissing(store, "dev")
	s.expectStacks(store, "[]")
	s.must(writer.Append(s.Context(), First()))
	s.expect(store, "dev", First())
}

// randomEntry returns an entry that leaves any state of such entries valid.
func randomEntry(r *rand.Rand) state.Entry {
	key := state.Key(1 + r.IntN(6))
	record, keys := Record(key), []state.Key{key}
	record.Protect, record.Timeout = r.IntN(2) == 0, time.Duration(r.Int64())
	record.Object.Outputs = value.Object{"n": value.Int(r.Int64()), "$ref": value.String("\x00'<é>"), "s": value.Sealed("abc")}
	put := []*state.Record{record}
	open := []*state.Intent{{Key: key, Op: state.Create, RequestID: "id", Goal: record, Progress: record.Object.Outputs}}
	meta := First().Meta
	meta.Outputs = record.Object.Outputs
	entries := []state.Entry{
		{Open: open}, {Close: keys, Put: put}, {Remove: keys}, {Meta: meta}, {Remove: keys, Put: put, Close: keys, Open: open}, {},
	}
	return noted(entries[r.IntN(len(entries))], fmt.Sprint(r.Int()))
}

func randomJournal(s suite) {
	r := rand.New(rand.NewPCG(3, 3))
	writer := s.lock(s.open(), "dev")
	reader := s.open()
	var journal []state.Entry
	for batch := []state.Entry{First()}; len(journal) < 100; batch = nil {
		for range 1 + r.IntN(6) {
			batch = append(batch, randomEntry(r))
		}
		s.must(writer.Append(s.Context(), batch...))
		journal = append(journal, batch...)
		s.expect(reader, "dev", journal...)
	}
	s.expect(s.open(), "dev", journal...)
}

func refusedAppends(s suite) {
	store := s.open()
	writer := s.lock(store, "dev")
	good := noted(state.Entry{Put: []*state.Record{Record(1)}}, "good")
	s.must(writer.Append(s.Context(), First()))
	deep := value.Int(1)
	for range value.MaxDepth {
		deep = value.List(deep)
	}
	// No JSON holds this time, so the append fails part of the way through.
	bad := []state.Entry{{Notes: []state.Note{{Time: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)}}}}
	for _, v := range []value.Value{value.List(value.String("canary").Secret()), value.Unknown(), deep} {
		tree := value.Object{"a": v}
		in := Record(2)
		out := Record(2)
		private := Record(2)
		in.Object.Inputs = tree
		out.Object.Outputs = tree
		private.Object.Private = tree
		bad = append(bad, state.Entry{Put: []*state.Record{in}}, state.Entry{Put: []*state.Record{out}},
			state.Entry{Put: []*state.Record{private}},
			state.Entry{Meta: &state.Meta{Seed: "seed", Outputs: tree}}, state.Entry{Open: []*state.Intent{{Key: 2, Op: state.Create, Goal: in}}},
			state.Entry{Open: []*state.Intent{{Key: 2, Op: state.Create, Goal: Record(2), Progress: tree}}})
	}
	for i, entry := range bad {
		if err := writer.Append(s.Context(), good, entry); err == nil || strings.Contains(err.Error(), "canary") {
			s.Errorf("bad entry %d: got %v", i, err)
		}
		s.expect(store, "dev", First())
	}
	cancelled, cancel := context.WithCancel(s.Context())
	cancel()
	if writer.Append(cancelled, good) == nil {
		s.Error("a cancelled append succeeded")
	}
	s.must(writer.Append(s.Context(), good))
	s.expect(store, "dev", First(), good)
}

func brokenInvariant(s suite) {
	store := s.open()
	err := s.lock(store, "dev").Append(s.Context(), First(Record(1, 9)))
	if err == nil {
		_, err = store.Load(s.Context(), "dev")
	}
	if err == nil || !strings.Contains(err.Error(), "depends on record 9") {
		s.Errorf("a dangling edge must be refused on writing or on loading: got %v", err)
	}
}

func severalStacks(s suite) {
	store := s.open()
	first := func(i int) state.Entry { return noted(First(Record(1), Record(state.Key(i+2), 1)), fmt.Sprint(i)) }
	names := []string{"prod", "dev", "dev.x", "setup"}
	writers := map[string]state.Writer{}
	for i, name := range names {
		writers[name] = s.lock(store, name)
		s.must(writers[name].Append(s.Context(), first(i)))
	}
	s.expectStacks(store, "[dev dev.x prod setup]")
	s.must(writers["dev"].Append(s.Context(), state.Entry{Open: []*state.Intent{{Key: 1, Op: state.Delete}}}))
	s.must(writers["dev"].Drop(s.Context()))
	s.expectMissing(store, "dev")
	s.expectStacks(store, "[dev.x prod setup]")
	s.must(writers["dev"].Append(s.Context(), first(1)))
	for i, name := range names {
		s.expect(store, name, first(i))
	}
}

func raisedSerials(s suite) {
	store, first := s.open(), First(Record(1))
	first.Serial = 40
	var journal []state.Entry
	for _, step := range []struct {
		batch []state.Entry
		want  int64
	}{
		{[]state.Entry{first}, 40},
		{[]state.Entry{{}}, 41},
		{[]state.Entry{{Serial: 7}}, 42},
		{[]state.Entry{noted(state.Entry{}, "before"), {Serial: 1 << 40}, noted(state.Entry{}, "after")}, 1<<40 + 1},
		{[]state.Entry{noted(state.Entry{}, "last")}, 1<<40 + 2},
	} {
		writer := s.lock(store, "dev")
		s.must(errors.Join(writer.Append(s.Context(), step.batch...), writer.Unlock()))
		journal = append(journal, step.batch...)
		s.expect(store, "dev", journal...)
		loaded, err := s.open().Load(s.Context(), "dev")
		s.must(err)
		if loaded.Serial != step.want {
			s.Fatalf("the serial is %d, want %d", loaded.Serial, step.want)
		}
	}
}
