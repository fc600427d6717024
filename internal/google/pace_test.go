package google_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestPollsGatherWhereOperationsEnd(t *testing.T) {
	w := emulated(t)
	var takes, began time.Duration
	var polls, made int
	w.setTamper(func(c call, pass func(call) reply) reply {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !strings.Contains(c.path, "/operations/") {
			if c.verb == "POST" {
				began = w.elapsed
			}
		} else if polls++; w.elapsed-began < takes {
			return ok(`{"status":"RUNNING"}`)
		}
		return pass(c)
	})
	create := func() (late time.Duration) {
		polls, made = 0, made+1
		name := fmt.Sprint("r", made)
		w.declare(reservationType, name).up(strings.Replace(reservation(1), `"r"`, `"`+name+`"`, 1))
		return w.elapsed - began - takes
	}
	// Each case starts from what the one before it has taught.
	for _, c := range []struct {
		takes, late time.Duration
		polls       int
	}{{2 * time.Second, 150 * time.Millisecond, 5}, {time.Minute, 3 * time.Second, 16}, {500 * time.Millisecond, 100 * time.Millisecond, 5}} {
		takes = c.takes
		for range 40 {
			create()
		}
		if late := create(); late < 0 || late > c.late || polls > c.polls {
			t.Errorf("an operation of %s was seen %s late, after %d polls", takes, late, polls)
		}
	}
	if longest := slices.Max(w.pauses); longest > 5*time.Second {
		t.Errorf("a pause took %s", longest)
	}
}
