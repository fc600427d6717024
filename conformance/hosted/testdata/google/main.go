package main

import (
	"github.com/purlin-iac/purlin"

	compute "site/gen/google/compute/v1"
	pubsub "site/gen/google/pubsub/v1"
	"site/gen/tofu/hashicorp/google"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		network, err := compute.NewNetwork(ctx, "core", &compute.NetworkArgs{AutoCreateSubnetworks: purlin.Bool(false)})
		if err != nil {
			return err
		}
		subnet, err := compute.NewSubnetwork(ctx, "hub", &compute.SubnetworkArgs{
			Network: network.SelfLink, IpCidrRange: purlin.String("10.0.0.0/24"),
		})
		if err != nil {
			return err
		}
		router, err := compute.NewRouter(ctx, "edge", &compute.RouterArgs{
			Name: purlin.String("edge"), Network: network.SelfLink, Bgp: &compute.RouterBgpArgs{Asn: purlin.Int(64512)},
		})
		if err != nil {
			return err
		}
		// Google's API has no collection of a router's interfaces or peers, so Purlin has no such types.
		port, err := google.NewComputeRouterInterface(ctx, "port", &google.ComputeRouterInterfaceArgs{
			Name: purlin.String("port"), Router: router.Name, Subnetwork: subnet.SelfLink, PrivateIpAddress: purlin.String("10.0.0.5"),
		})
		if err != nil {
			return err
		}
		peer, err := google.NewComputeRouterPeer(ctx, "peer", &google.ComputeRouterPeerArgs{
			Name:                    purlin.String("east"),
			Router:                  router.Name,
			Interface:               port.Name,
			PeerAsn:                 purlin.Int(64513),
			PeerIpAddress:           purlin.String("10.0.0.6"),
			AdvertisedRoutePriority: purlin.Int(100),
		})
		if err != nil {
			return err
		}
		found, err := google.LookupComputeNetwork(ctx, &google.LookupComputeNetworkArgs{Name: purlin.String("default")})
		if err != nil {
			return err
		}
		ctx.Export("default", found.SelfLink)
		_, err = pubsub.NewTopic(ctx, "alerts", &pubsub.TopicArgs{
			TopicId: purlin.String("alerts"),
			Labels:  purlin.StringMap{"peer": peer.Name, "region": port.Region},
		})
		// Imported resources go here.
		return err
	})
}
