package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func open(t *testing.T, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func commit(t *testing.T, s *Store, data string, keys ...string) {
	t.Helper()
	for _, key := range keys {
		s.Put(&Record{Key: key, Data: json.RawMessage(`"` + data + `"`)})
	}
	if err := s.Commit(); err != nil {
		t.Fatal(err)
	}
}

func keys(s *Store) string { return strings.Join(slices.Collect(s.Keys("")), "") }

func withJournal(t *testing.T, dir string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "journal"), data, 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEveryCutOfTheJournalIsAWholeCommit(t *testing.T) {
	s, dir := open(t, t.TempDir()), t.TempDir()
	commit(t, s, "", "a", "b")
	first := int(s.journal.size)
	s.Delete("a")
	commit(t, s, "", "c")
	data, err := os.ReadFile(s.journal.path)
	if err != nil {
		t.Fatal(err)
	}
	for n := headerSize; n <= len(data); n++ {
		want := ""
		if n == len(data) {
			want = "bc"
		} else if n >= first {
			want = "ab"
		}
		cut := open(t, withJournal(t, dir, data[:n]))
		commit(t, cut, "", "z")
		cut.Close()
		again := open(t, dir)
		if got := keys(again); got != want+"z" {
			t.Fatalf("cut at %d of %d: got %q, want %q", n, len(data), got, want+"z")
		}
		again.Close()
	}
	for at := range data {
		damaged := slices.Clone(data)
		damaged[at] ^= 0x40
		if _, err := Open(withJournal(t, dir, damaged)); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Fatalf("damage at byte %d gave %v", at, err)
		}
	}
}

func TestJournalStaysSmall(t *testing.T) {
	dir, large := t.TempDir(), strings.Repeat("x", 50_000)
	s := open(t, dir)
	s.Put(&Record{Key: "expired", Expires: 1, Data: json.RawMessage("1")})
	commit(t, s, "", "a")
	for i := range 100 {
		commit(t, s, fmt.Sprint(large, i), "b")
	}
	if s.journal.size > 2<<20 {
		t.Errorf("the journal grew to %d bytes", s.journal.size)
	}
	s.Close()
	if s = open(t, dir); keys(s) != "ab" || !strings.HasSuffix(string(s.Get("b").Data), `x99"`) {
		t.Errorf("got the keys %q, or an old value", keys(s))
	}
}

func TestIndexesMatchAModel(t *testing.T) {
	s, random, model := open(t, ""), rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 20_000 {
		key, mark := fmt.Sprint(random.IntN(3000)), s.Mark()
		put := random.IntN(3) > 0
		if s.Delete(key); put {
			s.Put(&Record{Key: key, Group: "g", Refs: []string{"r"}})
		}
		if random.IntN(4) == 0 {
			s.Rollback(mark)
		} else if delete(model, key); put {
			model[key] = true
		}
	}
	want := slices.Sorted(maps.Keys(model))
	if !slices.Equal(slices.Collect(s.Keys("")), want) || !slices.Equal(slices.Collect(s.Referrers("r")), want) {
		t.Error("the keys or the referrers differ from the model")
	}
	want = slices.DeleteFunc(want, func(k string) bool { return k[0] != '1' || k <= "15" })
	if got := slices.Collect(s.Members("g", "1", "15")); !slices.Equal(got, want) {
		t.Errorf("got %d members, want %d", len(got), len(want))
	}
}
