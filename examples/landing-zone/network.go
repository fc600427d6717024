package main

import (
	"github.com/purlin-iac/purlin"

	compute "landing-zone/gen/google/compute/v1"
	servicenetworking "landing-zone/gen/google/servicenetworking/v1"
)

// network is the Shared VPC, as the app project uses it.
type network struct {
	vpc             *compute.Network
	subnet          *compute.Subnetwork
	attached        purlin.Resource // the app project may use the network
	privateServices purlin.Resource // Cloud SQL may have an address in it
}

func declareNetwork(z *zone) {
	z.network.vpc = purlin.Must(compute.NewNetwork(z.ctx, "shared", &compute.NetworkArgs{
		Project:               z.host.id,
		AutoCreateSubnetworks: purlin.Bool(false),
	}))
	z.network.subnet = purlin.Must(compute.NewSubnetwork(z.ctx, "apps", &compute.SubnetworkArgs{
		Project:               z.host.id,
		Region:                z.region,
		Network:               z.network.vpc.SelfLink,
		IpCidrRange:           purlin.Config(z.ctx, "subnetRange", purlin.String("10.0.0.0/22")),
		PrivateIpGoogleAccess: purlin.Bool(true),
		SecondaryIpRanges: compute.SubnetworkSecondaryRangeList{
			{RangeName: purlin.String("pods"), IpCidrRange: purlin.String("10.4.0.0/14")},
			{RangeName: purlin.String("services"), IpCidrRange: purlin.String("10.8.0.0/20")},
		},
	}))
	declareEdge(z)
	declareSharing(z)
	declarePrivateServices(z)
}

// declareEdge lets private machines out through NAT, and only Google's health checks in.
func declareEdge(z *zone) {
	purlin.Must(compute.NewRouter(z.ctx, "egress", &compute.RouterArgs{
		Project: z.host.id,
		Region:  z.region,
		Network: z.network.vpc.SelfLink,
		Nats: compute.RouterNatList{{
			Name:                          purlin.String("egress"),
			NatIpAllocateOption:           compute.RouterNatNatIpAllocateOptionAutoOnly,
			SourceSubnetworkIpRangesToNat: compute.RouterNatSourceSubnetworkIpRangesToNatAllSubnetworksAllIpRanges,
			MinPortsPerVm:                 purlin.Config(z.ctx, "natPorts", purlin.Int(64)),
		}},
	}))
	purlin.Must(compute.NewFirewall(z.ctx, "health-checks", &compute.FirewallArgs{
		Project:      z.host.id,
		Network:      z.network.vpc.SelfLink,
		SourceRanges: purlin.Strings("35.191.0.0/16", "130.211.0.0/22"),
		Allowed:      compute.FirewallAllowedItemList{{IPProtocol: purlin.String("tcp")}},
	}))
}

func declareSharing(z *zone) {
	host := purlin.Must(compute.NewSharedVpcHost(z.ctx, "host", &compute.SharedVpcHostArgs{Project: z.host.id}))
	z.network.attached = purlin.Must(compute.NewSharedVpcService(z.ctx, "app", &compute.SharedVpcServiceArgs{
		Project:        z.host.id,
		ServiceProject: z.app.id,
	}, purlin.DependsOn(host, z.app.services["compute"])))
}

// declarePrivateServices sets a range aside for Google's managed services, and peers the network with theirs.
func declarePrivateServices(z *zone) {
	reserved := purlin.Must(compute.NewGlobalAddress(z.ctx, "private-services", &compute.GlobalAddressArgs{
		Project:      z.host.id,
		Network:      z.network.vpc.SelfLink,
		Purpose:      compute.AddressPurposeVpcPeering,
		AddressType:  compute.AddressAddressTypeInternal,
		Address:      purlin.String("10.16.0.0"),
		PrefixLength: purlin.Int(16),
	}))
	z.network.privateServices = purlin.Must(servicenetworking.NewConnection(z.ctx, "private-services", &servicenetworking.ConnectionArgs{
		Network:               purlin.Sprintf("projects/%s/global/networks/%s", z.host.number, z.network.vpc.Name),
		Service:               purlin.String("servicenetworking.googleapis.com"),
		ReservedPeeringRanges: purlin.StringList{reserved.Name},
	}, purlin.DependsOn(z.host.services["servicenetworking"])))
}

// shareSubnet lets a member of the app project put addresses in the subnetwork.
func shareSubnet(z *zone, holder string, member purlin.Input[string]) purlin.Resource {
	return purlin.Must(compute.NewSubnetworkIamMember(z.ctx, holder, &compute.SubnetworkIamMemberArgs{
		Name:   z.network.subnet.SelfLink,
		Role:   purlin.String("roles/compute.networkUser"),
		Member: member,
	}, purlin.DependsOn(z.network.attached)))
}
