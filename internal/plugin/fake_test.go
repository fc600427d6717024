//go:build unix

package plugin_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/purlin-iac/purlin/internal/plugin"
	"github.com/purlin-iac/purlin/internal/provider"
)

// The test binary plays three parts besides its own: a plugin, a command that is to be killed, and by itself the keeper.
func TestMain(m *testing.M) {
	switch part := append(os.Args, "")[1]; part {
	case "plugin":
		servePlugin(os.Args[2])
	case "command":
		runCommand(os.Args[2])
	default:
		os.Exit(m.Run())
	}
}

// servePlugin notes in its working folder who it is. Unless handshake is empty, it prints that in place of its own.
func servePlugin(handshake string) {
	folder := os.Getenv("PLUGIN_UNIX_SOCKET_DIR")
	check(os.WriteFile("traces", fmt.Appendf(nil, "%d %d %s", os.Getpid(), os.Getppid(), folder), 0o600))
	fmt.Println("a banner with hunter2")
	if handshake == "exit" {
		os.Exit(3)
	}
	listener, err := net.Listen("unix", filepath.Join(folder, "plugin1234567890"))
	check(err)
	if handshake == "" {
		handshake = "1|6|unix|" + listener.Addr().String() + "|grpc|"
	}
	fmt.Println(handshake)
	check(grpc.NewServer(grpc.UnknownServiceHandler(answer), grpc.MaxRecvMsgSize(64<<20)).Serve(listener))
}

func answer(_ any, stream grpc.ServerStream) error {
	var text wrapperspb.StringValue
	if err := stream.RecvMsg(&text); err != nil {
		return err
	}
	method, _ := grpc.MethodFromServerStream(stream)
	switch filepath.Base(method) {
	case "Shutdown":
		os.Exit(0)
	case "Crash":
		panic("hunter2")
	case "Nonsense":
		return stream.SendMsg(wrapperspb.Bytes([]byte{0xff})) // no valid text
	case "Env":
		text.Value = strings.Join(os.Environ(), "\n")
	case "Chatter":
		fmt.Print(strings.Repeat("hunter2", 1<<17))
		fmt.Fprint(os.Stderr, strings.Repeat("hunter2", 1<<17))
	case "Gated":
		check(os.WriteFile("begun", nil, 0o600))
		for !exists("gate") {
			time.Sleep(5 * time.Millisecond)
		}
	}
	return stream.SendMsg(&text)
}

// runCommand makes one gated write, and prepares another that it never sends.
func runCommand(dir string) {
	p, err := plugin.Start(context.Background(), options(dir))
	check(err)
	intents := []provider.Mutation{prepare(p, "sent"), prepare(p, "unsent")}
	text, err := json.Marshal(intents)
	check(err)
	check(os.WriteFile(filepath.Join(dir, "intents"), text, 0o600))
	_, err = write(context.Background(), p, intents[0], "Gated", "hunter2")
	check(err)
	check(os.WriteFile(filepath.Join(dir, "replied"), nil, 0o600))
	time.Sleep(time.Minute)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func options(dir string) plugin.Options {
	self, err := os.Executable()
	check(err)
	return plugin.Options{
		Name: "acme/fake", Path: self, Args: []string{"plugin", ""}, Handshake: plugin.OpenTofu("fake"),
		Dir: dir, Replies: filepath.Join(dir, "replies"),
	}
}

func start(t *testing.T, opts plugin.Options) *plugin.Plugin {
	t.Helper()
	p, err := plugin.Start(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	return p
}

func call(ctx context.Context, p *plugin.Plugin, method, text string) (string, error) {
	var reply wrapperspb.StringValue
	err := p.Invoke(ctx, "/fake/"+method, wrapperspb.String(text), &reply)
	return reply.Value, err
}

func prepare(p *plugin.Plugin, id string) provider.Mutation {
	return provider.Mutation{RequestID: id, Progress: p.Prepare(true)}
}

func write(ctx context.Context, p *plugin.Plugin, m provider.Mutation, method, text string) (string, error) {
	ctx, err := p.Keep(ctx, m)
	if err != nil {
		return "", err
	}
	return call(ctx, p, method, text)
}

// traces are what a plugin could leave behind.
type traces struct {
	plugin, keeper int
	folder         string
}

func tracesIn(t *testing.T, dir string) (found traces) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "traces"))
	must(t, err)
	_, err = fmt.Sscan(string(text), &found.plugin, &found.keeper, &found.folder)
	must(t, err)
	return found
}

func (tr traces) gone() bool { return !runs(tr.plugin) && !runs(tr.keeper) && !exists(tr.folder) }

// runs does not count a process that has ended and waits for a slow init to collect it.
func runs(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got %v, want an error with %q and nothing that the plugin printed", err, text)
	}
}
