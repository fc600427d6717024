// Package plugin runs a provider's plugin, and sees to it that a write outlives the command that made it.
//
// The plugin is the child of a keeper: this same executable, run again in a session of its own. Questions
// go straight to the plugin. A write goes through the keeper, which appends the sealed reply to a log before
// it passes it on. When the command ends, however it ends, the keeper lets the writes under way finish, stops
// the plugin and exits. Neither of the two sees state or the stack's key. The package knows gRPC, and no plugin's messages.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Options say which plugin to start, and how.
type Options struct {
	// Name is what messages call it: hashicorp/tls 4.1.0.
	Name      string
	Path      string
	Args      []string
	Handshake Handshake
	// Dir is its working folder, and Env adds NAME=value entries to the environment that it inherits.
	Dir string
	Env []string
	// ReadOnly is set if no write will be made.
	ReadOnly bool
	// Replies is the folder for stored replies. If empty, it is purlin/replies in the user's cache.
	Replies string
	// Timeout, if set, replaces each limit on how long the plugin may take to start or to answer. So does PURLIN_PLUGIN_TIMEOUT.
	Timeout time.Duration
	// Notice, if set, is told of anything that takes time.
	Notice func(string)
}

// Plugin is a running plugin, and the connection to it. It is safe for concurrent use.
type Plugin struct {
	name     string
	protocol int
	limits   limits
	methods  housekeeping
	conn     *grpc.ClientConn
	keeper   *link
	logs     *logs
	// slow and waiting each give their notice once.
	slow, waiting func()
	// broken ends when the plugin has failed, with the one error that every call then returns.
	broken context.Context
	fail   context.CancelCauseFunc
}

// Start runs a plugin and connects to it. The context bounds the start only.
func Start(ctx context.Context, opts Options) (*Plugin, error) {
	bounds, err := limitsFor(opts.Timeout, os.Getenv(timeoutVariable))
	if err != nil {
		return nil, err
	}
	p := &Plugin{name: opts.Name, limits: bounds, methods: opts.Handshake.methods(), logs: newLogs(opts.Replies)}
	p.broken, p.fail = context.WithCancelCause(context.Background())
	p.slow = noticeOnce(opts.Notice, "the provider "+p.name+" is slow to answer; waiting")
	p.waiting = noticeOnce(opts.Notice, "the provider "+p.name+" is still at work on what an earlier run began; waiting for it")

	order := launch{Path: opts.Path, Args: opts.Args, Dir: opts.Dir, Env: opts.Env, Handshake: opts.Handshake, Limits: bounds}
	if !opts.ReadOnly {
		if order.Log, err = p.logs.reserve(); err != nil {
			return nil, err
		}
	}
	var at endpoint
	p.keeper, at, err = startKeeper(ctx, order, func(what string) { p.fail(p.failure(what)) })
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, &diag.Error{
			Cause: fmt.Errorf("the provider %s did not start: %w", p.name, err),
			Next:  "check that " + opts.Path + " is a provider that runs on this machine, or try another version of it",
		}
	}
	p.protocol = at.Protocol
	if p.conn, err = at.dial(); err != nil {
		p.keeper.close(true)
		return nil, err
	}
	return p, nil
}

func noticeOnce(notice func(string), text string) func() {
	if notice == nil {
		return func() {}
	}
	return sync.OnceFunc(func() { notice(text) })
}

// Protocol returns the major version that the plugin chose in its handshake.
func (p *Plugin) Protocol() int { return p.protocol }

// Err returns nil until the plugin has crashed, hung or answered nonsense. From then on every call returns the same error.
func (p *Plugin) Err() error { return context.Cause(p.broken) }

func (p *Plugin) failure(what string) error {
	return &diag.Error{
		Cause: fmt.Errorf("the provider %s %s", p.name, what),
		Next:  "run the command again, since state is kept; if it happens again, try another version of the provider",
	}
}

// Invoke implements grpc.ClientConnInterface. With a context from Keep the call is a write, whose messages must be protobuf's.
func (p *Plugin) Invoke(ctx context.Context, method string, request, reply any, opts ...grpc.CallOption) error {
	if t, isWrite := ctx.Value(ticketKey{}).(ticket); isWrite {
		return p.write(ctx, t, method, request, reply)
	}
	return p.ask(ctx, method, request, reply, opts)
}

// ask makes a call that changes nothing, and so may be dropped at any time.
func (p *Plugin) ask(ctx context.Context, method string, request, reply any, opts []grpc.CallOption) error {
	if err := p.Err(); err != nil {
		return err
	}
	callCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.broken, cancel)()
	defer time.AfterFunc(slowAfter, p.slow).Stop()
	defer time.AfterFunc(p.limits.Answer, p.hung).Stop()

	var trailer metadata.MD
	err := p.conn.Invoke(callCtx, method, request, reply, append(opts, grpc.Trailer(&trailer))...)
	if err == nil {
		return nil
	}
	if refusal := p.methods.refusalIn(err, trailer); refusal != nil {
		return refusal
	}
	return cmp.Or(ctx.Err(), p.explain(err))
}

func (p *Plugin) hung() {
	p.fail(&diag.Error{
		Cause: fmt.Errorf("the provider %s gave no answer within %s", p.name, p.limits.Answer),
		Next:  "check that it can reach its service, and run the command again; " + timeoutVariable + "=30m allows it more time",
	})
}

// explain turns the failure of a call into that of the plugin, if that is what it shows.
func (p *Plugin) explain(err error) error {
	switch status.Code(err) {
	case codes.Unavailable:
		// The keeper is about to say how it ended.
		select {
		case <-p.broken.Done():
		case <-time.After(exitNewsWait):
			p.fail(p.failure("dropped its connection"))
		}
	case codes.Internal:
		p.fail(p.failure(nonsense))
	}
	return cmp.Or(p.Err(), err)
}

const nonsense = "gave an answer that is not in its protocol"

// NewStream implements grpc.ClientConnInterface.
func (p *Plugin) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	if err := p.Err(); err != nil {
		return nil, err
	}
	return p.conn.NewStream(ctx, desc, method, opts...)
}

// Close stops the plugin, and returns once it is gone. If a write is still under way
// it returns at once, and the plugin goes when that has ended.
func (p *Plugin) Close() error {
	p.fail(errors.New("the provider " + p.name + " has been closed"))
	_ = p.conn.Close() // it fails only if it is closed already
	p.keeper.close(p.logs.ownIsSpent())
	return nil
}
