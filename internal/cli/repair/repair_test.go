package repair

import (
	"fmt"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

// sample has a provider r1 of r2, a protected r3 that needs r2, and an r2 of another type.
func sample() *state.Snapshot {
	s := storetest.Snapshot(storetest.First(storetest.Record(1), storetest.Record(2), storetest.Record(3, 2), storetest.Record(4)))
	s.Records[1].Kind, s.Records[2].Provider, s.Records[3].Protect = goal.Provider, 1, true
	s.Records[4].URN = "urn:pulumi:dev::shop::test:things/v1:Other::r2"
	return s
}

func unfinished() *state.Snapshot {
	s := sample()
	s.Intents[5] = &state.Intent{Key: 5, Op: state.Create, Goal: storetest.Record(5, 3)}
	return s
}

// outcome describes the state after an entry, or the refusal.
func outcome(s *state.Snapshot) func(state.Entry, error) string {
	return func(entry state.Entry, err error) string {
		after := s.Clone()
		if after.Apply(entry); err == nil {
			err = after.Check()
		}
		if err != nil {
			return "refused: " + err.Error()
		}
		var names []string
		for _, r := range Resources(after) {
			names = append(names, r.URN.Name()+map[bool]string{true: "!"}[r.Protect]+fmt.Sprint(r.Dependencies))
		}
		return "<" + strings.Join(names, " ") + ">"
	}
}

func TestEdits(t *testing.T) {
	s, open, external, gone := sample(), unfinished(), sample(), sample()
	external.Records[2].Kind = goal.External
	gone.Records[6] = storetest.Record(6)
	gone.Records[6].Gone, gone.Records[6].Object = true, gone.Records[2].Object
	after, afterOpen, words := outcome(s), outcome(open), strings.Fields
	for _, tc := range [][2]string{
		{after(Remove(s, words("things/v1:Thing::r2"), false)), "<r1[] r3![] r2[]>"},
		{after(Remove(s, words("r2"), false)), "matches several resources"},
		{after(Remove(s, words("*::r2 r1"), false)), "<r3![]>"},
		{after(Remove(s, words("r1"), true)), `still manages things/v1:Thing "r2"`},
		{after(Remove(s, words("r3"), false)), "it is protected"},
		{after(Remove(s, words("r3 absent"), true)), `"absent"`},
		{afterOpen(Remove(open, words("r3"), true)), "<r1[] r2[] r2[] r5[2]>"},
		{afterOpen(Remove(open, words("r5"), false)), "<r1[] r2[] r3![2] r2[]>"},
		{after(Unprotect(s, words("*"))), "<r1[] r2[] r3[2] r2[]>"},
		{after(Unprotect(s, words("r1"))), "none of these resources is protected"},
		{after(Move(s, "r3", "a::b")), "<r1[] r2[] a::b![2] r2[]>"},
		{after(Move(s, "r3", "urn:pulumi:dev::shop::a:b:C$test:things/v1:Thing::r2")), "<r1[] r2[] r2![2] r2[]>"},
		{after(Move(s, "r3", "r2")), "in the stack already"},
		{after(Move(s, "r3", "")), "not a URN"},
		{after(Move(s, "r*", "x")), "matches several resources"},
		{after(Move(s, "r3", "urn:pulumi:prod::shop::test:things/v1:Thing::r3")), "another stack"},
		{afterOpen(Move(open, "r3", "x")), "did not finish"},
		{after(Replace(s, open, "dev", "shop", false)), "<r1[] r2[] r3![2] r2[] r5[3]>"},
		{after(Replace(s, gone, "dev", "shop", false)), "<r1[] r2[] r3![2] r2[] r6[]>"},
		{after(Replace(s, external, "dev", "shop", false)), `"r2": the export lacks it`},
		{afterOpen(Replace(open, s, "dev", "shop", false)), `"r5": the export lacks it`},
		{afterOpen(Replace(open, s, "dev", "shop", true)), "<r1[] r2[] r3![2] r2[]>"},
		{after(state.Entry{}, nil), "<r1[] r2[] r3![2] r2[]>"}, // nothing above changed s itself
	} {
		if !strings.Contains(tc[0], tc[1]) {
			t.Errorf("got %s, want %s", tc[0], tc[1])
		}
	}
}

func TestFinding(t *testing.T) {
	s := unfinished()
	s.Records[3].Doomed, s.Intents[5].Goal.URN = true, s.Records[3].URN
	if r, err := One(s, "r3"); err != nil || r.Key != 5 {
		t.Errorf("got %+v, %v; want the copy that is not doomed", r, err)
	}
	if intent, err := OpenIntent(s, "r3"); err != nil || intent.Key != 5 {
		t.Errorf("got %+v, %v", intent, err)
	}
	if _, err := OpenIntent(sample(), "r3"); err == nil {
		t.Error("a finished resource has an intent")
	}
}
