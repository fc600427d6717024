package main

import (
	"github.com/purlin-iac/purlin"

	container "landing-zone/gen/google/container/v1"
	iam "landing-zone/gen/google/iam/v1"
)

// declareCluster declares a cluster with private nodes, whose control plane answers only the admins' networks.
func declareCluster(z *zone) {
	mayUseNetwork := shareNetworkWithGKE(z)
	nodes := z.app.newAccount("nodes", "container.defaultNodeServiceAccount", "artifactregistry.reader")
	var admins container.CidrBlockList
	for _, cidr := range purlin.RequireConfig[[]string](z.ctx, "adminNetworks") {
		admins = append(admins, container.CidrBlockArgs{CidrBlock: purlin.String(cidr)})
	}
	cluster := purlin.Must(container.NewCluster(z.ctx, "main", &container.ClusterArgs{
		Project:    z.app.id,
		Location:   z.region,
		Network:    z.network.vpc.SelfLink,
		Subnetwork: z.network.subnet.SelfLink,
		IpAllocationPolicy: &container.IPAllocationPolicyArgs{
			UseIpAliases:               purlin.Bool(true),
			ClusterSecondaryRangeName:  purlin.String("pods"),
			ServicesSecondaryRangeName: purlin.String("services"),
		},
		NetworkConfig:                  &container.NetworkConfigArgs{DefaultEnablePrivateNodes: purlin.Bool(true)},
		MasterAuthorizedNetworksConfig: &container.MasterAuthorizedNetworksConfigArgs{Enabled: purlin.Bool(true), CidrBlocks: admins},
		WorkloadIdentityConfig:         &container.WorkloadIdentityConfigArgs{WorkloadPool: purlin.Sprintf("%s.svc.id.goog", z.app.id)},
		ReleaseChannel: &container.ReleaseChannelArgs{
			Channel: purlin.Config(z.ctx, "releaseChannel", container.ReleaseChannelChannelRegular),
		},
		// GKE makes no cluster without a pool.
		RemoveDefaultNodePool: purlin.Bool(true),
		InitialNodeCount:      purlin.Int(1),
		NodeConfig:            &container.NodeConfigArgs{ServiceAccount: nodes.Email},
	}, purlin.DependsOn(mayUseNetwork...), purlin.DependsOn(nodes.grants...)))
	z.ctx.Export("kubeconfig", cluster.Kubeconfig)

	purlin.Must(container.NewNodePool(z.ctx, "general", &container.NodePoolArgs{
		Project:   z.app.id,
		Location:  z.region,
		ClusterId: cluster.Name,
		Autoscaling: &container.NodePoolAutoscalingArgs{
			Enabled:      purlin.Bool(true),
			MinNodeCount: purlin.Int(1),
			MaxNodeCount: purlin.Config(z.ctx, "maxNodes", purlin.Int(3)),
		},
		Config: &container.NodeConfigArgs{
			MachineType:            purlin.Config(z.ctx, "machineType", purlin.String("e2-standard-4")),
			Spot:                   purlin.Config(z.ctx, "spotNodes", purlin.Bool(false)),
			ServiceAccount:         nodes.Email,
			OauthScopes:            purlin.Strings("https://www.googleapis.com/auth/cloud-platform"),
			WorkloadMetadataConfig: &container.WorkloadMetadataConfigArgs{Mode: container.WorkloadMetadataConfigModeGkeMetadata},
		},
	}))
	declareWorkloadIdentity(z, cluster)
}

// shareNetworkWithGKE returns the grants that a cluster needs in a network of another project.
func shareNetworkWithGKE(z *zone) []purlin.Resource {
	agent := z.app.agent("container")
	host := z.host.grant("gke", "container.hostServiceAgentUser", agent)
	subnet := shareSubnet(z, "gke", agent)
	groups := shareSubnet(z, "instance-groups", purlin.Sprintf("serviceAccount:%s@cloudservices.gserviceaccount.com", z.app.number))
	return []purlin.Resource{host, subnet, groups, z.host.services["container"]}
}

// declareWorkloadIdentity lets the Pods that run as jobs/worker reach the database, with no key.
func declareWorkloadIdentity(z *zone, cluster *container.Cluster) {
	worker := z.app.newAccount("worker", "cloudsql.client")
	purlin.Must(iam.NewServiceAccountIamMember(z.ctx, "worker", &iam.ServiceAccountIamMemberArgs{
		Name:   worker.Name,
		Role:   purlin.String("roles/iam.workloadIdentityUser"),
		Member: purlin.Sprintf("serviceAccount:%s.svc.id.goog[jobs/worker]", z.app.id),
	}, purlin.DependsOn(cluster))) // the pool exists once a cluster uses it
}
