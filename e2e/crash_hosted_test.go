//go:build unix

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

const thingsProgram = `package main

import (
	"strings"

	"github.com/purlin-iac/purlin"

	"things/gen/tofu/purlin/lab"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		for _, name := range strings.Fields("a b") {
			args := &lab.ThingArgs{Name: purlin.String(name), Password: purlin.String("canary-" + name + "-password")}
			if _, err := lab.NewThing(ctx, name, args); err != nil {
				return err
			}
		}
		return nil
	})
}
`

func TestAHostedCreateOutlivesAKill(t *testing.T) {
	t.Parallel()
	world := tofutest.NewWorld(t)
	p := newProject(t, "things", emulator.Options{})
	p.env["PURLIN_PROVIDER_MIRROR"] = tofutest.Mirror(t)
	p.ok("add", "tofu:purlin/lab:Thing")
	p.ok("config", "set", "lab:dir", world.Dir)
	p.write("main.go", thingsProgram)
	until := func(what string, holds func() bool) {
		t.Helper()
		for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting until %s; calls: %v", what, world.Calls())
			}
		}
	}

	// The command's whole process group is killed while two objects exist whose ids only the plugin knows.
	world.Break("create", tofutest.Hold)
	cmd := p.command("up", "--yes")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	first := p.launchCommand(cmd)
	until("both objects exist", func() bool { return len(world.Objects()) == 2 })
	must(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	first.wait()
	p.holds(0, 2)
	p.ok("state", "export").omits("canary-")

	second := p.launch("up", "--yes")
	second.expect(second.printed("still at work", 1))
	world.Mend("create")
	if r := second.wait(); r.status != 0 {
		t.Fatalf("the next run failed:\n%s%s", r.stdout, r.stderr)
	}
	p.holds(2, 0)
	p.ok("preview", "--expect-no-changes")

	// A reply that is lost with its plugin holds back that resource alone.
	p.edit(`"a b"`, `"a b c"`)
	world.Break("create.c", tofutest.CrashAfter)
	p.fails("up", "--yes").says("purlin/lab 2.0.0 crashed").omits("canary-")
	world.Mend("create.c")
	p.edit(`"a b c"`, `"a b c d"`)
	p.fails("up", "--yes").says("its reply was lost", "purlin state resolve")
	p.holds(3, 1)
	for id, object := range world.Objects() {
		if object["name"] == "c" {
			p.ok("state", "resolve", "c", "--id", id)
		}
	}
	p.ok("up", "--yes")
	p.holds(4, 0)
	p.ok("state", "export").omits("canary-")
	creates := slices.DeleteFunc(world.Calls(), func(call string) bool { return !strings.HasPrefix(call, "create ") })
	if len(creates) != 4 || len(world.Objects()) != 4 {
		t.Errorf("got the calls %v and %d objects, want 4 of each", creates, len(world.Objects()))
	}

	for _, process := range world.Processes() {
		pid, err := strconv.Atoi(process)
		must(t, err)
		until(fmt.Sprint("the plugin ", pid, " has exited"), func() bool { return syscall.Kill(pid, 0) != nil })
	}
}
