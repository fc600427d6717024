package postgres

import (
	"os"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

func formatTwo(t *testing.T, url string) {
	dump, err := os.ReadFile("testdata/format2.sql")
	must(t, err)
	postgrestest.Exec(t, url, string(dump))
	expect(t, open(t, url), storetest.SecondFormat())

	postgrestest.Exec(t, url, "UPDATE purlin.records SET body = convert_to(replace(convert_from(body, 'UTF8'), 'east', 'west'), 'UTF8')")
	says(t, use(t, url), "checksum", "left untouched")
}

func raisedFormat(t *testing.T, url string) {
	restore(t, url)
	want := func(format, after string) {
		t.Helper()
		if got := postgrestest.Exec(t, url, "SELECT version FROM purlin.format"); len(got) != 1 || got[0] != format {
			t.Errorf("after %s the format is %v, want %s", after, got, format)
		}
	}
	store := open(t, url)
	running := lock(t, store)
	expect(t, store, sample())
	want("1", "a lock and a read")

	other, err := store.TryLock(t.Context(), "other", state.Holder{})
	must(t, err)
	must(t, other.Append(t.Context(), storetest.Seed()))
	want("1", "a preview's seed")
	must(t, other.Append(t.Context(), storetest.SecondFormat()))
	must(t, other.Unlock())
	want("2", "a write")

	must(t, running.Append(t.Context(), put(3))) // it took its lock under format 1
	expect(t, store, sample(), put(3))
}
