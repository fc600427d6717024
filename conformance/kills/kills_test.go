//go:build unix

package kills

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin-iac/purlin/conformance/purlincli"
	"github.com/purlin-iac/purlin/internal/kubernetes/controlplane/controlplanetest"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
	"github.com/purlin-iac/purlin/internal/state"
)

func TestMain(m *testing.M) { purlincli.Main(m, new(controlplanetest.Shared)) }

const (
	kills = 50
	// Both tools make eight things whose ids the server chooses. Each of the last four needs one of the first four.
	things = 8
	// createTime passes between the making of an object and the reply.
	createTime = 200 * time.Millisecond
)

const program = `package main

import (
	"fmt"

	"github.com/purlin-iac/purlin"

	"trial/gen/tofu/purlin/lab"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		for i := range 4 {
			name := fmt.Sprint("first", i)
			first, err := lab.NewThing(ctx, name, &lab.ThingArgs{Name: purlin.String(name)})
			if err != nil {
				return err
			}
			name = fmt.Sprint("second", i)
			if _, err := lab.NewThing(ctx, name, &lab.ThingArgs{Name: purlin.String(name), Password: first.Token}); err != nil {
				return err
			}
		}
		return nil
	})
}
`

const configuration = `terraform {
  required_providers {
    lab = { source = "purlin/lab", version = "2.0.0" }
  }
}
provider "lab" {
  dir      = %q
  delay_ms = %d
}
resource "lab_thing" "first" {
  count = 4
  name  = "first${count.index}"
}
resource "lab_thing" "second" {
  count    = 4
  name     = "second${count.index}"
  password = lab_thing.first[count.index].token
}
`

// tool is Purlin or OpenTofu, set up to manage the things of one world.
type tool struct {
	apply func() *exec.Cmd
	// managed returns the ids in state, and reset empties that.
	managed func() map[string]bool
	reset   func()
}

func newPurlin(t *testing.T, world *tofutest.World) tool {
	home := t.TempDir()
	cli := purlincli.CLI{Dir: home, Secret: "token-", Env: purlincli.Environ(home, "http://127.0.0.1:9", "")}
	cli.Env = append(cli.Env, "PURLIN_PROVIDER_MIRROR="+tofutest.Mirror(t))
	cli.Run(t, 0, "new", "trial")
	cli.Dir = filepath.Join(home, "trial")
	cli.Run(t, 0, "add", "tofu:purlin/lab:Thing")
	cli.Run(t, 0, "config", "set", "lab:dir", world.Dir)
	cli.Run(t, 0, "config", "set", "lab:delay_ms", fmt.Sprint(createTime.Milliseconds()))
	check(t, os.WriteFile(filepath.Join(cli.Dir, "main.go"), []byte(program), 0o600))
	return tool{
		apply: func() *exec.Cmd { return cli.Command(t, "up", "--yes") },
		reset: func() { cli.Run(t, 0, "destroy", "--yes") },
		managed: func() map[string]bool {
			export, _ := cli.Run(t, 0, "state", "export")
			snapshot, err := state.ParseExport([]byte(export))
			check(t, err)
			ids := map[string]bool{}
			for _, record := range snapshot.Records {
				ids[record.Object.ID] = true
			}
			return ids
		},
	}
}

func newOpenTofu(t *testing.T, world *tofutest.World) tool {
	dir, tofu := t.TempDir(), tofutest.OpenTofu(t)
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(tofu, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "CHECKPOINT_DISABLE=1", "PLUGIN_UNIX_SOCKET_DIR=."}
		return cmd
	}
	check(t, os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf(nil, configuration, world.Dir, createTime.Milliseconds()), 0o600))
	succeed(t, command("init", "-plugin-dir="+tofutest.Mirror(t)))
	stateFile := filepath.Join(dir, "terraform.tfstate")
	return tool{
		apply: func() *exec.Cmd { return command("apply", "-auto-approve", "-parallelism=64") },
		reset: func() { check(t, os.Remove(stateFile)) },
		managed: func() map[string]bool {
			var stored struct {
				Resources []struct {
					Instances []struct{ Attributes struct{ ID string } }
				}
			}
			text, err := os.ReadFile(stateFile)
			check(t, err)
			check(t, json.Unmarshal(text, &stored))
			ids := map[string]bool{}
			for _, resource := range stored.Resources {
				for _, instance := range resource.Instances {
					ids[instance.Attributes.ID] = true
				}
			}
			return ids
		},
	}
}

// tally counts objects that no state has, and those beyond the first of each name. Most lost objects are both.
type tally struct{ orphans, duplicates, spoiledKills int }

func TestFiftyKills(t *testing.T) {
	t.Run("Purlin", func(t *testing.T) {
		t.Parallel()
		if lost := trial(t, newPurlin); lost != (tally{}) {
			t.Errorf("got %+v, want none", lost)
		}
	})
	t.Run("OpenTofu", func(t *testing.T) {
		t.Parallel()
		if lost := trial(t, newOpenTofu); lost.orphans == 0 {
			t.Error("no kill cost OpenTofu an object, so the trial shows nothing")
		}
	})
}

// trial kills an apply and applies again at once, from an empty state each time.
func trial(t *testing.T, setUp func(*testing.T, *tofutest.World) tool) (lost tally) {
	world := tofutest.NewWorld(t)
	tool := setUp(t, world)
	moments := rand.New(rand.NewPCG(1, 2))
	for done, tries := 0, 0; done < kills; tries++ {
		if tries == 2*kills {
			t.Fatalf("only %d of %d applies lasted until their kill", done, tries)
		}
		if killAfter(t, tool.apply(), world, 1+moments.IntN(things), time.Duration(moments.Int64N(int64(createTime+createTime/10)))) {
			done++
		}
		succeed(t, tool.apply())
		lost.add(t, world.Objects(), tool.managed())
		tool.reset()
		for id := range world.Objects() {
			world.Remove(id)
		}
	}
	t.Logf("%d kills: %d orphans and %d duplicates, from %d of the kills", kills, lost.orphans, lost.duplicates, lost.spoiledKills)
	return lost
}

func (lost *tally) add(t *testing.T, objects map[string]map[string]any, managed map[string]bool) {
	before, names := *lost, map[any]bool{}
	for id, object := range objects {
		if !managed[id] {
			lost.orphans++
		}
		if names[object["name"]] {
			lost.duplicates++
		}
		names[object["name"]] = true
	}
	if *lost != before {
		lost.spoiledKills++
	}
	if len(names) != things {
		t.Fatalf("after a whole apply there are only %v", names)
	}
}

// killAfter sends SIGKILL to a command's process group, a while after so many creates have begun. It is false if that came too late.
func killAfter(t *testing.T, cmd *exec.Cmd, world *tofutest.World, creates int, delay time.Duration) bool {
	begun := func() int { return strings.Count(strings.Join(world.Calls(), "\n"), "create ") }
	creates += begun()
	var output strings.Builder
	cmd.SysProcAttr, cmd.Stdout, cmd.Stderr = &syscall.SysProcAttr{Setpgid: true}, &output, &output
	check(t, cmd.Start())
	for deadline := time.Now().Add(3 * time.Minute); begun() < creates && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	time.Sleep(delay)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // the status tells whether it was in time
	_ = cmd.Wait()
	if begun() < creates {
		t.Fatalf("the apply did not reach its creates:\n%s", &output)
	}
	return !cmd.ProcessState.Exited()
}

func succeed(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cmd.Args[1:], err, output)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
