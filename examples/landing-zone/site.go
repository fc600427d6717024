package main

import (
	"github.com/purlin-iac/purlin"

	compute "landing-zone/gen/google/compute/v1"
	run "landing-zone/gen/google/run/v2"
	secretmanager "landing-zone/gen/google/secretmanager/v1"
)

// declareSite declares a service on Cloud Run, which the world reaches through the load balancer alone.
func declareSite(z *zone) {
	service := newService(z)
	backend := newBackend(z, service)
	declareHTTPS(z, backend)
}

func newService(z *zone) *run.Service {
	site := z.app.newAccount("site", "cloudsql.client")
	mayReadPassword := purlin.Must(secretmanager.NewSecretIamMember(z.ctx, "site", &secretmanager.SecretIamMemberArgs{
		Name:   z.database.secret.Name,
		Role:   purlin.String("roles/secretmanager.secretAccessor"),
		Member: site.member,
	}))
	agent := z.app.agent("run")
	mayUseSubnet := shareSubnet(z, "run", agent)
	return purlin.Must(run.NewService(z.ctx, "site", &run.ServiceArgs{
		Project:            z.app.id,
		Location:           z.region,
		Ingress:            run.ServiceIngressTrafficInternalLoadBalancer,
		InvokerIamDisabled: purlin.Bool(true),
		Template: &run.RevisionTemplateArgs{
			ServiceAccount: site.Email,
			VpcAccess: &run.VpcAccessArgs{NetworkInterfaces: run.NetworkInterfaceList{{
				Subnetwork: purlin.Sprintf("projects/%s/regions/%s/subnetworks/%s", z.host.id, z.region, z.network.subnet.Name),
			}}},
			Containers: run.ContainerList{{
				Image: purlin.Config(z.ctx, "image", purlin.String("us-docker.pkg.dev/cloudrun/container/hello")),
				Env: run.EnvVarList{
					{Name: purlin.String("INSTANCE_CONNECTION_NAME"), Value: z.database.connection},
					{Name: purlin.String("PGDATABASE"), Value: z.database.name},
					{Name: purlin.String("PGUSER"), Value: z.database.user},
					{Name: purlin.String("PGPASSWORD"), ValueSource: &run.EnvVarSourceArgs{
						// A version by its number, so that a new password starts a new revision.
						SecretKeyRef: &run.SecretKeySelectorArgs{
							Secret:  z.database.secret.Name,
							Version: lastPart(z.database.password.Name),
						},
					}},
				},
			}},
		},
	}, purlin.DependsOn(mayReadPassword, mayUseSubnet), purlin.DependsOn(site.grants...)))
}

func newBackend(z *zone, service *run.Service) *compute.BackendService {
	endpoints := purlin.Must(compute.NewRegionNetworkEndpointGroup(z.ctx, "site", &compute.RegionNetworkEndpointGroupArgs{
		Project:             z.app.id,
		Region:              z.region,
		NetworkEndpointType: compute.NetworkEndpointTypeServerless,
		CloudRun:            &compute.CloudRunArgs{Service: lastPart(service.Name)},
	}))
	return purlin.Must(compute.NewBackendService(z.ctx, "site", &compute.BackendServiceArgs{
		Project:             z.app.id,
		LoadBalancingScheme: compute.BackendServiceLoadBalancingSchemeExternalManaged,
		Backends:            compute.BackendList{{Group: endpoints.SelfLink}},
	}))
}

func declareHTTPS(z *zone, backend *compute.BackendService) {
	routes := purlin.Must(compute.NewUrlMap(z.ctx, "site", &compute.UrlMapArgs{Project: z.app.id, DefaultService: backend.SelfLink}))
	certificate := purlin.Must(compute.NewSslCertificate(z.ctx, "site", &compute.SslCertificateArgs{
		Project: z.app.id,
		Type:    compute.SslCertificateTypeManaged,
		Managed: &compute.ManagedSslCertificateArgs{Domains: purlin.Strings(purlin.RequireConfig[[]string](z.ctx, "domains")...)},
	}))
	proxy := purlin.Must(compute.NewTargetHttpsProxy(z.ctx, "site", &compute.TargetHttpsProxyArgs{
		Project:         z.app.id,
		UrlMap:          routes.SelfLink,
		SslCertificates: purlin.StringList{certificate.SelfLink},
	}))
	address := purlin.Must(compute.NewGlobalAddress(z.ctx, "site", &compute.GlobalAddressArgs{Project: z.app.id}))
	z.ctx.Export("siteAddress", address.Address)
	purlin.Must(compute.NewGlobalForwardingRule(z.ctx, "site", &compute.GlobalForwardingRuleArgs{
		Project:             z.app.id,
		LoadBalancingScheme: compute.ForwardingRuleLoadBalancingSchemeExternalManaged,
		IPAddress:           address.Address,
		PortRange:           purlin.String("443"),
		Target:              proxy.SelfLink,
	}))
}
