package plugin

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/child"
)

var errExited = errors.New("it has exited")

// process is the keeper's side of a plugin.
type process struct {
	pid      int
	folder   string
	endpoint endpoint
	conn     *grpc.ClientConn
	methods  housekeeping
	// kill ends the plugin and whatever it started.
	kill func()
	// exited is closed once exit says how it ended.
	exited chan struct{}
	exit   string
}

// startProcess must be called on the main thread, to whose life Linux ties the plugin's.
func startProcess(ctx context.Context, what launch) (*process, error) {
	host, err := newIdentity()
	if err != nil {
		return nil, err
	}
	p := &process{methods: what.Handshake.methods(), exited: make(chan struct{})}
	if p.folder, err = socketFolder(); err != nil {
		return nil, err
	}
	cmd := exec.Command(what.Path, what.Args...)
	cmd.Dir = what.Dir
	cmd.Env = append(environment(append(cmd.Environ(), what.Env...)), what.Handshake.environment(p.folder, host.Certificate)...)
	output, err := p.spawn(cmd)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.folder))
	}
	if p.endpoint, err = p.awaitHandshake(ctx, output, what); err == nil {
		p.endpoint.Host = host
		p.conn, err = p.endpoint.dial()
	}
	if err != nil {
		p.stop()
		return nil, err
	}
	if socket := p.socket(); socket != "" {
		_ = os.Chmod(socket, 0o600) // an old plugin ignores the folder, and TLS guards it in any case
	}
	go p.drainOutput()
	return p, nil
}

// socketFolder makes a folder that only this user can enter. A socket's whole path must fit in about 100 bytes.
func socketFolder() (string, error) {
	const longestBase = 60
	base := os.TempDir()
	if runtime.GOOS == "windows" {
		return os.MkdirTemp(base, "purlin-")
	}
	if len(base) <= longestBase && base[0] == '/' {
		if folder, err := os.MkdirTemp(base, "purlin-"); err == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("/tmp", "purlin-")
}

// spawn returns the plugin's standard output. Its standard error, where some print secrets, is the null device.
func (p *process) spawn(cmd *exec.Cmd) (*os.File, error) {
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	cmd.Stdout = theirs
	child.Isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, output.Close())
	}
	p.pid, p.kill = cmd.Process.Pid, sync.OnceFunc(child.Confine(cmd.Process))
	go func() {
		_ = cmd.Wait() // the state says it all
		p.exit = cmd.ProcessState.String()
		close(p.exited)
	}()
	return output, nil
}

// awaitHandshake skips whatever else the plugin prints, before the handshake and after it.
func (p *process) awaitHandshake(ctx context.Context, output io.Reader, what launch) (endpoint, error) {
	found, failed := make(chan endpoint, 1), make(chan error, 1)
	go func() {
		defer io.Copy(io.Discard, output) //nolint:errcheck // it ends with the plugin
		for lines := bufio.NewScanner(output); lines.Scan(); {
			at, err := what.Handshake.parse(lines.Text())
			if err != nil {
				failed <- err
				return
			}
			if at != nil {
				found <- *at
				return
			}
		}
	}()
	select {
	case at := <-found:
		return at, nil
	case err := <-failed:
		return endpoint{}, err
	case <-p.exited:
		return endpoint{}, fmt.Errorf("it ended before its handshake (%s)", p.exit)
	case <-time.After(what.Limits.Start):
		return endpoint{}, fmt.Errorf("it gave no handshake within %s", what.Limits.Start)
	case <-ctx.Done():
		return endpoint{}, ctx.Err()
	}
}

func (p *process) call(ctx context.Context, method string, request []byte) (reply []byte, err error) {
	var trailer metadata.MD
	err = p.conn.Invoke(ctx, method, &request, &reply, grpc.ForceCodec(rawCodec{}), grpc.Trailer(&trailer))
	if refusal := p.methods.refusalIn(err, trailer); refusal != nil {
		return refusal.asReply()
	}
	return reply, err
}

func (p *process) drainOutput() {
	if p.methods.output == "" {
		return
	}
	stream, err := p.conn.NewStream(context.Background(), &grpc.StreamDesc{ServerStreams: true}, p.methods.output, grpc.ForceCodec(rawCodec{}))
	if err == nil {
		err = stream.SendMsg(new([]byte))
	}
	for err == nil {
		err = stream.RecvMsg(new([]byte))
	}
}

// watch returns what became of the plugin, once it has exited or is frozen.
func (p *process) watch(limit time.Duration) string {
	for {
		select {
		case <-p.exited:
			return "crashed (" + p.exit + ")"
		case <-time.After(limit / 6):
		}
		if p.methods.ping != "" && status.Code(p.signal(p.methods.ping, limit)) == codes.DeadlineExceeded {
			return fmt.Sprintf("gave no sign of life for %s, and was stopped", limit)
		}
	}
}

// signal calls a method that takes nothing.
func (p *process) signal(method string, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	_, err := p.call(ctx, method, nil)
	return err
}

func (p *process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// socket returns the path of the plugin's socket, if it has one.
func (p *process) socket() string {
	info, err := os.Lstat(p.endpoint.Address)
	if err != nil || info.Mode().Type() != fs.ModeSocket {
		return ""
	}
	return p.endpoint.Address
}

// stop gives the plugin a moment to leave by itself, and then removes all that is left of it.
func (p *process) stop() {
	if p.conn != nil && p.methods.cancel != "" && !p.hasExited() {
		_ = p.signal(p.methods.cancel, shutdownWait) // it is killed in any case
	}
	if p.conn != nil && p.methods.shutdown != "" {
		timeout := time.After(shutdownWait)
		if status.Code(p.signal(p.methods.shutdown, shutdownWait)) != codes.Unimplemented {
			select {
			case <-p.exited:
			case <-timeout:
			}
		}
	}
	p.kill()
	<-p.exited
	if socket := p.socket(); socket != "" {
		_ = os.Remove(socket) // there is nobody left to tell
	}
	_ = os.RemoveAll(p.folder)
}
