package google

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/bench/measure"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/project/config"
)

// Step is one command of a stack's life, as Purlin's arguments.
type Step struct{ Name, Args string }

// Steps returns a stack's life in order.
func Steps() []Step {
	return []Step{{"create", "up --yes"}, {"no-change plan", "preview --expect-no-changes"}, {"destroy", "destroy --yes"}}
}

// Graph is a number of resources in layers. Each takes a value from Uses of the layer before.
type Graph struct{ Count, Width, Uses int }

const program = `package main

import (
	"fmt"
	"os"

	"github.com/purlin-iac/purlin"

	compute "nodes-infra/gen/google/compute/v1"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		var count, width, uses int
		if _, err := fmt.Sscan(os.Getenv("GRAPH"), &count, &width, &uses); err != nil {
			return err
		}
		made := make([]*compute.NodeTemplate, count)
		for i := range made {
			name, labels := fmt.Sprintf(%q, i), purlin.StringMap{"team": purlin.String("bench")}
			for k := 0; k < uses && i >= width; k++ {
				labels[fmt.Sprint("after-", k)] = purlin.Sprintf("%%v", made[i-i%%width-width+(i+k)%%width].Name)
			}
			var err error
			made[i], err = compute.NewNodeTemplate(ctx, name, &compute.NodeTemplateArgs{
				Name: purlin.String(name), Region: purlin.String(%q), NodeType: purlin.String(%q), NodeAffinityLabels: labels,
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
`

// Both Purlin and the raw requests make Compute node templates with these.
const (
	projectID  = "bench"
	region     = "us-central1"
	nodeType   = "n2-node-80-640"
	nameFormat = "node-%06d"
)

// Project is a user's folder with a program that declares any Graph.
type Project struct{ purlin, dir string }

// NewProject makes the project and builds it once.
func NewProject(ctx context.Context, s measure.Setup) (*Project, error) {
	p := &Project{purlin: s.Purlin, dir: s.Dir}
	stack, err := p.NewStack(Graph{}, 0)
	if err != nil {
		return nil, err
	}
	defer stack.Close()
	run := func(args string) error {
		_, err := measure.Time(stack.Command(ctx, Step{Args: args}))
		return err
	}
	if err := run("new nodes-infra"); err != nil {
		return nil, err
	}
	p.dir = filepath.Join(p.dir, "nodes-infra")
	return p, errors.Join(
		stack.writeSettings(),
		run("add --facts-only compute/v1:NodeTemplate"),
		os.WriteFile(filepath.Join(p.dir, "main.go"), fmt.Appendf(nil, program, nameFormat, region, nodeType), 0o600),
		run("preview"))
}

// Stack is a graph with a state file and an emulator of its own, both empty at first.
type Stack struct {
	*cloud
	project *Project
	state   string
}

// NewStack returns a stack whose operations take the given time. The caller closes it.
func (p *Project) NewStack(graph Graph, opTime time.Duration) (*Stack, error) {
	state, err := os.MkdirTemp(p.dir, ".state")
	if err != nil {
		return nil, err
	}
	c, err := newCloud(graph, opTime)
	if err != nil {
		return nil, err
	}
	stack := &Stack{c, p, state}
	return stack, stack.writeSettings()
}

// name differs for each stack, since they share a folder and each has its own store.
func (s *Stack) name() string { return strings.TrimPrefix(filepath.Base(s.state), ".") }

// writeSettings makes the stack known to the project.
func (s *Stack) writeSettings() error {
	return os.WriteFile(config.Path(s.project.dir, s.name()), []byte("config: {}\n"), 0o600)
}

// Command returns the real binary, ready to take a step.
func (s *Stack) Command(ctx context.Context, step Step) *exec.Cmd {
	cmd := exec.CommandContext(ctx, s.project.purlin, append(strings.Fields(step.Args), "--stack", s.name())...)
	cmd.Dir = s.project.dir
	cmd.Env = measure.Environ("PURLIN_GOOGLE_ENDPOINT="+s.server.URL, "GOOGLE_PROJECT="+projectID,
		"PURLIN_STATE="+filepath.Join(s.state, "state.db"), "PURLIN_KEY_FILE="+filepath.Join(s.state, "key.txt"),
		"KUBECONFIG="+filepath.Join(s.state, "none"), fmt.Sprintf("GRAPH=%d %d %d", s.graph.Count, s.graph.Width, s.graph.Uses))
	return cmd
}

// cloud is an emulator that is to hold a graph.
type cloud struct {
	graph    Graph
	emulator *emulator.Server
	server   *httptest.Server
}

func newCloud(graph Graph, opTime time.Duration) (*cloud, error) {
	e, err := emulator.New(emulator.Options{OpTime: opTime})
	if err != nil {
		return nil, err
	}
	return &cloud{graph, e, httptest.NewServer(e)}, nil
}

// Close stops the emulator.
func (c *cloud) Close() { c.server.Close() }

// Verify fails unless the emulator holds as many objects as it should after a step.
func (c *cloud) Verify(done Step) error {
	want := c.graph.Count
	if done.Name == "destroy" {
		want = 0
	}
	objects, err := c.emulator.Objects()
	if err == nil && len(objects) != want {
		err = fmt.Errorf("after the %s the emulator has %d objects, not %d", done.Name, len(objects), want)
	}
	return err
}
