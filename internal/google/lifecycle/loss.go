package lifecycle

import (
	"context"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
)

var _ provider.Appraiser = (*router)(nil)

// HoldsData says whether a Google type holds data: "yes" or "no", followed by any exceptions.
func HoldsData(api *schema.API, resource *schema.Resource, quirksDir string) (string, error) {
	library := quirks.Library{Dir: quirksDir}
	holding, err := library.Holding(api.Token(resource.Name), resource.Lifecycle)
	return holding.String(), err
}

// Loss implements provider.Appraiser. It makes no call.
func (r *router) Loss(_ context.Context, req provider.LossRequest) (provider.Loss, error) {
	_, resource, err := r.schemas.Resource(req.URN.Type())
	if err != nil { // the type is retired
		resource = &schema.Resource{}
	}
	holds, err := r.host.HoldsData(resource, req)
	var loss provider.Loss
	if holds || resource.Lifecycle == schema.Media && hasOthersContent(req.Object) {
		loss.Data = provider.OwnData
	}
	if resource.Lifecycle == schema.Cluster {
		loss.Hosts = schema.Kubernetes
	}
	return loss, err
}

// hasOthersContent reports whether an object has content that the program does not
// supply, as an imported one may.
func hasOthersContent(object provider.Object) bool {
	_, arg := contentOf(object.Inputs)
	size, _ := object.Outputs["size"].Int()
	return arg == "" && size > 0
}

// Containers implements provider.Appraiser.
func (r *router) Containers(stored provider.Stored) []string {
	return r.inventory.containers(r.host, stored.Object)
}
