//go:build unix

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// newChain returns a project with two networks, the second made after the first.
func newChain(t *testing.T) (*project, *front) {
	p := newProject(t, "chain", emulator.Options{})
	p.write("main.go", program("chain", "first := "+fmt.Sprintf(network, "first")+`
ok(compute.NewNetwork(ctx, "second", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}, purlin.DependsOn(first)))`))
	return p, p.front()
}

// finishChain checks that a plain up ends with each network once, and then removes them.
func finishChain(p *project) {
	p.t.Helper()
	p.ok("up", "--yes")
	p.counts("networks", 2)
	p.holds(2, 0)
	p.ok("preview", "--expect-no-changes")
	p.does(plan.Summary{Delete: 2}, "destroy", "--yes")
}

func TestProgramDiesWithTheCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, "tied", emulator.Options{})
	pipe := filepath.Join(t.TempDir(), "alive")
	must(t, syscall.Mkfifo(pipe, 0o600))
	p.write("main.go", program("tied", fmt.Sprintf(`defer ok(os.OpenFile(%q, os.O_WRONLY, 0)).Close()
time.Sleep(%d)`, pipe, 2*patience)))

	// The pipe opens and ends with the program, its only writer.
	opened, ended := make(chan struct{}), make(chan struct{})
	go func() {
		if alive, err := os.Open(pipe); err == nil {
			defer alive.Close()
			close(opened)
			_, _ = io.Copy(io.Discard, alive)
			close(ended)
		}
	}()
	b := p.launch("up", "--yes")
	b.expect(b.reaches(opened)).kill()
	select {
	case <-ended:
	case <-time.After(patience):
		t.Fatal("the program outlived the command")
	}
}

func TestInterrupts(t *testing.T) {
	t.Parallel()
	p, f := newChain(t)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		interrupt := func() (*background, func()) {
			reached, release := f.holdWrite(true)
			b := p.launch("up", "--yes")
			b.expect(b.reaches(reached)).signal(signal)
			return b.expect(b.printed("Stopping", 1)), release
		}

		b, release := interrupt()
		release()
		if r := b.wait().says("interrupted"); r.status != 1 {
			t.Errorf("after one %v the status is %d, want 1", signal, r.status)
		}
		p.counts("networks", 1)
		p.holds(1, 0)
		finishChain(p)

		b, _ = interrupt()
		b.signal(signal)
		if r := b.wait().says("Leaving"); r.status != 1 {
			t.Errorf("after a second %v the status is %d, want 1", signal, r.status)
		}
		p.holds(0, 1)
		finishChain(p)
	}
}

func TestSecondRunWaitsForTheLock(t *testing.T) {
	t.Parallel()
	p, f := newChain(t)
	for _, holderDies := range []bool{false, true} {
		reached, release := f.holdWrite(true)
		holder := p.launch("up", "--yes")
		holder.expect(holder.reaches(reached))
		named := fmt.Sprintf("(up, process %d,", holder.cmd.Process.Pid)
		p.fails("destroy", "--yes", "--lock-timeout", "200ms").says("locked by", named, "--lock-timeout")

		waiter := p.launch("up", "--yes")
		waiter.expect(waiter.printed("waiting", 1))
		p.counts("networks", 1)
		if holderDies {
			holder.kill()
		}
		release()
		if r := waiter.wait().says(named); r.status != 0 || holderDies != (holder.wait().status == killedStatus) {
			t.Fatalf("the statuses are %d and, for the run that waited, %d:\n%s", holder.wait().status, r.status, r.stderr)
		}
		p.counts("networks", 2)
		finishChain(p)
	}
}

func TestPreviewLeavesOpenIntentsAlone(t *testing.T) {
	t.Parallel()
	p, f := newChain(t)
	p.killAtWrite(f, true, "up", "--yes")
	before := p.ok("state", "export").stdout
	p.google.ClearRequests()
	p.ok("preview").says("earlier run", `Network "first"`)
	p.exits(2, "preview", "--expect-no-changes")
	p.wrote()
	if after := p.ok("state", "export").stdout; after != before {
		t.Errorf("the preview changed the state from\n%s\nto\n%s", before, after)
	}
	p.holds(0, 1)
	finishChain(p)
}

func TestLostReplies(t *testing.T) {
	t.Parallel()
	p := newProject(t, "lost", emulator.Options{}, "pubsub/v1:Topic")
	p.write("main.go", withGoogle(program("lost", fmt.Sprintf(network, "net")+`
ok(pubsub.NewTopic(ctx, "news", &pubsub.TopicArgs{Labels: purlin.StringMap{"edit": purlin.String(os.Getenv("EDIT"))}}))`),
		"lost", "pubsub/v1"))
	losing := func(want plan.Summary, command string, methods ...string) {
		for _, method := range methods {
			p.google.Inject(emulator.Fault{Method: method, LoseReply: true})
		}
		p.does(want, command, "--yes")
		if left := p.google.Faults(); len(left) != 0 {
			t.Fatalf("no reply was lost for %v", left)
		}
	}
	p.env["EDIT"] = "one"
	losing(plan.Summary{Create: 2}, "up", "compute.networks.insert", "pubsub.projects.topics.create")
	p.env["EDIT"] = "two"
	losing(plan.Summary{Update: 1}, "up", "pubsub.projects.topics.patch")
	p.counts("networks", 1)
	has(t, p.only("topics"), "labels.edit", `"two"`)
	p.ok("preview", "--expect-no-changes")
	losing(plan.Summary{Delete: 2}, "destroy", "compute.networks.delete", "pubsub.projects.topics.delete")
	p.counts("networks", 0)
	p.counts("topics", 0)
	p.holds(0, 0)
}

// A limit on the size of files stands in for a full disk.
func TestFullDisk(t *testing.T) {
	t.Parallel()
	const topics = 20
	p := newProject(t, "full", emulator.Options{}, "pubsub/v1:Topic")
	p.write("main.go",
		withGoogle(program("full", fmt.Sprintf(`for i := range %d { ok(pubsub.NewTopic(ctx, fmt.Sprint("topic-", i), nil)) }`, topics)),
			"full", "pubsub/v1"))
	p.ok("up", "--yes")
	p.ok("destroy", "--yes")
	shell, err := exec.LookPath("sh")
	must(t, err)
	midway := 0
	for _, blocks := range []int{1, 80, 150, 230, 400, 700} {
		cmd := p.command("up", "--yes", "--parallel", "3")
		cmd.Path, cmd.Args = shell, append([]string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, strconv.Itoa(blocks)}, cmd.Args...)
		r := p.launchCommand(cmd).wait()
		known, made := p.ok("state", "export").stdout, p.objects("topics")
		t.Logf("%d blocks: status %d, %d topics\n%s", blocks, r.status, len(made), r.stderr)
		for _, topic := range made {
			if name := topic.Get("name").Text(); !strings.Contains(known, name) {
				t.Errorf("%d blocks: %s was made with no record and no intent", blocks, name)
			}
		}
		if len(made) < topics && r.status != 1 {
			t.Errorf("%d blocks: the status is %d, with %d topics made", blocks, r.status, len(made))
		}
		if len(made) > 0 && len(made) < topics {
			midway++
			r.says("state", "next:")
		}
		p.ok("up", "--yes")
		p.counts("topics", topics)
		p.ok("preview", "--expect-no-changes")
		p.does(plan.Summary{Delete: topics}, "destroy", "--yes")
	}
	if midway < 2 {
		t.Errorf("the disk filled during the apply %d times, want at least twice", midway)
	}
}

func TestKillInTheSandbox(t *testing.T) {
	t.Parallel()
	const each = 40
	p := newProject(t, "boxed", emulator.Options{}, "core/v1:ConfigMap")
	p.write("main.go", program("boxed", fmt.Sprintf(`for i := range %d {
	made := ok(compute.NewNetwork(ctx, fmt.Sprint("net-", i), &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}))
	ok(corev1.NewConfigMap(ctx, fmt.Sprint("map-", i), &corev1.ConfigMapArgs{Data: purlin.StringMap{"network": made.SelfLink}}))
}`, each)))
	p.killMidway(each+each/4, "--sandbox")
	// The plan reads each object from the restarted servers, so none was lost.
	p.ok("up", "--yes", "--sandbox")
	p.ok("preview", "--expect-no-changes", "--sandbox")
	p.holds(2*each, 0, "--sandbox")
	if calls := p.google.Requests(); len(calls) != 0 {
		t.Errorf("the sandbox called the endpoint outside it: %v", calls)
	}
	inside, err := emulator.New(emulator.Options{DataDir: workspace.StandInDir(p.dir, "google")})
	must(t, err)
	defer inside.Close()
	(&project{t: t, google: inside}).counts("networks", each)
}
