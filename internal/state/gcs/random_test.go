package gcs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/state/storetest"
	"github.com/purlin-iac/purlin/internal/value"
)

// world has a holder, the holders that it displaced, and the entries that were
// acknowledged, which are all that the stack may ever show.
type world struct {
	rig
	random   *rand.Rand
	process  *process
	holder   state.Writer
	sleepers []state.Writer
	journal  []state.Entry
}

func TestRandomHistories(t *testing.T) {
	t.Parallel()
	shared := newRig(t)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{rig: shared.at(t), random: rand.New(rand.NewPCG(seed, 7))}
			w.process = w.open(Options{})
			w.holder = w.lock(w.process, "first")
			w.journal = w.appendEach(w.holder, storetest.First())
			steps := []func(){
				w.append, w.append, w.append, w.append, w.append, w.append, w.renew, w.displace, w.handOver, w.wake, w.wake, w.collect, w.check,
			}
			for range 120 {
				if faults := passingFaults(); w.random.IntN(4) == 0 {
					w.process.once(upload, anyCall, faults[w.random.IntN(len(faults))])
				}
				steps[w.random.IntN(len(steps))]()
			}
			w.check()
		})
	}
}

func (w *world) entry() state.Entry {
	key := state.Key(1 + w.random.IntN(12))
	record, keys := storetest.Record(key), []state.Key{key}
	// Records are large enough to bring about new bases.
	record.Object.Outputs = value.Object{"text": value.String(strings.Repeat("x", w.random.IntN(2000)))}
	entry := []state.Entry{
		{Open: []*state.Intent{{Key: key, Op: state.Create, RequestID: "id", Goal: record}}},
		{Close: keys, Put: []*state.Record{record}}, {Remove: keys}, {Serial: w.random.Int64N(300)},
	}[w.random.IntN(4)]
	entry.Notes = []state.Note{{Action: fmt.Sprint(w.random.Int())}}
	return entry
}

func (w *world) append() {
	entries := []state.Entry{w.entry(), w.entry()}[w.random.IntN(2):]
	w.must(w.holder.Append(w.Context(), entries...))
	w.journal = append(w.journal, entries...)
}

func (w *world) renew() { w.must(w.holder.(*writer).extend(w.Context(), nil)) }

func (w *world) collect() { w.sweep(w.holder) }

// displace pauses the holder past its lease, between two appends or in the midst of one.
func (w *world) displace() {
	old, takeOver := w.holder, func() {
		w.process = w.open(Options{})
		w.process.once(http.MethodGet, "prefix=", later)
		w.holder = w.lock(w.process, "rival")
		w.append()
	}
	if w.sleepers = append(w.sleepers, old); w.random.IntN(2) == 0 {
		takeOver()
		return
	}
	w.process.before(upload, anyCall, takeOver)
	w.wantError(old.Append(w.Context(), w.entry()), lostTo)
}

func (w *world) handOver() {
	w.must(w.holder.Unlock())
	w.holder = w.lock(w.process, "successor")
}

func (w *world) wake() {
	if len(w.sleepers) == 0 {
		return
	}
	sleeper := w.sleepers[w.random.IntN(len(w.sleepers))]
	switch w.random.IntN(3) {
	case 0:
		w.wantError(sleeper.Append(w.Context(), w.entry()), "lock")
	case 1:
		w.wantError(sleeper.Drop(w.Context()), "lock")
	default:
		w.must(sleeper.Unlock())
	}
}

func (w *world) check() {
	w.expect(w.journal...)
	var want []state.Note
	for _, entry := range w.journal {
		want = append(want, entry.Notes...)
	}
	got, err := w.process.History(w.Context(), "dev")
	if w.must(err); fmt.Sprint(got) != fmt.Sprint(want) {
		w.Fatalf("the history is %v, want %v", got, want)
	}
	if _, err := w.process.TryLock(w.Context(), "dev", state.Holder{}); !errors.As(err, new(*state.LockedError)) {
		w.Fatalf("got %v, want the stack locked", err)
	}
}
