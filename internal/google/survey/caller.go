package survey

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// retryFor is short, since a survey reports a failure and goes on.
const retryFor = 15 * time.Second

// errOff is the answer of an API that is disabled in the project.
var errOff = errors.New("the API is disabled")

// caller makes a survey's calls within its limit, and stops asking an API that is off.
type caller struct {
	host    rest.Host
	calls   *provider.Run
	project *project

	mu   sync.Mutex
	apis map[string]*apiState // by service
}

type apiState struct {
	// first holds back an API's other calls until one has shown whether it is on.
	first sync.Once
	// barred is the error that every further call would get.
	barred atomic.Pointer[error]
	// failing is set once retries were in vain. Further calls are still made, but only once.
	failing atomic.Bool
}

func (c *caller) state(service string) *apiState {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.apis[service] == nil {
		c.apis[service] = &apiState{}
	}
	return c.apis[service]
}

// pages returns the pages of a read, or those before a failure.
func (c *caller) pages(ctx context.Context, service string, req transport.Request) (pages []value.Value, err error) {
	api, sent := c.state(service), false
	api.first.Do(func() {
		pages, err = c.send(ctx, api, req)
		sent = true
	})
	if sent {
		return pages, err
	}
	return c.send(ctx, api, req)
}

func (c *caller) send(ctx context.Context, api *apiState, req transport.Request) (pages []value.Value, err error) {
	if barred := api.barred.Load(); barred != nil {
		return nil, *barred
	}
	c.calls.Do(func() {
		pages, err = c.host.Client().Pages(ctx, req, func() *transport.Backoff {
			backoff := c.host.Retrying(nil)
			backoff.Budget = retryFor
			if api.failing.Load() {
				backoff.Budget = time.Nanosecond
			}
			return backoff
		})
	})
	if transport.Transient(err) {
		api.failing.Store(true)
	}
	if consumer, isDisabled := disabledIn(err); isDisabled {
		// Google names the project that pays for the call. If that is another, this one may hold anything.
		if consumer == "" || c.project.is(consumer) {
			err = errOff
		}
		api.barred.Store(&err)
	}
	return pages, err
}

var consumerInMessage = regexp.MustCompile(`has not been used in project (\S+)`)

// disabledIn reports whether an error says that its API is disabled, and in which project if it says that too.
func disabledIn(err error) (project string, isDisabled bool) {
	refusal, ok := errors.AsType[*transport.Error](err)
	if !ok {
		return "", false
	}
	if parts := consumerInMessage.FindStringSubmatch(refusal.Message); parts != nil {
		return parts[1], true
	}
	return "", slices.Contains(refusal.Reasons, "SERVICE_DISABLED") || slices.Contains(refusal.Reasons, "accessNotConfigured")
}

// off returns, sorted, the APIs that have said they are disabled.
func (c *caller) off() (hosts []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, service := range slices.Sorted(maps.Keys(c.apis)) {
		if barred := c.apis[service].barred.Load(); barred != nil && errors.Is(*barred, errOff) {
			hosts = append(hosts, hostOf(service))
		}
	}
	return hosts
}

const domain = ".googleapis.com"

func hostOf(service string) string { return strings.TrimSuffix(service, domain) + domain }

// memo computes the value for each key once.
type memo[T any] struct{ entries sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	entry, _ := m.entries.LoadOrStore(key, sync.OnceValues(compute))
	return entry.(func() (T, error))()
}
