//go:build unix

package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	codegen "github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"
	"google.golang.org/grpc"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/value"
)

// TestMain lets the test binary be a language host, or a command that runs a program in one.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "pulumi-language-toy":
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		server := grpc.NewServer()
		rpc.RegisterLanguageRuntimeServer(server, toyHost{})
		fmt.Fprintln(os.Stderr, "warming up")
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		panic(server.Serve(listener))
	case "command":
		ctx := context.Background()
		built := must(Build(ctx, must(files.LoadProject(os.Args[1])), nil))
		panic(built.Run(ctx, goal.Info{Project: "app", Stack: "hang"}, &recorder{}))
	}
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// toyHost does what the name of the stack says.
type toyHost struct {
	rpc.UnimplementedLanguageRuntimeServer
}

func (toyHost) Run(ctx context.Context, req *rpc.RunRequest) (*rpc.RunResponse, error) {
	monitor := rpc.NewResourceMonitorClient(must(dial(req.GetMonitorAddress())))
	root := must(monitor.RegisterResource(ctx, &rpc.RegisterResourceRequest{Type: "pulumi:pulumi:Stack", Name: "app-" + req.GetStack()}))
	if req.GetStack() == "early" {
		return &rpc.RunResponse{}, nil
	}
	must(monitor.RegisterResourceOutputs(ctx, &rpc.RegisterResourceOutputsRequest{Urn: root.GetUrn()}))
	engine := rpc.NewEngineClient(must(dial(os.Args[1])))
	switch req.GetStack() {
	case "fail":
		return &rpc.RunResponse{Error: "no luck"}, nil
	case "bail":
		return &rpc.RunResponse{Bail: true}, nil
	case "crash":
		os.Exit(0)
	case "log":
		must(engine.Log(ctx, &rpc.LogRequest{Severity: rpc.LogSeverity_ERROR, Message: "logged"}))
	case "hang":
		return nil, exec.Command("/bin/sh", "-c", "exec >fifo; echo up; /bin/sleep 30; echo survived").Run()
	case "schema":
		loader := codegen.NewLoaderClient(must(dial(req.GetLoaderTarget())))
		text := must(loader.GetSchema(ctx, &codegen.GetSchemaRequest{Package: "kubernetes"})).GetSchema()
		fmt.Println(strings.Contains(string(text), `"kubernetes:apps/v1:Deployment"`))
	}
	fmt.Println("pid", os.Getpid())
	fmt.Printf("%v %v %v %v phrase=%s", req.GetDryRun(), req.GetConfig(), req.GetConfigSecretKeys(),
		req.GetInfo().GetOptions().AsMap(), os.Getenv("PULUMI_CONFIG_PASSPHRASE"))
	return &rpc.RunResponse{}, nil
}

// recorder is an engine that accepts everything.
type recorder struct {
	goal.Monitor
	mu       sync.Mutex
	lines    []string
	exported bool
}

func (*recorder) Stream()                                       {}
func (*recorder) Conceal(value.Value)                           {}
func (*recorder) Settings(goal.SettingUse)                      {}
func (*recorder) Register(_ goal.Goal, reply func(goal.Result)) { reply(goal.Result{}) }
func (r *recorder) Export(value.Object)                         { r.exported = true }

func (r *recorder) Print(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lines = append(r.lines, line)
}

func toyProject(t *testing.T) *files.Project {
	p := project(t, "runtime: {name: toy, options: {virtualenv: venv, binary: app}}")
	for _, name := range []string{"pulumi-language-toy", "command"} {
		if err := os.Symlink(must(os.Executable()), p.Resolve(name)); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestLanguageHost(t *testing.T) {
	t.Setenv("PULUMI_CONFIG_PASSPHRASE", "open sesame")
	built := must(Build(t.Context(), toyProject(t), nil))
	defer built.Close()
	run := func(stack string, preview bool) (*recorder, error) {
		engine, config := &recorder{}, value.Object{"size": value.Bool(true), "token": value.String("t").SecretIf(true)}
		return engine, built.Run(t.Context(), goal.Info{Project: "app", Stack: stack, Preview: preview, Config: config}, engine)
	}
	const saw = " map[app:size:true app:token:t] [app:token] map[binary:app virtualenv:venv] phrase="
	plan, err := run("dev", true)
	if err != nil || !plan.exported || len(plan.lines) != 3 || plan.lines[0] != "warming up" || plan.lines[2] != "true"+saw {
		t.Fatalf("got %q and %v", plan.lines, err)
	}
	if apply, err := run("schema", false); err != nil || !slices.Equal(apply.lines, []string{"true", plan.lines[1], "false" + saw}) {
		t.Errorf("the same host should have run the apply: got %q and %v", apply.lines, err)
	}
	for stack, want := range map[string]string{
		"fail": "no luck", "bail": "the program failed", "crash": "pulumi-language-toy ended", "log": "logged", "early": "before it had",
	} {
		if engine, err := run(stack, false); err == nil || !strings.Contains(err.Error(), want) || engine.exported {
			t.Errorf("%s: got %v, want %q and no outputs", stack, err, want)
		}
	}
}

func TestHostThatDoesNotStart(t *testing.T) {
	p := project(t, "runtime: toy")
	if err := os.WriteFile(p.Resolve("pulumi-language-toy"), []byte("#!/bin/sh\necho no runtime here\nexit 3"), 0o700); err != nil {
		t.Fatal(err)
	}
	built := must(Build(t.Context(), p, nil))
	defer built.Close()
	if err := built.Run(t.Context(), goal.Info{}, &recorder{}); err == nil || !strings.Contains(err.Error(), "no runtime here") {
		t.Errorf("got %v", err)
	}
}

func TestKillEndsWhatTheHostStarted(t *testing.T) {
	p := toyProject(t)
	if err := syscall.Mkfifo(p.Resolve("fifo"), 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(p.Resolve("command"), p.Path)
	command.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	fifo := must(os.Open(p.Resolve("fifo"))) // its end shows that the host's child is gone
	defer fifo.Close()
	must(bufio.NewReader(fifo).ReadString('\n'))
	_, _ = command.Process.Kill(), command.Wait()
	if rest := must(io.ReadAll(fifo)); len(rest) > 0 {
		t.Errorf("the program lived on and printed %q", rest)
	}
}
