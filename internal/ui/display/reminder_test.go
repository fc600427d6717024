package display

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
)

func TestALogIsRemindedOfLongSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		text := &Text{Out: &out}
		tell := func(what engine.EventType, name, status string, then time.Duration) {
			text.Event(engine.Event{Type: what, URN: step(name, plan.Create).URN, Action: plan.Create, Text: status})
			time.Sleep(then)
		}
		tell(engine.Started, "slow", "", 0)
		tell(engine.Status, "slow", "waiting for it", 29*time.Second)
		tell(engine.Started, "late", "", 2*time.Second)
		tell(engine.Done, "slow", "", 30*time.Second)
		tell(engine.Done, "late", "", time.Hour)
		text.End(Ending{})
		expect(t, &out, `
  + a/v1:T "slow"  creating
  + a/v1:T "slow"  waiting for it
  + a/v1:T "late"  creating
  + a/v1:T "slow"  still creating after 30s: waiting for it
  + a/v1:T "slow"  created in 0s
  + a/v1:T "late"  still creating after 31s
  + a/v1:T "late"  created in 0s
`)
	})
}
