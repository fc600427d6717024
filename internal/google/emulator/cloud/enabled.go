package cloud

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/store"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

const (
	serviceUsage  = "serviceusage" // the API whose resources say what is enabled
	serviceDomain = ".googleapis.com"
)

func disabledKey(service string) string { return "#disabled/" + service }

// StartDisabled makes a service refuse calls in each project until it is enabled there.
func (c *Cloud) StartDisabled(service string) error {
	if !strings.HasSuffix(service, serviceDomain) || service == serviceUsage+serviceDomain {
		return wire.Invalid("service", service, "Give a name such as pubsub.googleapis.com, other than Service Usage's own.")
	}
	return c.transact(func(t *tx) error {
		write(t, store.Record{Key: disabledKey(service)}, true)
		return nil
	})
}

// checkEnabled refuses a call in a project that has disabled the service, or has
// yet to enable one that starts disabled.
func checkEnabled(t *tx, req *request) error {
	project := cmp.Or(projectOf(req.name), req.Query.Get("project"))
	if project == "" || project == "-" || req.API.Name == serviceUsage {
		return nil
	}
	service := req.API.Name + serviceDomain
	enabled := t.store.Get(disabledKey(service)) == nil
	for _, spelling := range []string{ProjectNumber(project), t.projectID(project)} {
		if o := read[object](t, keyOf(serviceUsage, "projects/"+spelling+"/services/"+service)); o != nil {
			enabled = o.Body["state"] == "ENABLED"
		}
	}
	if enabled {
		return nil
	}
	e := wire.Errorf(http.StatusForbidden, "%s has not been used in project %s before or it is disabled. Enable it, then retry.",
		service, project)
	e.Details = []tree.Object{{
		"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "SERVICE_DISABLED", "domain": "googleapis.com",
		"metadata": tree.Object{"service": service, "consumer": "projects/" + ProjectNumber(project)},
	}}
	return e.With("PERMISSION_DENIED", "accessNotConfigured")
}
