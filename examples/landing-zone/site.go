package main

import (
	"github.com/purlin-iac/purlin"

	compute "landing-zone/gen/google/compute/v1"
	run "landing-zone/gen/google/run/v2"
	secretmanager "landing-zone/gen/google/secretmanager/v1"
)

// declareSite declares a service on Cloud Run, which the world reaches through the load balancer alone.
func declareSite(z *zone) error {
	service, err := newService(z)
	if err != nil {
		return err
	}
	backend, err := newBackend(z, service)
	if err != nil {
		return err
	}
	return declareHTTPS(z, backend)
}

func newService(z *zone) (*run.Service, error) {
	site, err := z.app.newAccount("site", "cloudsql.client")
	if err != nil {
		return nil, err
	}
	mayReadPassword, err := secretmanager.NewSecretIamMember(z.ctx, "site", &secretmanager.SecretIamMemberArgs{
		Name:   z.database.secret.Name,
		Role:   purlin.String("roles/secretmanager.secretAccessor"),
		Member: site.member,
	})
	if err != nil {
		return nil, err
	}
	agent, err := z.app.agent("run")
	if err != nil {
		return nil, err
	}
	mayUseSubnet, err := shareSubnet(z, "run", agent)
	if err != nil {
		return nil, err
	}
	return run.NewService(z.ctx, "site", &run.ServiceArgs{
		Project:            z.app.id,
		Location:           z.region,
		Ingress:            run.ServiceIngressIngressTrafficInternalLoadBalancer,
		InvokerIamDisabled: purlin.Bool(true),
		Template: &run.GoogleCloudRunV2RevisionTemplateArgs{
			ServiceAccount: site.Email,
			VpcAccess: &run.GoogleCloudRunV2VpcAccessArgs{NetworkInterfaces: run.GoogleCloudRunV2NetworkInterfaceList{{
				Subnetwork: purlin.Sprintf("projects/%s/regions/%s/subnetworks/%s", z.host.id, z.region, z.network.subnet.Name),
			}}},
			Containers: run.GoogleCloudRunV2ContainerList{{
				Image: purlin.Config(z.ctx, "image", purlin.String("us-docker.pkg.dev/cloudrun/container/hello")),
				Env: run.GoogleCloudRunV2EnvVarList{
					{Name: purlin.String("INSTANCE_CONNECTION_NAME"), Value: z.database.connection},
					{Name: purlin.String("PGDATABASE"), Value: z.database.name},
					{Name: purlin.String("PGUSER"), Value: z.database.user},
					{Name: purlin.String("PGPASSWORD"), ValueSource: &run.GoogleCloudRunV2EnvVarSourceArgs{
						// A version by its number, so that a new password starts a new revision.
						SecretKeyRef: &run.GoogleCloudRunV2SecretKeySelectorArgs{
							Secret:  z.database.secret.Name,
							Version: lastPart(z.database.password.Name),
						},
					}},
				},
			}},
		},
	}, purlin.DependsOn(mayReadPassword, mayUseSubnet), purlin.DependsOn(site.grants...))
}

func newBackend(z *zone, service *run.Service) (*compute.BackendService, error) {
	endpoints, err := compute.NewRegionNetworkEndpointGroup(z.ctx, "site", &compute.RegionNetworkEndpointGroupArgs{
		Project:             z.app.id,
		Region:              z.region,
		NetworkEndpointType: compute.NetworkEndpointGroupNetworkEndpointTypeServerless,
		CloudRun:            &compute.NetworkEndpointGroupCloudRunArgs{Service: lastPart(service.Name)},
	})
	if err != nil {
		return nil, err
	}
	return compute.NewBackendService(z.ctx, "site", &compute.BackendServiceArgs{
		Project:             z.app.id,
		LoadBalancingScheme: compute.BackendServiceLoadBalancingSchemeExternalManaged,
		Backends:            compute.BackendList{{Group: endpoints.SelfLink}},
	})
}

func declareHTTPS(z *zone, backend *compute.BackendService) error {
	routes, err := compute.NewUrlMap(z.ctx, "site", &compute.UrlMapArgs{Project: z.app.id, DefaultService: backend.SelfLink})
	if err != nil {
		return err
	}
	certificate, err := compute.NewSslCertificate(z.ctx, "site", &compute.SslCertificateArgs{
		Project: z.app.id,
		Type:    compute.SslCertificateTypeManaged,
		Managed: &compute.SslCertificateManagedSslCertificateArgs{Domains: stringList(purlin.RequireConfig[[]string](z.ctx, "domains"))},
	})
	if err != nil {
		return err
	}
	proxy, err := compute.NewTargetHttpsProxy(z.ctx, "site", &compute.TargetHttpsProxyArgs{
		Project:         z.app.id,
		UrlMap:          routes.SelfLink,
		SslCertificates: purlin.StringList{certificate.SelfLink},
	})
	if err != nil {
		return err
	}
	address, err := compute.NewGlobalAddress(z.ctx, "site", &compute.GlobalAddressArgs{Project: z.app.id})
	if err != nil {
		return err
	}
	z.ctx.Export("siteAddress", address.Address)
	_, err = compute.NewGlobalForwardingRule(z.ctx, "site", &compute.GlobalForwardingRuleArgs{
		Project:             z.app.id,
		LoadBalancingScheme: compute.ForwardingRuleLoadBalancingSchemeExternalManaged,
		IPAddress:           address.Address,
		PortRange:           purlin.String("443"),
		Target:              proxy.SelfLink,
	})
	return err
}
