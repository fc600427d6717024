// Package loss says what data a deletion, or the scaling of a StatefulSet, would destroy. It writes nothing.
package loss

import (
	"context"
	"sync"
	"time"

	"github.com/purlin-iac/purlin/internal/kubernetes/cluster"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/kubernetes/meta"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/provider"
)

// Appraiser judges the deletions of one provider's objects, during one run. It is safe for concurrent use.
type Appraiser struct {
	cluster   *cluster.Cluster
	stack     stackObjects
	inventory sharedInventory
}

// New returns an appraiser for the objects of a cluster.
func New(c *cluster.Cluster) *Appraiser { return &Appraiser{cluster: c} }

// Destroys names the data that goes with request.Old, as provider.Plan has it. What it cannot find out counts as data.
func (a *Appraiser) Destroys(ctx context.Context, request provider.PlanRequest) (string, error) {
	old := request.Old
	stored := record.Read(old.Private)
	addr := stored.Address(old.Inputs)
	rule := quirks.Of(addr.Group(), addr.Kind).Holds
	onlyByOwnership := rule != quirks.HoldsContents && rule != quirks.HoldsInstances
	switch {
	case stored.Patch:
		return patchLoss(request, rule, stored), nil
	case rule == quirks.HoldsData, meta.Enabled(meta.Annotation(old.Inputs, meta.HoldsDataDirective)):
		return provider.OwnData, nil
	case meta.Orphans(old.Inputs) && onlyByOwnership:
		return "", nil
	case rule == quirks.HoldsTemplated && deletesClaims(old.Outputs, "whenDeleted"):
		return "the claims of its Pods, since its retention policy is whenDeleted: Delete", nil
	case request.Vanished:
		return "", nil
	case a.cluster.Unknown():
		return unseen(rule, "the cluster is not known yet"), nil
	}
	client, err := a.cluster.Client(ctx)
	if err != nil {
		return "", err
	}
	if err := cluster.Confirm(stored, client); err != nil {
		return "", err
	}
	shared, release := a.inventory.borrow(client)
	defer release()
	look := appraisal{inventory: shared, stack: &a.stack, cluster: stored.Cluster, managed: request.Managed}
	return look.judge(ctx, rule, addr, old.Outputs), ctx.Err()
}

// patchLoss names what goes with a patch, which is nothing unless it had scaled a StatefulSet up.
func patchLoss(request provider.PlanRequest, rule quirks.Holding, stored record.Record) string {
	inputs := request.Old.Inputs
	if rule != quirks.HoldsTemplated || request.Vanished || meta.OnDelete(inputs) == meta.OnDeleteKeep {
		return ""
	}
	return ScaledAway(request.Old.Outputs, stored, inputs, nil)
}

// unseen words the doubt about what is inside an object.
func unseen(rule quirks.Holding, why string) string {
	switch rule {
	case quirks.HoldsContents:
		return "whatever is in it, which cannot be seen (" + why + ")"
	case quirks.HoldsInstances:
		return "every object of its kind, which cannot be seen (" + why + ")"
	case quirks.HoldsOwned:
		return "any claims that it owns, which cannot be seen (" + why + ")"
	}
	return "" // a built-in kind owns claims only if someone has arranged that, so doubt is not enough
}

// sharedInventory lends one inventory to the appraisals that follow each other closely. After a
// pause, such as a prompt, the cluster is asked afresh.
type sharedInventory struct {
	mu       sync.Mutex
	current  *inventory.Inventory
	users    int
	lastUsed time.Time
}

func (s *sharedInventory) borrow(client *kubeapi.Client) (shared *inventory.Inventory, release func()) {
	const pause = time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users == 0 && time.Since(s.lastUsed) > pause {
		s.current = inventory.New(client)
	}
	s.users++
	return s.current, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.users--
		s.lastUsed = time.Now()
	}
}
