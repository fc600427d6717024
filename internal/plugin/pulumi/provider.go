package pulumi

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

// hosted is one package under one configuration, for one run. It starts a process for each version that is asked for.
type hosted struct {
	host   *Host
	rules  rules
	config provider.Config
	// plain are the settings that a record keeps, and credentials the rest.
	plain, credentials value.Object

	sessions memo[*session]
	mu       sync.Mutex
	started  []*session
	told     sync.Map
}

// session is a plugin's process, with what it has said.
type session struct {
	*Connection
	// The apply asks again all that the plan did, and must get the same answers.
	checks memo[*pulumirpc.CheckResponse]
	diffs  memo[*pulumirpc.DiffResponse]
	// moves says of earlier settings whether objects made with them must be replaced.
	moves memo[bool]
	// unread says of a type whether Read fails to find what was just made.
	unread memo[bool]
}

// memo makes the value for each key once.
type memo[V any] struct{ entries sync.Map }

func (m *memo[V]) get(key string, create func() (V, error)) (V, error) {
	entry, _ := m.entries.LoadOrStore(key, sync.OnceValues(create))
	return entry.(func() (V, error))()
}

// askOnce makes a call, unless the very same has been made.
func askOnce[Q proto.Message, A any](
	ctx context.Context, m *memo[A], call func(context.Context, Q, ...grpc.CallOption) (A, error), request Q,
) (answer A, err error) {
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(request)
	if err != nil {
		return answer, err
	}
	key := sha256.Sum256(data)
	return m.get(string(key[:]), func() (A, error) { return call(ctx, request) })
}

func (h *Host) open(r rules, config provider.Config) *hosted {
	p := &hosted{host: h, rules: r, config: config, plain: value.Object{}, credentials: value.Object{}}
	for name, setting := range asTexts(config.Settings) {
		if setting.IsSecret() || r.isCredential(name, setting) {
			p.credentials[name] = setting.Secret()
		} else {
			p.plain[name] = setting
		}
	}
	if lent := p.lent(); lent != nil {
		lent.Conceal(p.credentials.Value())
	}
	return p
}

func (p *hosted) lent() *provider.Host {
	if p.config.Run == nil {
		return nil
	}
	return p.config.Run.Host
}

// warn shows, once and without secrets, what a plugin has logged.
func (p *hosted) warn(line string) {
	if _, told := p.told.LoadOrStore(line, true); !told && p.lent() != nil {
		p.lent().Print(line)
		p.lent().ShowPrinted(provider.MayHoldSecrets)
	}
}

func (p *hosted) withCredentials(plain value.Object) value.Object {
	settings := plain.Clone()
	maps.Copy(settings, p.credentials)
	return settings
}

// session returns the process of a plugin under some plain settings.
func (p *hosted) session(ctx context.Context, pkg Package, plain value.Object) (*session, error) {
	key := plain.AppendJSON(Options{Package: pkg}.Encode().AppendJSON(nil))
	return p.sessions.get(string(key), func() (*session, error) {
		c, err := p.host.connect(ctx, pkg, p.withCredentials(plain), launch{writes: !p.config.ReadOnly, log: p.warn})
		if err != nil {
			return nil, err
		}
		s := &session{Connection: c}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.started = append(p.started, s)
		return s, nil
	})
}

// sessionOf returns the process that reaches a stored object: under the settings that it was made with, if the new ones replace it.
func (p *hosted) sessionOf(ctx context.Context, u urn.URN, object *provider.Object) (*session, error) {
	pkg := optionsOf(u, object).Package
	s, err := p.session(ctx, pkg, p.plain)
	if err != nil {
		return nil, err
	}
	if moved, err := p.hasMoved(ctx, s, object); err != nil || !moved {
		return s, err
	}
	return p.session(ctx, pkg, object.Private[settingsField].Fields())
}

// hasMoved reports whether the plugin says that the change of settings since an object's last apply replaces it.
func (p *hosted) hasMoved(ctx context.Context, s *session, object *provider.Object) (bool, error) {
	recorded := object.Private[settingsField]
	if recorded.IsNull() || !s.Configured || value.Equal(recorded, p.plain.Value()) {
		return false, nil
	}
	return s.moves.get(string(recorded.JSON()), func() (bool, error) {
		before := p.withCredentials(recorded.Fields())
		if checked, err := s.checkSettings(ctx, before); err == nil {
			before = checked
		}
		u := s.providerURN()
		reply, err := s.Client.DiffConfig(ctx, &pulumirpc.DiffRequest{
			Urn: string(u), Name: u.Name(), Type: u.Type(), Olds: s.encode(before), OldInputs: s.encode(before), News: s.encode(s.settings),
		})
		if isUnimplemented(err) {
			return false, nil
		}
		moved := len(reply.GetReplaces()) > 0
		for _, detail := range reply.GetDetailedDiff() {
			moved = moved || replaces(detail)
		}
		return moved, s.Explain(err)
	})
}

func (p *hosted) running() []*session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.started
}

// Version implements provider.Provider. Each record names its own plugin.
func (*hosted) Version(string) provider.Version { return provider.Version{} }

// UsualTimeout bounds a write. Plugins keep limits of their own, some of them hours, and report the state that they have reached.
const UsualTimeout = 4 * time.Hour

// Timeout implements provider.Timer.
func (*hosted) Timeout(string) time.Duration { return UsualTimeout }

// Close implements provider.Provider.
func (p *hosted) Close() (err error) {
	for _, s := range p.running() {
		err = errors.Join(err, s.Close())
	}
	return err
}
