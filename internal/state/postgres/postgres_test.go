//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
	"github.com/purlin-iac/purlin/internal/state/storetest"
	"github.com/purlin-iac/purlin/internal/value"
)

// TestServer shares one server among the tests that can do with a database each.
func TestServer(t *testing.T) {
	t.Parallel()
	server := postgrestest.Start(t)
	t.Run("conformance", func(t *testing.T) {
		t.Parallel()
		storetest.RunShared(t, func(t *testing.T) func(string) (state.Store, error) {
			url := server.NewDatabase(t)
			return func(project string) (state.Store, error) { return Open(t.Context(), url, project) }
		})
	})
	for name, test := range map[string]func(*testing.T, string){
		"format 1": formatOne, "damage": damage, "access": access, "cost": cost, "failed connections": failedConnections,
		"silent holder": silentHolder, "late reply": lateReply, "pooler": pooler, "changes under the lock": changesUnderTheLock,
		"strict defaults": strictDefaults, "format 2": formatTwo, "raised format": raisedFormat,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, server.NewDatabase(t))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// says fails unless err has the texts, and no piece of a password.
func says(t *testing.T, err error, texts ...string) {
	t.Helper()
	message := fmt.Sprintf("%+v", err)
	for _, text := range append(texts, "\nnext: ") {
		if !strings.Contains(message, text) {
			t.Errorf("the error lacks %q: %s", text, message)
		}
	}
	if strings.Contains(message, "canary") {
		t.Errorf("the error shows the password: %s", message)
	}
}

func open(t *testing.T, url string) *Store {
	t.Helper()
	store, err := Open(t.Context(), url, "shop")
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func lock(t *testing.T, store *Store) state.Writer {
	t.Helper()
	writer, err := store.TryLock(t.Context(), "dev", state.NewHolder("up"))
	must(t, err)
	t.Cleanup(func() { must(t, writer.Unlock()) })
	return writer
}

// use appends to the stack dev as a command would, and reads it.
func use(t *testing.T, url string, entries ...state.Entry) error {
	store, err := Open(t.Context(), url, "shop")
	if err != nil {
		return err
	}
	defer store.Close()
	writer, err := store.TryLock(t.Context(), "dev", state.Holder{})
	if err != nil {
		return err
	}
	if err := errors.Join(writer.Append(t.Context(), entries...), writer.Unlock()); err != nil {
		return err
	}
	if _, err := store.Load(t.Context(), "dev"); err != nil {
		return err
	}
	_, err = store.History(t.Context(), "dev")
	return err
}

func expect(t *testing.T, store *Store, entries ...state.Entry) {
	t.Helper()
	loaded, err := store.Load(t.Context(), "dev")
	must(t, err)
	got, err := loaded.Export()
	must(t, err)
	want, err := storetest.Snapshot(entries...).Export()
	if must(t, err); string(got) != string(want) {
		t.Fatalf("the stack is\n%s\nwant\n%s", got, want)
	}
}

func put(key state.Key) state.Entry { return state.Entry{Put: []*state.Record{storetest.Record(key)}} }

// sample is what testdata/format1.sql holds.
func sample() state.Entry {
	entry := storetest.First(storetest.Record(1), storetest.Record(2, 1))
	entry.Meta.Outputs = value.Object{"text": value.String("a\x00é"), "secret": value.Sealed("abc")}
	entry.Open = []*state.Intent{{Key: 2, Op: state.Delete, RequestID: "id"}}
	entry.Notes = []state.Note{{Time: time.Unix(1e9, 0).UTC(), Action: "create"}}
	return entry
}

func restore(t *testing.T, url string) {
	dump, err := os.ReadFile("testdata/format1.sql")
	must(t, err)
	postgrestest.Exec(t, url, "DROP SCHEMA IF EXISTS purlin CASCADE;"+string(dump))
}

func formatOne(t *testing.T, url string) {
	restore(t, url)
	store := open(t, url)
	expect(t, store, sample())
	notes, err := store.History(t.Context(), "dev")
	if must(t, err); fmt.Sprint(notes) != fmt.Sprint(sample().Notes) {
		t.Errorf("the history is %v", notes)
	}
	must(t, lock(t, store).Append(t.Context(), put(3)))
	expect(t, store, sample(), put(3))

	// Releases that disagreed on the key would not keep each other out.
	key := postgrestest.Exec(t, url, `SELECT to_hex(classid::bigint << 32 | objid::bigint) FROM pg_locks
		WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	if fmt.Sprint(key) != "[4de8acdfdcb8bfa6]" {
		t.Errorf("the lock's key is %v", key)
	}
}

func damage(t *testing.T, url string) {
	for harm, want := range map[string]string{
		"UPDATE purlin.format SET version = 3; DROP TABLE purlin.records": "has format 3",
		"DELETE FROM purlin.format":                                       "holds no version",
		"DROP TABLE purlin.format":                                        "not Purlin's table",
		"DROP TABLE purlin.intents":                                       "is damaged",
		"ALTER TABLE purlin.records DROP body":                            "is damaged",
		"UPDATE purlin.records SET body = '{' WHERE key = 2":              "table records, row 2",
		"UPDATE purlin.records SET key = 5 WHERE key = 2":                 "row 5: it holds key 2",
		"UPDATE purlin.intents SET body = 'null'":                         "table intents, row 2",
		"UPDATE purlin.stacks SET meta = ''":                              "table stacks",
		"UPDATE purlin.notes SET body = '[]'":                             "table notes",
		"DELETE FROM purlin.records WHERE key = 1":                        "depends on record 1",
	} {
		restore(t, url)
		postgrestest.Exec(t, url, harm)
		const contents = "SELECT schema_to_xml('purlin', true, false, '')"
		before := postgrestest.Exec(t, url, contents)
		says(t, use(t, url), want, "left untouched")
		if after := postgrestest.Exec(t, url, contents); after[0] != before[0] {
			t.Errorf("after %s, the tables changed from\n%s\nto\n%s", harm, before, after)
		}
	}
}

func access(t *testing.T, url string) {
	role := func(name string) string {
		postgrestest.Exec(t, url, fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", name, postgrestest.Password))
		return strings.Replace(url, "//admin:", "//"+name+":", 1)
	}
	refused := func(store *Store) {
		t.Helper()
		_, err := store.TryLock(t.Context(), "dev", state.Holder{})
		if says(t, err, "INSERT"); !errors.Is(err, state.ErrReadOnly) {
			t.Errorf("got %v, want ErrReadOnly", err)
		}
	}
	viewer, owner, editor := open(t, role("viewer")), role("owner"), role("editor")
	for _, store := range []*Store{viewer, open(t, url)} {
		if _, err := store.Load(t.Context(), "dev"); !errors.Is(err, state.ErrNoStack) {
			t.Errorf("before there are tables: got %v, want ErrNoStack", err)
		}
	}
	refused(viewer)

	// This fails if anything above made the schema.
	postgrestest.Exec(t, url, "CREATE SCHEMA purlin AUTHORIZATION owner")
	must(t, use(t, owner, sample()))
	_, err := viewer.Load(t.Context(), "dev")
	says(t, err, "permission denied", "USAGE")
	postgrestest.Exec(t, url, `GRANT USAGE ON SCHEMA purlin TO viewer, editor; GRANT SELECT ON ALL TABLES IN SCHEMA purlin TO viewer;
		GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA purlin TO editor`)
	expect(t, viewer, sample())
	refused(viewer)
	refused(open(t, url+"&options=--default_transaction_read_only%3Don"))

	writer := lock(t, open(t, editor))
	refused(viewer) // and not told to wait
	must(t, writer.Drop(t.Context()))
	must(t, writer.Append(t.Context(), sample(), put(3)))
	postgrestest.Exec(t, url, "REVOKE INSERT ON purlin.records FROM editor")
	if err := writer.Append(t.Context(), put(4)); !errors.Is(err, state.ErrReadOnly) {
		t.Errorf("after a revoke: got %v, want ErrReadOnly", err)
	}
	expect(t, viewer, sample(), put(3))
}

// A server's defaults must not turn rivals' first writes into failures.
func strictDefaults(t *testing.T, url string) {
	url += "&options=--default_transaction_isolation%3Dserializable"
	const rivals = 4
	results := make(chan error, rivals)
	for range rivals {
		store := open(t, url)
		go func() {
			writer, err := store.TryLock(t.Context(), "dev", state.Holder{})
			if err == nil {
				err = errors.Join(writer.Append(t.Context(), sample()), writer.Unlock())
			}
			results <- err
		}()
	}
	for range rivals {
		err := <-results
		if _, locked := errors.AsType[*state.LockedError](err); err != nil && !locked {
			t.Error(err)
		}
	}
}

func cost(t *testing.T, url string) {
	must(t, use(t, url, sample()))
	r := newRelay(t, url+"&lease=1h", false)
	held, large := lock(t, open(t, r.url)), storetest.First()
	must(t, held.Append(t.Context(), put(3))) // the server makes its plan while the tables are small
	for key := range state.Key(2000) {
		large.Put = append(large.Put, storetest.Record(key+1))
		large.Open = append(large.Open, &state.Intent{Key: key + 1, Op: state.Delete})
	}
	must(t, held.Append(t.Context(), large))

	// The server's counts of rows read are exact within a transaction.
	conn := held.(*writer).conn
	_, err := query(t.Context(), conn, "BEGIN")
	must(t, err)
	rowsRead := func() int64 {
		rows, err := query(t.Context(), conn,
			"SELECT sum(pg_stat_get_xact_tuples_returned(oid))::text FROM pg_class WHERE relnamespace = 'purlin'::regnamespace")
		must(t, err)
		read, err := strconv.ParseInt(string(rows[0][0]), 10, 64)
		must(t, err)
		return read
	}
	read, bytes, trips := rowsRead(), r.sent.Load(), r.trips.Load()
	must(t, held.Append(t.Context(), put(7), state.Entry{Remove: []state.Key{8}, Close: []state.Key{8}}, put(3000)))
	bytes, trips = r.sent.Load()-bytes, r.trips.Load()-trips
	if read = rowsRead() - read; read == 0 || read > 50 || bytes > 1000 || trips != 1 {
		t.Errorf("a small change to a large stack read %d rows, and took %d bytes and %d round trips", read, bytes, trips)
	}
}

func failedConnections(t *testing.T, url string) {
	for url, want := range map[string][]string{
		strings.Replace(url, postgrestest.Password, "canary-wrong", 1): {"password authentication failed", "PGPASSWORD"},
		strings.Replace(url, ":"+postgrestest.Password, "", 1) + "&password=canary%40x": {
			"password authentication failed", "postgres://admin@127.0.0.1:",
		},
		strings.Replace(url, "/db", "/absent", 1):       {"does not exist", "create it"},
		strings.Replace(url, "=disable", "=require", 1): {"refused TLS", "sslmode"},
	} {
		_, err := Open(t.Context(), url, "shop")
		says(t, err, want...)
	}
}

func TestBadURLs(t *testing.T) {
	for url, want := range map[string]string{
		"host=127.0.0.1 password=canary":                          "does not start",
		"postgres://u:canary@canary@127.0.0.1/db":                 "which @",
		"postgres://127.0.0.1:1/canary@127.0.0.1/db":              "which @",
		"postgres://u:canary?canary@127.0.0.1/db":                 "which @",
		"postgres://u:canary#canary@127.0.0.1/db":                 "which @",
		"postgres://127.0.0.1/db?password=canary@canary":          "which @",
		"postgres://u:canary%zz@127.0.0.1/db":                     "an escape",
		"postgres://u:canary/db":                                  "its port",
		"postgres://u:canary@127.0.0.1:port/db":                   "its port",
		"postgres://u:canary@[::1/db":                             "its port",
		"postgres://127.0.0.1/db?sslmode=require?password=canary": "a parameter",
		"postgres://u%3Acanary@127.0.0.1/db":                      "in the place",
		"postgres://127.0.0.1/db&password=canary":                 "in the place",
		"postgres://127.0.0.1/db?password=canary&canary=canary":   "unknown parameter",
		"postgres://127.0.0.1/db?pasword=canary":                  "unknown parameter",
		"postgres://u:canary@127.0.0.1/db?lease=0s":               "its lease",
		"postgres://u:canary@127.0.0.1/db?sslrootcert=absent.pem": "cannot be read",
	} {
		_, err := parse(url)
		says(t, err, want)
	}
	got, err := parse("postgresql://u%40x:canary%40%2F@127.0.0.1:7/db?lease=2m")
	if must(t, err); got.where != "postgres://u@x@127.0.0.1:7/db" || got.config.Password != "canary@/" || got.lease != 2*time.Minute {
		t.Errorf("got %s with a lease of %v", got.where, got.lease)
	}
}
