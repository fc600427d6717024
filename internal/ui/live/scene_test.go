package live

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/urn"
)

func named(name string) urn.URN { return urn.New("s", "p", "", "g:a/v1:T", name) }

func step(name string, action plan.Action, parent string, after ...string) *plan.Step {
	s := &plan.Step{Goal: goal.Goal{URN: named(name), Kind: goal.Managed}, Action: action}
	if parent != "" {
		s.Parent = named(parent)
	}
	for _, first := range after {
		s.After = append(s.After, named(first))
	}
	return s
}

func component(name, parent string) *plan.Step {
	s := step(name, plan.Same, parent)
	s.Kind = goal.Component
	return s
}

func shop() *plan.Plan {
	return &plan.Plan{Mode: plan.Up,
		Steps: []*plan.Step{component("site", ""), step("net", plan.Create, "site"), component("rules", "site"),
			step("kept", plan.Same, "", "net"),
			step("ssh", plan.Update, "rules", "kept"), step("db", plan.Replace, "", "net", "ssh")},
		Deletes: []*plan.Step{step("user", plan.Delete, ""), step("used", plan.Delete, "", "user")}}
}

// play applies events such as "start create net" or "status create net TEXT", all at one moment.
func play(p *plan.Plan, events ...string) *scene {
	s := &scene{phase: applying, since: time.Unix(1, 0), board: newBoard(p)}
	for _, event := range events {
		words := append(strings.SplitN(event, " ", 4), "")
		if words[0] == "answer" {
			s.endWithoutCall(named(words[1]), true)
			continue
		}
		s.board.update(engine.Event{Type: engine.EventType(words[0]), Action: plan.Action(words[1]), URN: named(words[2]), Text: words[3]},
			s.since)
	}
	return s
}

func (s *scene) text(size Size) string {
	return strings.Join(paint(s.frame(s.since.Add(65*time.Second), size), false), "\n")
}

func TestFrames(t *testing.T) {
	const retry = "status create net retry 1 in 2s: POST https://x/y: busy\x1b[2J\n(503)"
	made := []string{"start create net", "done create net", "start update ssh", "done update ssh"}
	stopping := play(shop(), "start create net")
	stopping.stopping = true
	for name, c := range map[string]struct {
		scene *scene
		size  Size
		want  string
	}{
		"planning": {
			&scene{phase: planning, declared: 9, answered: 4}, Size{80, 24}, "⠋ Reading and planning  4/9  1m5s",
		},
		"a narrow heading keeps its clock": {&scene{phase: building}, Size{20, 24}, "⠋ Building a…  1m5s"},
		"resting":                          {&scene{}, Size{80, 24}, ""},
		"retrying": {play(shop(), "start create net", retry), Size{100, 24}, `⠋ Applying  0/5 done  1m5s
  a/v1:T "site"
  ├ + a/v1:T "net"    creating 1m5s  retry 1 in 2s: busy\u001b[2J (503)
  └ a/v1:T "rules"
    └ ~ a/v1:T "ssh"  after T "net"
  ± a/v1:T "db"       after T "net" and 1 more
  - a/v1:T "user"     after the other steps
  - a/v1:T "used"     after the other steps`},
		"small": {play(shop(), "start create net", retry, "status create net waiting for it"), Size{26, 6}, `⠋ Applyi…  0/5 done  1m5s
  T "site"
  └ + T "net"  1m5s  ret…
  … 4 more waiting`},
		"stopping": {stopping, Size{80, 24}, `⠋ Stopping  0/5 done  1m5s
  a/v1:T "site"
  └ + a/v1:T "net"  creating 1m5s`},
		"a replacement counts when both halves are done": {
			play(shop(), append(made, "start create db", "done create db", "start delete user")...),
			Size{80, 24}, `⠋ Applying  2/5 done  1m5s
  - a/v1:T "db" (old)  queued
  - a/v1:T "user"      deleting 1m5s
  - a/v1:T "used"      after T "user"`},
		"a replacement that was not needed": {play(shop(), append(made, "answer db", "start delete user", "done delete user")...),
			Size{80, 24}, `⠋ Applying  4/5 done  1m5s
  - a/v1:T "used"  queued`},
		"a failure drops what waited for it": {play(shop(), "start create net", "failed create net"),
			Size{80, 24}, `⠋ Applying  0/5 done, 1 failed  1m5s
  - a/v1:T "user"  after the other steps
  - a/v1:T "used"  after the other steps`},
	} {
		if diff := cmp.Diff(c.want, c.scene.text(c.size)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEveryFrameFitsItsWindow(t *testing.T) {
	p, odd := shop(), "世界\u009b\u202e\t👩‍👩‍👧"+strings.Repeat("é", 90)
	p.Steps = append(p.Steps, step(odd, plan.Create, "rules"))
	s := play(p, "start create "+odd, "status create "+odd+" waiting\r\n"+odd, "start create net")
	for width := range 100 {
		for height := range 14 {
			lines := s.frame(s.since, Size{width, height})
			if len(lines) > max(0, height-2) {
				t.Fatalf("%d×%d has %d lines", width, height, len(lines))
			}
			for i, text := range paint(lines, false) {
				if lines[i].width() >= width || display.Clean(text) != text || strings.ContainsAny(text, "\n\t") {
					t.Fatalf("%d×%d has the line %q", width, height, text)
				}
			}
		}
	}
}

func TestAFrameCostsNoMoreForALargeStack(t *testing.T) {
	cost := func(count int) float64 {
		p, events := &plan.Plan{}, []string{}
		for i := range count {
			p.Steps = append(p.Steps, step(fmt.Sprint("r", i), plan.Create, ""))
			events = append(events, fmt.Sprint("start create r", i))
		}
		s := play(p, events[:count/2]...)
		if got, want := s.text(Size{80, 24}),
			fmt.Sprintf("… %d more running, %d more waiting", count/2-20, count/2); !strings.HasSuffix(got, want) {
			t.Errorf("the frame does not end in %q:\n%s", want, got)
		}
		return testing.AllocsPerRun(5, func() { s.text(Size{80, 24}) })
	}
	if small, large := cost(100), cost(10_000); large > small*1.2 {
		t.Errorf("a frame takes %v allocations for 100 steps, and %v for 10,000", small, large)
	}
}

func TestANarrowFrameKeepsTheEndOfALongName(t *testing.T) {
	const name = "frontend-allow-health-checks-8080"
	got := play(&plan.Plan{Steps: []*plan.Step{step(name, plan.Create, "")}}, "start create "+name).text(Size{40, 10})
	if want := "\n  + frontend-allow-he…8080  1m5s"; !strings.HasSuffix(got, want) {
		t.Errorf("the frame is %q, want it to end in %q", got, want)
	}
}
