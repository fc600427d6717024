package lifecycle

import (
	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
)

// HoldsData says whether a Google type holds data: "yes" or "no", followed by any exceptions.
func HoldsData(api *schema.API, resource *schema.Resource, library *quirks.Library) (string, error) {
	holding, err := library.Holding(api.Token(resource.Name), resource.Lifecycle)
	return holding.String(), err
}

// PlanDelete says what goes with an object of any type. It makes no call.
func PlanDelete(host rest.Host, req provider.PlanRequest) (provider.Plan, error) {
	_, resource, err := host.Schemas().Resource(req.URN.Type())
	if err != nil { // the type is retired
		resource = &schema.Resource{}
	}
	var plan provider.Plan
	if warning := req.Old.Private[model.DeleteWarningKey].Text(); warning != "" {
		plan.Warnings = []string{warning}
	}
	holds, err := host.HoldsData(resource, req)
	if holds || resource.Lifecycle == schema.Media && hasOthersContent(*req.Old) {
		plan.Destroys = provider.OwnData
	}
	if resource.Lifecycle == schema.Cluster {
		plan.Hosts = schema.Kubernetes
	}
	return plan, err
}

// hasOthersContent reports whether an object has content that the program does not
// supply, as an imported one may.
func hasOthersContent(object provider.Object) bool {
	_, arg := contentOf(object.Inputs)
	size, _ := object.Outputs["size"].Int()
	return arg == "" && size > 0
}
