package plugin

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// The fields of a write's progress. The key to a reply is stored nowhere else, so once the intent is closed nobody can open the reply.
const (
	logField = "replyLog"
	keyField = "replyKey"
)

type ticketKey struct{}

// ticket says where the reply to a write is stored, and opens it.
type ticket struct {
	id, log string
	key     []byte
}

func ticketOf(id string, progress value.Object) (t ticket, ok bool) {
	key, err := hex.DecodeString(progress[keyField].Text())
	t = ticket{id: id, log: progress[logField].Text(), key: key}
	return t, err == nil && len(key) == keySize && uuid.Validate(t.log) == nil
}

// Prepare returns the progress that a write must have stored before it is sent, for provider.Preparer. Secret says that
// the reply may hold a secret. Its key is then sealed with the stack's own, which a stack with no secrets does not have.
func (p *Plugin) Prepare(secret bool) value.Object {
	key := make([]byte, keySize)
	rand.Read(key)
	return value.Object{logField: value.String(p.logs.useOwn()), keyField: value.String(hex.EncodeToString(key)).SecretIf(secret)}
}

// Release removes the stored replies that no open intent needs, for provider.Preparer.
func (p *Plugin) Release(open []value.Object) {
	needed := map[string]bool{}
	for _, progress := range open {
		if progress[logField].Kind() == value.KindSealed {
			return // it could name any log
		}
		needed[progress[logField].Text()] = true
	}
	p.logs.keepOnly(needed)
}

// Keep returns the context for the one call that carries out a mutation, whose stored progress must come
// from Prepare. That call goes on if this process dies, and Await then finds its reply.
func (p *Plugin) Keep(ctx context.Context, m provider.Mutation) (context.Context, error) {
	t, ok := ticketOf(m.RequestID, m.Progress)
	if !ok || t.log != p.logs.own {
		return nil, unsentError{errors.New("the provider " + p.name + " was not prepared for a write")}
	}
	return context.WithValue(ctx, ticketKey{}, t), nil
}

// Unsent reports whether a write failed before the plugin saw it. After any other error its outcome is unknown.
func Unsent(err error) bool { return errors.As(err, &unsentError{}) }

type unsentError struct{ cause error }

func (e unsentError) Error() string { return e.cause.Error() }

// Unwrap returns a list, so that diag.Split sees the problem inside.
func (e unsentError) Unwrap() []error { return []error{e.cause} }

// write makes a call through the keeper.
func (p *Plugin) write(ctx context.Context, t ticket, method string, request, reply any) error {
	data, err := proto.Marshal(request.(proto.Message))
	if err = cmp.Or(p.Err(), ctx.Err(), err); err != nil {
		return unsentError{err}
	}
	answer, err := p.keeper.submit(order{ID: t.id, Method: method, Request: data, Key: t.key, Limit: p.limits.forWrite(ctx.Deadline())})
	if err != nil {
		return unsentError{p.explain(status.Error(codes.Unavailable, err.Error()))}
	}
	var r report
	select {
	case r = <-answer:
	case <-ctx.Done():
		return ctx.Err()
	case <-p.keeper.gone:
		if len(answer) == 0 {
			return p.Err()
		}
		r = <-answer
	}
	switch {
	case r.Unsent == errExited.Error():
		return unsentError{p.explain(status.Error(codes.Unavailable, r.Unsent))}
	case r.Unsent != "":
		return unsentError{fmt.Errorf("nothing was sent to the provider %s, because %s", p.name, r.Unsent)}
	case r.Code != codes.OK:
		return p.explain(status.Error(r.Code, r.Message))
	}
	return p.decode(r.Reply, reply.(proto.Message))
}

func (p *Plugin) decode(reply []byte, into proto.Message) error {
	err := Decode(reply, into)
	if _, refused := errors.AsType[*Refusal](err); err == nil || refused && p.methods.refuses {
		return err
	}
	p.fail(p.failure(nonsense))
	return p.Err()
}
