package state_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func says(err error, want string) bool {
	return err == nil && want == "" || err != nil && want != "" && strings.Contains(err.Error(), want)
}

func TestCheck(t *testing.T) {
	type snapshot = *state.Snapshot
	open := func(intent state.Intent) func(snapshot) { return func(s snapshot) { s.Intents[intent.Key] = &intent } }
	for i, tc := range []struct {
		edit func(snapshot)
		want string
	}{
		{func(snapshot) {}, ""},
		{func(s snapshot) { s.Seed = "" }, "no seed"},
		{func(s snapshot) { s.Records[1].URN = "x" }, "not a URN"},
		{func(s snapshot) { s.Records[1].Kind = "odd" }, "not valid"},
		{func(s snapshot) { s.Records[0] = storetest.Record(0) }, "not valid"},
		{func(s snapshot) { s.Records[1].URN = s.Records[2].URN }, "two records"},
		{func(s snapshot) { s.Records[1].URN, s.Records[1].Doomed = s.Records[2].URN, true }, ""},
		{func(s snapshot) { s.Records[1].Object = s.Records[2].Object }, "same object"},
		{func(s snapshot) { s.Records[1].Object, s.Records[1].Gone = s.Records[2].Object, true }, ""},
		{func(s snapshot) { s.Records[1].Parent = 9 }, "does not exist"},
		{func(s snapshot) { s.Records[2].Provider = 1 }, "as its provider"},
		{func(s snapshot) { s.Records[2].Provider, s.Records[1].Kind = 1, goal.Provider }, ""},
		{func(s snapshot) { s.Records[1].Parent = 2 }, "cycle"},
		{func(s snapshot) { s.Records[1].Parent = 1 }, "cycle"},
		{open(state.Intent{Key: 3, Op: state.Create, Goal: storetest.Record(3, 1), Replaces: 2}), ""},
		{open(state.Intent{Key: 1, Op: "odd"}), "unknown operation"},
		{open(state.Intent{Key: 3, Op: state.Delete}), "does not exist"},
		{open(state.Intent{Key: 1, Op: state.Update}), "wrong goal"},
		{open(state.Intent{Key: 3, Op: state.Create, Goal: storetest.Record(4)}), "wrong goal"},
		{open(state.Intent{Key: 3, Op: state.Create, Goal: storetest.Record(3, 9)}), "does not exist"},
	} {
		s := storetest.Snapshot(storetest.First(storetest.Record(1), storetest.Record(2, 1)))
		if tc.edit(s); !says(s.Check(), tc.want) {
			t.Errorf("case %d: got %v, want %q", i, s.Check(), tc.want)
		}
	}
}

const graphSize = 8

// randomRecord gives a record edges to others below a key.
func randomRecord(r *rand.Rand, key, below state.Key) *state.Record {
	record := storetest.Record(key)
	for other := state.Key(1); other < below; other++ {
		switch roll := r.IntN(6); {
		case other == key:
		case roll == 0:
			record.Parent = other
		case roll == 1:
			record.Dependencies = append(record.Dependencies, other)
		}
	}
	return record
}

func randomGraph(r *rand.Rand) *state.Snapshot {
	s := storetest.Snapshot(storetest.First())
	for key := state.Key(1); key <= graphSize; key++ {
		s.Records[key] = randomRecord(r, key, key)
	}
	return s
}

func reaches(s *state.Snapshot, from, to state.Key) bool {
	return slices.ContainsFunc(s.Records[from].Edges(), func(edge state.Key) bool { return edge == to || reaches(s, edge, to) })
}

func TestForgetKeepsTheOrderOfDeletion(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 500 {
		before := randomGraph(r)
		before.Intents[9] = &state.Intent{Key: 9, Op: state.Create, Goal: randomRecord(r, 9, 9), Replaces: 1}
		dropped := slices.DeleteFunc([]state.Key{1, 2, 3, 4, 5, 6, 7, 8}, func(state.Key) bool { return r.IntN(3) > 0 })
		after := before.Clone()
		after.Apply(before.Forget(dropped...))
		if err := after.Check(); err != nil || len(after.Records) != graphSize-len(dropped) || len(after.Intents) != 1 {
			t.Fatalf("forgetting %v left %v: %v", dropped, slices.Collect(maps.Keys(after.Records)), err)
		}
		for from := range after.Records {
			for to := range after.Records {
				if was := reaches(before, from, to); reaches(after, from, to) != was {
					t.Fatalf("forgetting %v changed whether %d needs %d from %v", dropped, from, to, was)
				}
			}
		}
	}
}

func TestLinkKeepsTheNewEdgesAndMakesNoCycle(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 500 {
		s, record := randomGraph(r), randomRecord(r, state.Key(1+r.IntN(graphSize)), graphSize+1)
		want := record.Edges()
		s.Apply(state.Entry{Put: s.Link(record)})
		if got := s.Records[record.Key].Edges(); s.Check() != nil || !slices.Equal(got, want) {
			t.Fatalf("got the edges %v, want %v: %v", got, want, s.Check())
		}
	}
}

func TestRuns(t *testing.T) {
	start := func(command string) state.Note { return state.Note{Start: &state.Holder{User: "u", Command: command}} }
	var got []string
	for _, run := range state.Runs([]state.Note{{Action: "stray"}, start("up"), {Action: "create"}, {Action: "update"},
		start("destroy"), {Action: "delete"}, {Result: "failed", Time: time.Unix(1, 0)}}) {
		got = append(got, fmt.Sprintf("%d %s %s %d %v", run.Number, run.Command, run.Result, len(run.Changes), run.Ended.IsZero()))
	}
	if want := []string{"1 up unfinished 2 true", "2 destroy failed 1 false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
