package survey

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/provider/registry"
)

// report collects what the tasks of a survey find.
type report struct {
	mu       sync.Mutex
	objects  []*object
	failures []failure
}

type failure struct {
	node  *node
	where string
	err   error
}

func (r *report) add(o *object) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.objects = append(r.objects, o)
}

func (r *report) refuse(n *node, where string, err error) {
	if errors.Is(err, errOff) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failures = append(r.failures, failure{n, where, err})
}

// seen returns each object once, and leaves out those that another has made.
func (r *report) seen(p *project) (all []registry.Seen) {
	// Of two types that show one object, the one with the shorter name wins.
	slices.SortFunc(r.objects, func(a, b *object) int {
		return cmp.Or(len(a.node.self)-len(b.node.self), strings.Compare(a.Token, b.Token), strings.Compare(a.Identity, b.Identity))
	})
	made := map[string]quirks.Makes{}
	for _, o := range r.objects {
		maps.Copy(made, p.made(o))
	}
	taken := map[string]bool{}
	for _, o := range r.objects {
		if key := o.Aliases[0]; !taken[key] {
			taken[key] = true
			o.LeftOut = cmp.Or(o.LeftOut, made[key].Reason)
			if ofParent := made[p.spellings(o.Parent)[0]]; ofParent.Closed {
				o.LeftOut = cmp.Or(o.LeftOut, ofParent.Reason)
			}
			all = append(all, o.Seen)
		}
	}
	return all
}

// refusals returns one for each API and sort of failure, so that a missing right is not told a thousand times.
func (r *report) refusals() []registry.Refusal {
	slices.SortFunc(r.failures, func(a, b failure) int {
		return cmp.Or(strings.Compare(a.node.token(), b.node.token()), strings.Compare(a.where, b.where))
	})
	groups := map[string][]failure{}
	for _, f := range r.failures {
		key := fmt.Sprint(f.node.service(), " ", transport.Code(f.err), errors.Is(f.err, errUnreachable))
		groups[key] = append(groups[key], f)
	}
	var refusals []registry.Refusal
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		refusals = append(refusals, summarize(groups[key]))
	}
	return refusals
}

func summarize(group []failure) registry.Refusal {
	const mostPlaces = 5
	var tokens, places []string
	for i, f := range group {
		if i == 0 || f.node != group[i-1].node {
			tokens = append(tokens, f.node.tokensBelow()...)
		}
		places = append(places, f.where)
	}
	places = slices.Compact(slices.Sorted(slices.Values(places)))
	switch {
	case places[0] == "":
		places = nil
	case len(places) > mostPlaces:
		places = append(places[:mostPlaces], fmt.Sprintf("and %d more", len(places)-mostPlaces))
	}
	return registry.Refusal{
		API: hostOf(group[0].node.service()), Tokens: slices.Compact(slices.Sorted(slices.Values(tokens))),
		Where: strings.Join(places, ", "), Reason: group[0].err.Error(),
	}
}
