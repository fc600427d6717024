package display

import (
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
)

type writeLog struct {
	mu     sync.Mutex
	writes []string
}

func (w *writeLog) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.writes = append(w.writes, string(data))
	return len(data), nil
}

func TestARushOfProgressSharesAWriteAndNoneIsLost(t *testing.T) {
	for name, then := range map[string]func(*Text){
		"silence":        func(*Text) { time.Sleep(progressPause); synctest.Wait() },
		"another line":   func(text *Text) { text.Event(engine.Event{Type: engine.Notice, Text: "n"}) },
		"the end":        func(text *Text) { text.End(Ending{}) },
		"markdown's end": func(text *Text) { (&Markdown{Out: new(writeLog), Log: text}).End(Ending{}) },
	} {
		synctest.Test(t, func(t *testing.T) {
			var out writeLog
			text := &Text{Out: &out}
			for range 100 {
				text.Event(engine.Event{Type: engine.Started, Action: plan.Create, URN: urn.New("s", "p", "", "a:b:C", "n")})
			}
			then(text)
			out.mu.Lock()
			defer out.mu.Unlock()
			if len(out.writes) != 2 || strings.Count(out.writes[0], "creating") != 1 || strings.Count(out.writes[1], "creating") != 99 {
				t.Errorf("after %s, the writes were %q", name, out.writes)
			}
		})
	}
}
