package object

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/purlin-iac/purlin/internal/kubernetes/managed"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

// HandedOver returns the paths in the previous inputs that the program has dropped for a controller to set.
// They keep their values, or a workload would fall to one replica until its autoscaler steps in.
func (o Object) HandedOver(ctx context.Context, previous value.Object) (paths quirks.Paths, err error) {
	drops := dropsOf(o.res, previous)
	for _, dropped := range drops.LeftIn(drops.Previous) {
		rule := quirks.HandoverAt(dropped.InputPath, o.res.Inputs)
		if rule == nil || drops.Previous.At(dropped.InputPath).IsZero() { // no autoscaler starts from zero
			continue
		}
		applies := rule.Subresource == ""
		if !applies {
			if applies, err = o.serves(ctx, rule.Subresource); err != nil {
				return nil, err
			}
		}
		if applies {
			paths = append(paths, dropped.InputPath)
		}
	}
	return paths, nil
}

// serves reports whether the object's kind has a subresource. Anyone may read the discovery document that tells.
func (o Object) serves(ctx context.Context, subresource string) (bool, error) {
	addr, root := o.res.Addr, "/apis"
	if addr.Group() == "" {
		root = "/api"
	}
	list, err := o.conn.Client.Get(ctx, path.Join(root, addr.APIVersion), nil)
	if err != nil {
		return false, fmt.Errorf("asking whether %s has the subresource %s: %w", addr, subresource, err)
	}
	return slices.ContainsFunc(list.Get("resources").Items(), func(entry value.Value) bool {
		return entry.Get("name").Text() == addr.Plural+"/"+subresource
	}), nil
}

// release ends a manager's claims on some paths of its previous body. An apply leaves alone what nobody owns.
func release(ledger *managed.Ledger, manager string, previous value.Value, paths quirks.Paths) {
	if len(paths) == 0 {
		return
	}
	for _, claim := range ledger.Claims() {
		if at, _ := managed.Locate(claim.Field, previous); claim.Manager == manager && paths.Cover(at) {
			ledger.Revoke(claim)
		}
	}
}
