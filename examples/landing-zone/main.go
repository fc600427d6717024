// This program declares a landing zone: a folder with two billed projects. One hosts a Shared VPC. The other runs a
// private database, a private cluster and a site behind HTTPS on it, with audit logs, alerts, a budget and keyless CI.
// Try it with `purlin up --sandbox`. For a real organization, change every setting in purlin.dev.yaml first.
package main

import (
	"io/fs"
	"os"
	"path"

	"github.com/purlin-iac/purlin"
)

func main() { purlin.Run(landingZone(os.DirFS("function"))) }

// zone holds what the parts of the landing zone share. Each part fills in its own fields.
type zone struct {
	ctx            *purlin.Context
	region         purlin.String
	billingAccount purlin.String
	functionSource fs.FS

	folder    purlin.Output[string]
	host, app *project
	network   network
	keyRing   purlin.Output[string]
	database  database
	oncall    purlin.Output[string] // a notification channel
}

func landingZone(functionSource fs.FS) func(*purlin.Context) error {
	return func(ctx *purlin.Context) error {
		z := &zone{
			ctx:            ctx,
			region:         purlin.Config(ctx, "region", purlin.String("europe-west1")),
			billingAccount: purlin.RequireConfig[purlin.String](ctx, "billingAccount"),
			functionSource: functionSource,
		}
		for _, declare := range []func(*zone){
			declareProjects, declareNetwork, declareKeys, declareDatabase, declareCluster,
			declareSite, declareAudit, declareAlerts, declareBudget, declareCI,
		} {
			declare(z)
		}
		return nil
	}
}

// lastPart returns the id at the end of a resource's name.
func lastPart(name purlin.Input[string]) purlin.Output[string] {
	return purlin.Apply(name, func(name string) (string, error) { return path.Base(name), nil })
}
