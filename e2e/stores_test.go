//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state/postgres/postgrestest"
)

var storeKills = flag.Int("store-kills", 3, "how many runs to cut short on each store")

func TestStoresSurviveKills(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, at place, number uint64) {
		k := newKiller(t, 100+number)
		maps.Copy(k.env, at.normal)
		var now target
		restarts := 0
		for round := range *storeKills {
			phase := phases[round%len(phases)]
			phase.change(&now)
			step, delay := 1+k.random.IntN(phase.steps), time.Duration(k.random.IntN(12_000))*time.Microsecond
			restart := at.restart != nil && round%3 == 2
			t.Logf("round %d: %s, cut short %v into step %d; by a restart %v", round, phase.name, delay, step, restart)

			command := k.aim(now)
			b := k.with(at.brief).launch(command...)
			b.printed(startEvent, step) // on a starved machine it may lose its brief lease first
			time.Sleep(delay)
			if restart {
				at.restart()
				b.wait()
				restarts++
			} else {
				b.kill()
			}
			k.countHits()
			k.converge(now)
		}
		t.Logf("of %d cuts, %d of them restarts, these left intents open: %v", *storeKills, restarts, k.hits)
		if k.hits["any"] == 0 {
			t.Error("no cut landed in a step")
		}
	})
}

// The stories share a project, so that each store costs one build. Each leaves the stack empty.
func TestStoresAmongRivals(t *testing.T) {
	t.Parallel()
	onEachStore(t, func(t *testing.T, at place, _ uint64) {
		p, f := newChain(t)
		maps.Copy(p.env, at.normal)
		if at.reader != nil {
			readOnlyAccess(p, at)
		}
		namedHolder(p, f)
		pausedHolder(p, f, at)
		tenRuns(p)
		if at.restart != nil {
			restartedServer(p, f, at)
			hiddenPassword(p, f)
		}
	})
}

const insertNetwork = "compute.networks.insert"

func readOnlyAccess(p *project, at place) {
	reader := p.with(at.reader)
	reader.does(plan.Summary{Create: 2}, "preview") // nothing is stored yet
	reader.fails("up", "--yes").says("no access to write", "next:")
	p.wrote()

	p.ok("up", "--yes")
	before := p.remembered()
	p.google.ClearRequests()
	reader.ok("preview", "--expect-no-changes")
	reader.fails("destroy", "--yes").says("no access to write")
	p.wrote()
	if after := reader.remembered(); after != before {
		p.t.Errorf("the reader sees\n%s\nwant\n%s", after, before)
	}
	p.does(plan.Summary{Delete: 2}, "destroy", "--yes")
}

// holdFirstStep starts an up, and returns when its first create has landed unanswered.
func holdFirstStep(p *project, f *front) (holder *background, release func()) {
	reached, release := f.holdWrite(true)
	holder = p.launch("up", "--yes")
	return holder.expect(holder.reaches(reached)), release
}

func pausedHolder(p *project, f *front, at place) {
	holder, release := holdFirstStep(p.with(at.brief), f)
	holder.signal(syscall.SIGSTOP)
	if at.brief == nil { // a file lock lasts as long as its process
		p.fails("up", "--yes", "--lock-timeout", "200ms").says("locked by")
		release()
		holder.signal(syscall.SIGCONT)
		if r := holder.wait(); r.status != 0 {
			p.t.Fatalf("the holder did not carry on:\n%s", r.stderr)
		}
		finishChain(p)
		return
	}

	p.ok("up", "--yes")
	p.counts("networks", 2)
	before := p.remembered()
	p.google.ClearRequests()
	release()
	holder.signal(syscall.SIGCONT)
	if r := holder.wait().says("could not save state", "lock", "next:"); r.status != 1 {
		p.t.Errorf("the status of the run that woke is %d, want 1", r.status)
	}
	p.wrote()
	if after := p.remembered(); after != before {
		p.t.Errorf("the run that woke changed the state from\n%s\nto\n%s", before, after)
	}
	finishChain(p)
}

func tenRuns(p *project) {
	p.google.ClearRequests()
	var runs []*background
	for range 10 {
		runs = append(runs, p.launch("up", "--yes"))
	}
	for _, run := range runs {
		if r := run.wait(); r.status != 0 {
			p.t.Errorf("one of ten runs failed:\n%s%s", r.stdout, r.stderr)
		}
	}
	p.wrote(insertNetwork, insertNetwork)
	p.holds(2, 0)
	p.does(plan.Summary{Delete: 2}, "destroy", "--yes")
}

func namedHolder(p *project, f *front) {
	holder, release := holdFirstStep(p, f)
	p.fails("destroy", "--yes", "--lock-timeout", "200ms").
		says("locked by", fmt.Sprintf("(up, process %d,", holder.cmd.Process.Pid), "--lock-timeout")
	p.ok("preview") // it takes no lock
	release()
	if r := holder.wait(); r.status != 0 {
		p.t.Fatalf("the holder did not carry on:\n%s", r.stderr)
	}
	p.does(plan.Summary{Delete: 2}, "destroy", "--yes")
}

func restartedServer(p *project, f *front, at place) {
	p.google.ClearRequests()
	holder, release := holdFirstStep(p, f)
	at.restart()
	release()
	if r := holder.wait().says("lost the lock", "next:").omits(postgrestest.Password); r.status != 1 {
		p.t.Errorf("after the restart the status is %d, want 1", r.status)
	}
	p.wrote(insertNetwork)
	p.holds(0, 1)
	finishChain(p)
}

func hiddenPassword(p *project, f *front) {
	const password = postgrestest.Password
	url := p.env["PURLIN_STATE"]
	via := func(url string) *watch {
		return &watch{project: p.with(settings{"PURLIN_STATE": url}), canaries: []string{password}}
	}
	w, inQuery := via(url), via(strings.Replace(url, ":"+password, "", 1)+"&password="+password)
	w.check(p.killAtWrite(f, true, "up", "--yes", "--debug"))
	inQuery.exits(0, "up", "--yes", "--debug", "--json")
	w.exits(0, "destroy", "--yes", "--debug")
	w.exits(0, "preview", "--out", "plan.json", "--debug")
	inQuery.exits(0, "history", "--json")
	w.exits(0, "state", "export")
	for _, broken := range []string{
		strings.Replace(url, password, password+"x", 1), strings.Replace(url, password, password+"%zz", 1),
		strings.Replace(url, password, "a@"+password, 1), strings.Replace(url, "/postgres?", "/absent?", 1),
		strings.Replace(url, "postgres:", "postgress:", 1), url + "&pasword=" + password,
	} {
		via(broken).exits(1, "history", "--debug").says("next:")
	}
}
