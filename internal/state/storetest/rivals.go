package storetest

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/state"
)

func locks(s suite) {
	mine, theirs := s.open(), s.open()
	holder := state.Holder{User: "first", PID: 7, Command: "destroy", Since: time.Unix(1e9, 0).UTC()}
	writer, err := mine.TryLock(s.Context(), "dev", holder)
	s.must(err)
	s.must(writer.Append(s.Context(), First()))
	for _, store := range []state.Store{mine, theirs} {
		_, err := store.TryLock(s.Context(), "dev", state.NewHolder("up"))
		if locked, ok := errors.AsType[*state.LockedError](err); !ok || *locked != (state.LockedError{Stack: "dev", Holder: holder}) {
			s.Errorf("a second lock: got %v, want the holder's name", err)
		}
	}
	s.must(writer.Unlock())
	s.lock(theirs, "dev")
	if writer.Append(s.Context(), First(Record(1))) == nil || writer.Drop(s.Context()) == nil {
		s.Error("a former holder could still write")
	}
	s.expect(theirs, "dev", First())
	for _, name := range []string{"", "../x", "a/b", "a::b", "dev\n"} {
		if _, err := mine.TryLock(s.Context(), name, holder); err == nil {
			s.Errorf("%q was taken as a stack's name", name)
		}
	}
}

// Each append adds two entries of one record each, so a torn read shows in the counts.
func concurrentReaders(s suite) {
	writer := s.lock(s.open(), "dev")
	s.must(writer.Append(s.Context(), First()))
	var readers errgroup.Group
	var done atomic.Bool
	for range 2 {
		store := s.open()
		readers.Go(func() error {
			for serial, last := int64(0), false; !last; {
				last = done.Load()
				got, err := store.Load(s.Context(), "dev")
				if err != nil {
					return err
				}
				count := int64(len(got.Records))
				isTorn := count%2 != 0 || got.Serial != count+1
				wentBack := got.Serial < serial
				lacksWrites := last && count != 60
				if isTorn || wentBack || lacksWrites {
					return fmt.Errorf("read %d records at serial %d, after serial %d", count, got.Serial, serial)
				}
				serial = got.Serial
			}
			return nil
		})
	}
	var err error
	for key := state.Key(1); key < 60 && err == nil; key += 2 {
		err = writer.Append(s.Context(), state.Entry{Put: []*state.Record{Record(key)}}, state.Entry{Put: []*state.Record{Record(key+1, key)}})
	}
	done.Store(true)
	s.must(errors.Join(err, readers.Wait()))
}

func concurrentFirstOpens(s suite) {
	var rivals errgroup.Group
	for i := range 6 {
		rivals.Go(func() error {
			store, err := s.opener()
			if err != nil {
				return err
			}
			writer, err := store.TryLock(s.Context(), fmt.Sprint(i), state.NewHolder("up"))
			if err == nil {
				err = errors.Join(writer.Append(s.Context(), First(Record(1))), writer.Unlock())
			}
			return errors.Join(err, store.Close())
		})
	}
	s.must(rivals.Wait())
	s.expectStacks(s.open(), "[0 1 2 3 4 5]")
}

// Each rival adds the record after the last that it sees, so two at once would lose one.
func racingHolders(s suite) {
	const count = 10
	var rivals errgroup.Group
	for range count {
		store := s.open()
		rivals.Go(func() error {
			for {
				writer, err := store.TryLock(s.Context(), "dev", state.NewHolder("up"))
				if err == nil {
					return errors.Join(addNext(s, store, writer), writer.Unlock())
				}
				if _, locked := errors.AsType[*state.LockedError](err); !locked {
					return err
				}
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	s.must(rivals.Wait())
	var journal []state.Entry
	for key := range state.Key(count) {
		journal = append(journal, First(Record(key+1)))
	}
	s.expect(s.open(), "dev", journal...)
}

func addNext(s suite, store state.Store, writer state.Writer) error {
	seen, err := store.Load(s.Context(), "dev")
	if errors.Is(err, state.ErrNoStack) {
		seen = state.NewSnapshot()
	} else if err != nil {
		return err
	}
	return writer.Append(s.Context(), First(Record(seen.LastKey()+1)))
}
