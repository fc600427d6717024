package tofu

import (
	"context"
	"slices"
	"sync"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/value"
)

// creations holds the objects that a run has made, by type and id.
type creations struct {
	mu   sync.Mutex
	byID map[[2]string][]provider.Stored
}

func typeAndID(s provider.Stored) [2]string {
	return [2]string{s.URN.Type(), s.Object.Outputs["id"].Text()}
}

func (c *creations) add(made provider.Stored) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil {
		c.byID = map[[2]string][]provider.Stored{}
	}
	c.byID[typeAndID(made)] = append(c.byID[typeAndID(made)], made)
}

// namesakes returns those with the type and the id of an object.
func (c *creations) namesakes(of provider.Stored) []provider.Stored {
	c.mu.Lock()
	defer c.mu.Unlock()
	if typeAndID(of)[1] == "" {
		return nil
	}
	return c.byID[typeAndID(of)]
}

// mostNamesakes bounds the plans for one delete. An id that more objects share says nothing, like random_password's "none".
const mostNamesakes = 8

// isTakenOver reports whether an object that is to be deleted now belongs to another resource. One that is renamed without
// an alias is created first, and many a create just overwrites what has its name. Deleting the old would then delete the new.
//
// An equal id is no proof, as with one key in two buckets. So the inputs must be equal too, or need no replacement to become so.
func (h *hosted) isTakenOver(ctx context.Context, old provider.Stored) bool {
	namesakes := h.memory.created.namesakes(old)
	return slices.ContainsFunc(namesakes, func(made provider.Stored) bool {
		switch {
		case made.URN == old.URN:
			return false
		case value.Equal(made.Object.Inputs.Value(), old.Object.Inputs.Value()):
			return true
		}
		return len(namesakes) <= mostNamesakes && h.updatesInPlace(ctx, &old.Object, made)
	})
}

func (h *hosted) updatesInPlace(ctx context.Context, from *provider.Object, to provider.Stored) bool {
	k, err := h.resource(to.URN.Type())
	if err != nil {
		return false
	}
	p, err := h.planChange(ctx, k, to.URN, from, &to.Object)
	if err != nil {
		return false
	}
	return !slices.ContainsFunc(p.changes(k, from.Outputs, p.outputs), func(change provider.Change) bool { return change.Replace })
}
