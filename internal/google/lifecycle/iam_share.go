package lifecycle

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// policies lets the resources of a run share their calls about a policy.
type policies struct {
	byKey sync.Map // *sharedPolicy, by policyKey
	// applying is set once the run has begun to write anything, which may outdate what it has read.
	applying atomic.Bool
}

// policyKey keeps apart the calls that have other credentials, or go to another version of the API.
type policyKey struct {
	client *transport.Client
	url    string
}

// sharedPolicy is the reads and the writes of one policy.
type sharedPolicy struct {
	kind   *apiType
	target resname.Name
	run    *policies

	reading singleflight.Group
	latest  atomic.Pointer[policyRead]
	writes  writeQueue
}

// policyRead is the outcome of a read. The policy is nil if its target is gone. Nobody may change it.
type policyRead struct {
	policy value.Object
	grants grants
	err    error
}

func (ps *policies) of(k *apiType, target resname.Name) *sharedPolicy {
	key := policyKey{k.host.Client(), k.url(resname.Join(target.Segments))}
	shared, ok := ps.byKey.Load(key)
	if !ok {
		shared, _ = ps.byKey.LoadOrStore(key, &sharedPolicy{kind: k, target: target, run: ps, writes: newWriteQueue()})
	}
	return shared.(*sharedPolicy)
}

// read reads the policy, or joins a read that is under way. A write makes its own.
func (s *sharedPolicy) read(ctx context.Context) policyRead {
	shared, _, _ := s.reading.Do("", func() (any, error) {
		policy, err := s.kind.readPolicy(ctx, s.target)
		read := policyRead{policy, grantsIn(policy["bindings"].Items()...), err}
		if err == nil || mayBeEarly(err) {
			s.latest.Store(&read)
		}
		return read, nil
	})
	return shared.(policyRead)
}

// readOnce is read, but a run that has written nothing yet makes do with its latest.
func (s *sharedPolicy) readOnce(ctx context.Context) policyRead {
	if latest := s.latest.Load(); latest != nil && !s.run.applying.Load() {
		return *latest
	}
	return s.read(ctx)
}

// SharesReads reports whether ReadGrants takes the route's type.
func (r Route) SharesReads() bool {
	_, isIAM := r.Lifecycle.(iam)
	return isIAM && !r.kind.host.Offline()
}

// ReadGrants is provider.BulkReader's ReadAll for the types that share reads. It reads each policy once.
func (m *Memory) ReadGrants(ctx context.Context, host rest.Host, run *provider.Run, stored []provider.Stored) []provider.ReadResult {
	results, forms := make([]provider.ReadResult, len(stored)), make([]iam, len(stored))
	indexes := map[*sharedPolicy][]int{}
	var all []*sharedPolicy
	for i, s := range stored {
		p := m.Route(host, s.URN.Type()).Lifecycle.(iam)
		target, err := p.kind.storedPlace(p.kind.self, &s.Object)
		if err != nil {
			results[i].Err = err
			continue
		}
		shared := m.policies.of(p.kind, target)
		if indexes[shared] == nil {
			all = append(all, shared)
		}
		forms[i], indexes[shared] = p, append(indexes[shared], i)
	}
	run.Each(len(all), func(n int) {
		read := all[n].read(ctx)
		for _, i := range indexes[all[n]] {
			results[i].Object, results[i].Err = forms[i].refreshed(stored[i].Object, all[n].target, read)
		}
	})
	return results
}
