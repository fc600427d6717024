// This program declares a small shop: a network, a Cloud SQL database, an API on Cloud Run that reads its password from
// Secret Manager, and a storefront on the cluster that calls the API. Try it with `purlin up --sandbox`.
package main

import (
	"time"

	"github.com/purlin-iac/purlin"

	compute "shop/gen/google/compute/v1"
	serviceusage "shop/gen/google/serviceusage/v1"
)

func main() { purlin.Run(program) }

func program(ctx *purlin.Context) error {
	region := purlin.Config(ctx, "region", purlin.String("europe-west1"))

	// Each resource waits for its own API. A destroy leaves them on.
	for _, api := range []string{"cloudresourcemanager", "compute", "iam", "run", "secretmanager", "sqladmin"} {
		purlin.Must(serviceusage.NewService(ctx, api, &serviceusage.ServiceArgs{Service: purlin.String(api + ".googleapis.com")}))
	}
	network := purlin.Must(compute.NewNetwork(ctx, "shop", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)}))
	subnet := purlin.Must(compute.NewSubnetwork(ctx, "shop", &compute.SubnetworkArgs{
		Network:     network.SelfLink,
		Region:      region,
		IpCidrRange: purlin.String("10.8.0.0/24"),
	}, purlin.Timeout(3*time.Hour))) // Cloud Run holds its addresses for up to two hours after the service is deleted
	db := newDatabase(ctx, region)
	api := newAPI(ctx, region, subnet, db)
	ctx.Export("api", api.Uri)
	ctx.Export("database", db.connection)
	newStorefront(ctx, api.Uri)
	return nil
}
