package main

import (
	"github.com/purlin-iac/purlin"

	artifactregistry "landing-zone/gen/google/artifactregistry/v1"
	iam "landing-zone/gen/google/iam/v1"
)

// declareCI lets the main branch of one GitHub repository push images and deploy to the cluster, with no key.
func declareCI(z *zone) {
	repository := purlin.RequireConfig[string](z.ctx, "repository")
	pool := purlin.Must(iam.NewWorkloadIdentityPool(z.ctx, "ci", &iam.WorkloadIdentityPoolArgs{
		Project: z.app.id, Location: purlin.String("global"),
	}))
	github := purlin.Must(iam.NewProvider(z.ctx, "github", &iam.ProviderArgs{
		WorkloadIdentityPoolId: pool.Name,
		Oidc:                   &iam.OidcArgs{IssuerUri: purlin.String("https://token.actions.githubusercontent.com")},
		AttributeCondition:     purlin.Sprintf("assertion.repository == %q && assertion.ref == 'refs/heads/main'", repository),
		AttributeMapping: purlin.Dict{
			"google.subject":       "assertion.sub",
			"attribute.repository": "assertion.repository",
		},
	}))
	deployer := z.app.newAccount("deployer", "container.developer", "artifactregistry.writer")
	purlin.Must(iam.NewServiceAccountIamMember(z.ctx, "deployer", &iam.ServiceAccountIamMemberArgs{
		Name:   deployer.Name,
		Role:   purlin.String("roles/iam.workloadIdentityUser"),
		Member: purlin.Sprintf("principalSet://iam.googleapis.com/%s/attribute.repository/%s", pool.Name, repository),
	}))
	z.ctx.Export("ciProvider", github.Name)
	z.ctx.Export("ciAccount", deployer.Email)
	purlin.Must(artifactregistry.NewRepository(z.ctx, "images", &artifactregistry.RepositoryArgs{
		Project:  z.app.id,
		Location: z.region,
		Format:   artifactregistry.RepositoryFormatDocker,
	}))
}
