package main

import (
	"github.com/purlin-iac/purlin"

	cloudbilling "landing-zone/gen/google/cloudbilling/v1"
	cloudresourcemanager "landing-zone/gen/google/cloudresourcemanager/v3"
	iam "landing-zone/gen/google/iam/v1"
	serviceusage "landing-zone/gen/google/serviceusage/v1"
	serviceusagebeta "landing-zone/gen/google/serviceusage/v1beta1"
)

func declareProjects(z *zone) error {
	folder, err := cloudresourcemanager.NewFolder(z.ctx, "platform", &cloudresourcemanager.FolderArgs{
		Parent:      purlin.RequireConfig[purlin.String](z.ctx, "parent"),
		DisplayName: purlin.Config(z.ctx, "folderName", purlin.String("Platform")),
	})
	if err != nil {
		return err
	}
	z.folder = folder.Name
	for _, group := range purlin.Config(z.ctx, "viewers", []string{}) {
		_, err := cloudresourcemanager.NewFolderIamMember(z.ctx, group, &cloudresourcemanager.FolderIamMemberArgs{
			Name:   folder.Name,
			Role:   purlin.String("roles/viewer"),
			Member: purlin.String("group:" + group),
		})
		if err != nil {
			return err
		}
	}

	z.host, err = newProject(z, "host", "compute", "container", "servicenetworking")
	if err != nil {
		return err
	}
	z.app, err = newProject(z, "app",
		"artifactregistry", "cloudbuild", "cloudfunctions", "cloudkms", "compute", "container", "eventarc", "iam",
		"iamcredentials", "logging", "monitoring", "pubsub", "run", "secretmanager", "servicenetworking", "sqladmin", "storage", "sts")
	if err != nil {
		return err
	}
	z.ctx.Export("project", z.app.id)
	return nil
}

// project is a billed project.
type project struct {
	ctx        *purlin.Context
	name       string
	id, number purlin.Output[string]
	services   map[string]*serviceusage.Service
}

// newProject declares a project with its APIs. A resource waits for its own API without being told to.
func newProject(z *zone, name string, apis ...string) (*project, error) {
	made, err := cloudresourcemanager.NewProject(z.ctx, name, &cloudresourcemanager.ProjectArgs{
		Parent: z.folder,
		Labels: purlin.StringMap{"cost-center": purlin.Config(z.ctx, "costCenter", purlin.String("platform"))},
	})
	if err != nil {
		return nil, err
	}
	billing, err := cloudbilling.NewProjectBillingInfo(z.ctx, name, &cloudbilling.ProjectBillingInfoArgs{
		Project:            made.ProjectId,
		BillingAccountName: "billingAccounts/" + z.billingAccount,
	})
	if err != nil {
		return nil, err
	}
	p := &project{ctx: z.ctx, name: name, id: made.ProjectId, services: map[string]*serviceusage.Service{}}
	p.number = lastPart(made.Name)
	for _, api := range apis {
		p.services[api], err = serviceusage.NewService(z.ctx, name+"-"+api, &serviceusage.ServiceArgs{
			Project: p.id,
			Service: purlin.String(api + ".googleapis.com"),
		}, purlin.DependsOn(billing))
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// agent returns, as a member, the account with which one of Google's services acts in the project.
func (p *project) agent(api string) (purlin.Output[string], error) {
	identity, err := serviceusagebeta.NewServiceIdentity(p.ctx, p.name+"-"+api, &serviceusagebeta.ServiceIdentityArgs{
		Project: p.id,
		Service: purlin.String(api + ".googleapis.com"),
	}, purlin.DependsOn(p.services[api]))
	if err != nil {
		return purlin.Output[string]{}, err
	}
	return identity.Member, nil
}

// account is a service account. What runs as it should depend on its grants.
type account struct {
	*iam.ServiceAccount
	member purlin.Output[string]
	grants []purlin.Resource
}

// newAccount declares a service account with roles in the project.
func (p *project) newAccount(name string, roles ...string) (*account, error) {
	made, err := iam.NewServiceAccount(p.ctx, name, &iam.ServiceAccountArgs{Project: p.id})
	if err != nil {
		return nil, err
	}
	a := &account{ServiceAccount: made, member: purlin.Sprintf("serviceAccount:%s", made.Email)}
	for _, role := range roles {
		grant, err := p.grant(name, role, a.member)
		if err != nil {
			return nil, err
		}
		a.grants = append(a.grants, grant)
	}
	return a, nil
}

func (p *project) grant(holder, role string, member purlin.Input[string]) (purlin.Resource, error) {
	return cloudresourcemanager.NewProjectIamMember(p.ctx, holder+"-"+role, &cloudresourcemanager.ProjectIamMemberArgs{
		Name:   p.id,
		Role:   purlin.String("roles/" + role),
		Member: member,
	})
}
