//go:build unix

package postgres

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

// relay stands between a store and its server. Locking a direction stalls it.
type relay struct {
	url         string
	up, down    sync.Mutex
	sent, trips atomic.Int64
}

// A relay that poses as a pooler makes up the process id in the server's greeting.
func newRelay(t *testing.T, to string, asPooler bool) *relay {
	address, err := url.Parse(to)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	target := address.Host
	address.Host = listener.Addr().String()
	r := &relay{url: address.String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				client.Close()
				continue
			}
			go r.requests(client, server)
			go r.replies(client, server, asPooler)
		}
	}()
	return r
}

func (r *relay) requests(client, server net.Conn) {
	defer server.Close()
	for buffer := make([]byte, 1<<16); ; {
		n, err := client.Read(buffer)
		r.up.Lock()
		r.sent.Add(int64(n))
		r.up.Unlock()
		if _, lost := server.Write(buffer[:n]); err != nil || lost != nil {
			return
		}
	}
}

func (r *relay) replies(client, server net.Conn, asPooler bool) {
	defer client.Close()
	const greeting, ready = 'K', 'Z'
	for {
		head := make([]byte, 5)
		if _, err := io.ReadFull(server, head); err != nil {
			return
		}
		body := make([]byte, binary.BigEndian.Uint32(head[1:])-4)
		if _, err := io.ReadFull(server, body); err != nil {
			return
		}
		if head[0] == greeting && asPooler {
			body[0] ^= 0x55
		}
		r.down.Lock()
		if head[0] == ready {
			r.trips.Add(1)
		}
		r.down.Unlock()
		_, _ = client.Write(append(head, body...)) // requests notices a client that has gone
	}
}

// takeOver waits for the lock of dev.
func takeOver(t *testing.T, store *Store) state.Writer {
	t.Helper()
	for deadline := time.Now().Add(statementTimeout); ; time.Sleep(50 * time.Millisecond) {
		writer, err := store.TryLock(t.Context(), "dev", state.Holder{})
		if _, locked := errors.AsType[*state.LockedError](err); !locked || time.Now().After(deadline) {
			must(t, err)
			t.Cleanup(func() { must(t, writer.Unlock()) })
			return writer
		}
	}
}

func silentHolder(t *testing.T, url string) {
	must(t, use(t, url, sample()))
	r, rival := newRelay(t, url+"&lease=2s", false), open(t, url)
	writer := lock(t, open(t, r.url))

	// Five heartbeats take longer than the lease.
	for want, deadline := r.trips.Load()+5, time.Now().Add(statementTimeout); r.trips.Load() < want && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	must(t, writer.Append(t.Context(), put(3)))

	r.up.Lock()
	next := takeOver(t, rival)
	r.up.Unlock()
	says(t, writer.Append(t.Context(), put(4)), "lost the lock")
	says(t, writer.Drop(t.Context()), "lost the lock")
	must(t, writer.Unlock())
	must(t, next.Append(t.Context(), put(5)))
	expect(t, rival, sample(), put(3), put(5))
}

// An append that was stored, but is answered only after the lock has passed on, must
// not let its step start.
func lateReply(t *testing.T, url string) {
	must(t, use(t, url, sample()))
	r, rival := newRelay(t, url+"&lease=2s", false), open(t, url)
	held := lock(t, open(t, r.url))
	held.(*writer).heartbeat.Stop() // so that the stalled reply is the append's
	r.down.Lock()
	result := make(chan error, 1)
	go func() { result <- held.Append(t.Context(), put(3)) }()
	takeOver(t, rival)
	r.down.Unlock()
	says(t, <-result, "lost the lock")
	expect(t, rival, sample(), put(3))
}

func pooler(t *testing.T, url string) {
	must(t, use(t, url, sample()))
	store := open(t, newRelay(t, url, true).url)
	expect(t, store, sample())
	_, err := store.TryLock(t.Context(), "dev", state.Holder{})
	if says(t, err, "connection pooler"); !errors.Is(err, state.ErrReadOnly) {
		t.Errorf("got %v, want ErrReadOnly, with which a preview goes on", err)
	}
	must(t, use(t, url))
}

func changesUnderTheLock(t *testing.T, url string) {
	for _, change := range []string{
		"UPDATE purlin.stacks SET serial = 9", "UPDATE purlin.format SET version = 3", "DELETE FROM purlin.stacks",
	} {
		restore(t, url)
		writer := takeOver(t, open(t, url))
		postgrestest.Exec(t, url, change)
		says(t, writer.Append(t.Context(), put(3)), "changed under it")
		if rows := postgrestest.Exec(t, url, "SELECT key FROM purlin.records WHERE key = 3"); len(rows) != 0 {
			t.Errorf("after %s, the append was stored", change)
		}
	}
}

func TestRestart(t *testing.T) {
	t.Parallel()
	server := postgrestest.Start(t)
	store, idle := open(t, server.URL()), open(t, server.URL())
	writer := lock(t, store)
	must(t, writer.Append(t.Context(), sample()))
	must(t, writer.Append(t.Context(), put(3)))

	server.Stop()
	_, err := store.Load(t.Context(), "dev")
	says(t, err, "cannot connect", "connection refused", "server is running")
	server.Restart()
	says(t, writer.Append(t.Context(), put(4)), "lost the lock")
	expect(t, idle, sample(), put(3))
	must(t, lock(t, store).Append(t.Context(), put(5)))
	expect(t, store, sample(), put(3), put(5))
}
