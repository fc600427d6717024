package main

import (
	"github.com/purlin-iac/purlin"

	cloudbilling "landing-zone/gen/google/cloudbilling/v1"
	cloudresourcemanager "landing-zone/gen/google/cloudresourcemanager/v3"
	iam "landing-zone/gen/google/iam/v1"
	serviceusage "landing-zone/gen/google/serviceusage/v1"
	serviceusagebeta "landing-zone/gen/google/serviceusage/v1beta1"
)

func declareProjects(z *zone) {
	folder := purlin.Must(cloudresourcemanager.NewFolder(z.ctx, "platform", &cloudresourcemanager.FolderArgs{
		Parent:      purlin.RequireConfig[purlin.String](z.ctx, "parent"),
		DisplayName: purlin.Config(z.ctx, "folderName", purlin.String("Platform")),
	}))
	z.folder = folder.Name
	for _, group := range purlin.Config(z.ctx, "viewers", []string{}) {
		purlin.Must(cloudresourcemanager.NewFolderIamMember(z.ctx, group, &cloudresourcemanager.FolderIamMemberArgs{
			Name:   folder.Name,
			Role:   purlin.String("roles/viewer"),
			Member: purlin.String("group:" + group),
		}))
	}

	z.host = newProject(z, "host", "compute", "container", "servicenetworking")
	z.app = newProject(z, "app",
		"artifactregistry", "cloudbuild", "cloudfunctions", "cloudkms", "compute", "container", "eventarc", "iam",
		"iamcredentials", "logging", "monitoring", "pubsub", "run", "secretmanager", "servicenetworking", "sqladmin", "storage", "sts")
	z.ctx.Export("project", z.app.id)
}

// project is a billed project.
type project struct {
	ctx        *purlin.Context
	name       string
	id, number purlin.Output[string]
	services   map[string]*serviceusage.Service
}

// newProject declares a project with its APIs. A resource waits for its own API without being told to.
func newProject(z *zone, name string, apis ...string) *project {
	made := purlin.Must(cloudresourcemanager.NewProject(z.ctx, name, &cloudresourcemanager.ProjectArgs{
		Parent: z.folder,
		Labels: purlin.StringMap{"cost-center": purlin.Config(z.ctx, "costCenter", purlin.String("platform"))},
	}))
	billing := purlin.Must(cloudbilling.NewProjectBillingInfo(z.ctx, name, &cloudbilling.ProjectBillingInfoArgs{
		Project:            made.ProjectId,
		BillingAccountName: "billingAccounts/" + z.billingAccount,
	}))
	p := &project{ctx: z.ctx, name: name, id: made.ProjectId, services: map[string]*serviceusage.Service{}}
	p.number = lastPart(made.Name)
	for _, api := range apis {
		p.services[api] = purlin.Must(serviceusage.NewService(z.ctx, name+"-"+api, &serviceusage.ServiceArgs{
			Project: p.id,
			Service: purlin.String(api + ".googleapis.com"),
		}, purlin.DependsOn(billing)))
	}
	return p
}

// agent returns, as a member, the account with which one of Google's services acts in the project.
func (p *project) agent(api string) purlin.Output[string] {
	identity := purlin.Must(serviceusagebeta.NewServiceIdentity(p.ctx, p.name+"-"+api, &serviceusagebeta.ServiceIdentityArgs{
		Project: p.id,
		Service: purlin.String(api + ".googleapis.com"),
	}, purlin.DependsOn(p.services[api])))
	return identity.Member
}

// account is a service account. What runs as it should depend on its grants.
type account struct {
	*iam.ServiceAccount
	member purlin.Output[string]
	grants []purlin.Resource
}

// newAccount declares a service account with roles in the project.
func (p *project) newAccount(name string, roles ...string) *account {
	made := purlin.Must(iam.NewServiceAccount(p.ctx, name, &iam.ServiceAccountArgs{Project: p.id}))
	a := &account{ServiceAccount: made, member: purlin.Sprintf("serviceAccount:%s", made.Email)}
	for _, role := range roles {
		a.grants = append(a.grants, p.grant(name, role, a.member))
	}
	return a
}

func (p *project) grant(holder, role string, member purlin.Input[string]) purlin.Resource {
	return purlin.Must(cloudresourcemanager.NewProjectIamMember(p.ctx, holder+"-"+role, &cloudresourcemanager.ProjectIamMemberArgs{
		Name:   p.id,
		Role:   purlin.String("roles/" + role),
		Member: member,
	}))
}
