package inventory

import (
	"context"

	"github.com/purlin-iac/purlin/internal/kubernetes/address"
	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// Autoscalers knows what the HorizontalPodAutoscalers of one cluster aim at. It lists each namespace once. The zero value is ready.
type Autoscalers struct{ targets memo[string, map[target]bool] }

type target struct{ kind, name string }

// Scale reports whether an autoscaler aims at an object, even if it has not acted yet.
// For a user who may not list them there is none, and only the field managers tell.
func (a *Autoscalers) Scale(ctx context.Context, client *kubeapi.Client, addr address.Address) bool {
	if !addr.Namespaced {
		return false
	}
	targets, _ := a.targets.get(addr.Namespace, func() (map[target]bool, error) {
		found := map[target]bool{}
		all := address.Address{APIVersion: "autoscaling/v1", Plural: "horizontalpodautoscalers", Namespaced: true, Namespace: addr.Namespace}
		return found, client.EachObject(ctx, all.Collection(), func(autoscaler value.Value) {
			ref := autoscaler.Get("spec", "scaleTargetRef")
			found[target{ref.Get("kind").Text(), ref.Get("name").Text()}] = true
		})
	})
	return targets[target{addr.Kind, addr.Name}]
}
