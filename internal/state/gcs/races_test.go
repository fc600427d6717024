package gcs

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
)

const (
	upload  = http.MethodPost
	lostTo  = "lost the lock of stack \"dev\" to "
	enough  = 2 * fanout // appends after which the earlier objects have been compacted
	anyCall = ""
)

func TestRaces(t *testing.T) {
	t.Parallel()
	shared := newRig(t)
	for name, test := range map[string]func(rig){
		"a woken holder after compaction": wokenAfterCompaction, "a woken holder after a drop": wokenAfterDrop,
		"a holder paused inside an append": pausedInAppend, "a slow append is confirmed": slowAppend,
		"a renewal beats a takeover": renewalBeatsTakeover, "a stale claim fills a freed slot": staleClaim,
		"a claimant paused before its check": pausedClaimant, "a reader overtaken by compaction": overtakenReader,
		"lost replies": lostReplies, "a write lands after it was given up": lateWrite,
		"ten rivals": tenRivals, "an idle holder renews": idleHolder,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(shared.at(t))
		})
	}
}

func (r rig) wantHolder(err error, user string) {
	r.Helper()
	if locked, ok := errors.AsType[*state.LockedError](err); !ok || locked.Holder.User != user {
		r.Fatalf("got %v, want the stack locked by %s", err, user)
	}
}

func wokenAfterCompaction(r rig) {
	old := r.lock(r.open(Options{}), "old")
	journal := r.appendEach(old, storetest.First())
	next := r.takeOver()
	journal = append(journal, r.appendEach(next, puts(1, enough)...)...)
	r.sweep(next)
	before := len(r.objects())
	r.wantError(old.Append(r.Context(), put(99)), lostTo+"new")
	r.wantError(old.Drop(r.Context()), lostTo+"new")
	r.must(old.Unlock())
	if after := len(r.objects()); after != before || before > fanout {
		r.Errorf("there were %d objects before the old holder woke, and %d after", before, after)
	}
	_, err := r.open(Options{}).TryLock(r.Context(), "dev", state.Holder{})
	r.wantHolder(err, "new")
	r.expect(journal...)
}

func wokenAfterDrop(r rig) {
	old := r.lock(r.open(Options{}), "old")
	r.appendEach(old, storetest.First(storetest.Record(1)))
	next := r.takeOver()
	r.must(next.Drop(r.Context()))
	r.must(next.Unlock())
	r.wantError(old.Append(r.Context(), storetest.First()), lostTo+"new")
	if _, err := r.open(Options{}).Load(r.Context(), "dev"); !errors.Is(err, state.ErrNoStack) {
		r.Errorf("got %v, want no stack", err)
	}
	for _, o := range r.objects() {
		if len(o.Data) > 0 {
			r.Errorf("%s outlived the stack, with data", o.Name)
		}
	}
}

func pausedInAppend(r rig) {
	p := r.open(Options{})
	old := r.lock(p, "old")
	journal := r.appendEach(old, storetest.First())
	p.before(upload, anyCall, func() {
		next := r.takeOver()
		journal = append(journal, r.appendEach(next, puts(1, enough)...)...)
		r.sweep(next)
	})
	r.wantError(old.Append(r.Context(), put(99)), lostTo+"new")
	r.expect(journal...)
}

// The write is stored in time, but its caller must not go on to call a cloud.
func slowAppend(r rig) {
	p := r.open(Options{})
	old := r.lock(p, "old")
	p.once(upload, anyCall, func(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		defer r.takeOver()
		p.lease = time.Nanosecond // so the pause has outlasted it
		return send()
	})
	r.wantError(old.Append(r.Context(), storetest.First()), lostTo+"new")
	r.expect(storetest.First())
}

func renewalBeatsTakeover(r rig) {
	holder, rival := r.lock(r.open(Options{}), "holder"), r.open(Options{})
	rival.once(http.MethodGet, "prefix=", func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		rival.before(upload, anyCall, func() { r.must(holder.(*writer).extend(r.Context(), nil)) })
		return later(request, send)
	})
	_, err := rival.TryLock(r.Context(), "dev", state.Holder{})
	r.wantHolder(err, "holder")
	r.expect(r.appendEach(holder, storetest.First())...)
}

func staleClaim(r rig) {
	first, sleeper := r.lock(r.open(Options{}), "first"), r.open(Options{})
	journal := r.appendEach(first, storetest.First())
	r.must(first.Unlock())
	var next state.Writer
	sleeper.before(upload, anyCall, func() {
		next = r.lock(r.open(Options{}), "second")
		journal = append(journal, r.appendEach(next, puts(1, enough)...)...)
		r.sweep(next)
		time.Sleep(writeInterval) // as the real sweeper would have
	})
	_, err := sleeper.TryLock(r.Context(), "dev", state.Holder{User: "sleeper"})
	r.wantHolder(err, "second")
	if !strings.Contains(r.objects()[1].Text(), "sleeper") {
		r.Error("the stale claim found no free slot, so this test shows nothing")
	}
	r.expect(slices.Concat(journal, r.appendEach(next, put(99)))...)
}

func pausedClaimant(r rig) {
	sleeper := r.open(Options{})
	sleeper.before(upload, anyCall, func() { sleeper.before(http.MethodGet, "prefix=", func() { r.takeOver() }) })
	_, err := sleeper.TryLock(r.Context(), "dev", state.Holder{User: "sleeper"})
	r.wantHolder(err, "new")
}

func overtakenReader(r rig) {
	w, reader := r.lock(r.open(Options{}), "writer"), r.open(Options{})
	journal := r.appendEach(w, storetest.First(), put(1))
	reader.once(http.MethodGet, "prefix=", func(_ *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		response, err := send()
		journal = append(journal, r.appendEach(w, puts(2, enough)...)...)
		r.sweep(w)
		return response, err
	})
	loaded, err := reader.Load(r.Context(), "dev")
	if r.must(err); describe(loaded) != describe(storetest.Snapshot(journal...)) {
		r.Errorf("read serial %d, want %d", loaded.Serial, len(journal))
	}
}

func status(code int) exchange {
	return func(*http.Request, func() (*http.Response, error)) (*http.Response, error) {
		return &http.Response{StatusCode: code, Body: http.NoBody}, nil
	}
}

func cutOff(*http.Request, func() (*http.Response, error)) (*http.Response, error) {
	return nil, io.ErrUnexpectedEOF
}

// landed lets a request take effect, and then fails it.
func landed(failure exchange) exchange {
	return func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if response, err := send(); err == nil {
			_ = response.Body.Close()
		}
		return failure(request, send)
	}
}

func passingFaults() []exchange {
	return []exchange{cutOff, status(429), status(503), landed(cutOff), landed(status(500)), landed(status(408))}
}

func lostReplies(r rig) {
	p := r.open(Options{})
	journal := []state.Entry{}
	for i, fault := range passingFaults() {
		p.once(upload, anyCall, fault)
		w := r.lock(p, "me")
		p.once(upload, anyCall, fault)
		journal = append(journal, r.appendEach(w, storetest.First(storetest.Record(state.Key(i+1))))...)
		p.once(upload, anyCall, fault)
		r.must(w.Unlock())
		r.expect(journal...)
	}
}

func lateWrite(r rig) {
	p := r.open(Options{})
	w := r.lock(p, "me")
	var land func() (*http.Response, error)
	p.intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		detached := request.Clone(r.Context())
		land = func() (*http.Response, error) { return http.DefaultTransport.RoundTrip(detached) }
		return cutOff(request, send)
	})
	r.wantError(w.Append(r.Context(), storetest.First()), "got no answer", "next: check the network")
	p.between.Store(nil)
	response, err := land()
	r.must(err)
	r.must(response.Body.Close())
	r.wantError(w.Append(r.Context(), storetest.First(storetest.Record(1))), "got no answer")
	r.must(w.Unlock())
	r.lock(r.open(Options{}), "next")
	r.expect(storetest.First())
}

// Each rival adds the record after the last that it sees, as fast as it can poll.
func tenRivals(r rig) {
	first := r.lock(r.open(Options{}), "first")
	journal := append(r.appendEach(first, storetest.First()), puts(1, 10)...)
	r.must(first.Unlock())
	var rivals errgroup.Group
	for range 10 {
		p := r.open(Options{})
		rivals.Go(func() error {
			w, err := p.TryLock(r.Context(), "dev", state.Holder{})
			for errors.As(err, new(*state.LockedError)) {
				time.Sleep(20 * time.Millisecond)
				w, err = p.TryLock(r.Context(), "dev", state.Holder{})
			}
			if err != nil {
				return err
			}
			loaded, err := p.Load(r.Context(), "dev")
			if err == nil {
				err = w.Append(r.Context(), put(len(loaded.Records)+1))
			}
			return errors.Join(err, w.Unlock())
		})
	}
	r.must(rivals.Wait())
	r.expect(journal...)
}

func idleHolder(r rig) {
	p := r.open(Options{Lease: 30 * time.Millisecond})
	w := r.lock(p, "idle")
	journal := r.appendEach(w, storetest.First(), put(1))
	renewals := make(chan struct{}, enough)
	p.intercept(func(request *http.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if request.Method == upload && len(renewals) < enough {
			renewals <- struct{}{}
		}
		return send()
	})
	for range enough {
		<-renewals
	}
	r.must(p.Close())
	r.expect(journal...)
	r.lock(r.open(Options{}), "next")
}
