// This program serves a container from Cloud Run behind an HTTPS load balancer. Try it with `purlin up --sandbox`.
package main

import (
	"github.com/purlin-iac/purlin"

	compute "loadbalancer/gen/google/compute/v1"
	run "loadbalancer/gen/google/run/v2"
)

func main() { purlin.Run(site) }

func site(ctx *purlin.Context) error {
	region := purlin.Config(ctx, "region", purlin.String("us-central1"))
	image := purlin.Config(ctx, "image", purlin.String("us-docker.pkg.dev/cloudrun/container/hello"))
	domain := purlin.Config(ctx, "domain", "www.example.com")

	// Anyone may call the service, but only through the load balancer.
	service := purlin.Must(run.NewService(ctx, "site", &run.ServiceArgs{
		Location: region,
		Ingress:  run.ServiceIngressTrafficInternalLoadBalancer,
		Template: &run.RevisionTemplateArgs{Containers: run.ContainerList{{Image: image}}},
	}))
	purlin.Must(run.NewServiceIamMember(ctx, "public", &run.ServiceIamMemberArgs{
		Name: service.Name, Role: purlin.String("roles/run.invoker"), Member: purlin.String("allUsers"),
	}))

	endpoints := purlin.Must(compute.NewRegionNetworkEndpointGroup(ctx, "site", &compute.RegionNetworkEndpointGroupArgs{
		Region:              region,
		NetworkEndpointType: compute.NetworkEndpointTypeServerless,
		CloudRun:            &compute.CloudRunArgs{Service: service.ServiceId},
	}))
	backend := purlin.Must(compute.NewBackendService(ctx, "site", &compute.BackendServiceArgs{
		LoadBalancingScheme: compute.BackendServiceLoadBalancingSchemeExternalManaged,
		Backends:            compute.BackendList{{Group: endpoints.SelfLink}},
	}))
	routes := purlin.Must(compute.NewUrlMap(ctx, "site", &compute.UrlMapArgs{DefaultService: backend.SelfLink}))

	certificate := purlin.Must(compute.NewSslCertificate(ctx, "site", &compute.SslCertificateArgs{
		Type:    compute.SslCertificateTypeManaged,
		Managed: &compute.ManagedSslCertificateArgs{Domains: purlin.Strings(domain)},
	}))
	proxy := purlin.Must(compute.NewTargetHttpsProxy(ctx, "site", &compute.TargetHttpsProxyArgs{
		UrlMap:          routes.SelfLink,
		SslCertificates: purlin.StringList{certificate.SelfLink},
	}))
	address := purlin.Must(compute.NewGlobalAddress(ctx, "site", nil))
	purlin.Must(compute.NewGlobalForwardingRule(ctx, "site", &compute.GlobalForwardingRuleArgs{
		LoadBalancingScheme: compute.ForwardingRuleLoadBalancingSchemeExternalManaged,
		IPAddress:           address.Address,
		PortRange:           purlin.String("443"),
		Target:              proxy.SelfLink,
	}))

	ctx.Export("address", address.Address)
	return nil
}
