package main

import (
	"github.com/purlin-iac/purlin"

	cloudresourcemanager "shop/gen/google/cloudresourcemanager/v3"
	compute "shop/gen/google/compute/v1"
	iam "shop/gen/google/iam/v1"
	run "shop/gen/google/run/v2"
	secretmanager "shop/gen/google/secretmanager/v1"
)

// newAPI declares the service, with an identity of its own that may reach the database and read its password.
func newAPI(ctx *purlin.Context, region purlin.Input[string], subnet *compute.Subnetwork, db *database) *run.Service {
	account := purlin.Must(iam.NewServiceAccount(ctx, "api", &iam.ServiceAccountArgs{DisplayName: purlin.String("The shop's API")}))
	member := purlin.Sprintf("serviceAccount:%s", account.Email)
	secret := purlin.Must(secretmanager.NewSecret(ctx, "password", &secretmanager.SecretArgs{
		Replication: &secretmanager.ReplicationArgs{Automatic: &secretmanager.AutomaticArgs{}},
	}))
	version := purlin.Must(secretmanager.NewSecretVersion(ctx, "password", &secretmanager.SecretVersionArgs{
		SecretId:   secret.Name,
		SecretData: db.password,
	}))
	reader := purlin.Must(secretmanager.NewSecretIamMember(ctx, "api", &secretmanager.SecretIamMemberArgs{
		Name:   secret.Name,
		Role:   purlin.String("roles/secretmanager.secretAccessor"),
		Member: member,
	}))
	client := purlin.Must(cloudresourcemanager.NewProjectIamMember(ctx, "api", &cloudresourcemanager.ProjectIamMemberArgs{
		Name:   account.ProjectId,
		Role:   purlin.String("roles/cloudsql.client"),
		Member: member,
	}))
	return purlin.Must(run.NewService(ctx, "api", &run.ServiceArgs{
		Location: region,
		Template: &run.RevisionTemplateArgs{
			ServiceAccount: account.Email,
			VpcAccess: &run.VpcAccessArgs{
				NetworkInterfaces: run.NetworkInterfaceList{{Subnetwork: subnet.Name}},
			},
			Volumes: run.GoogleCloudRunV2VolumeList{{
				Name:             purlin.String("cloudsql"),
				CloudSqlInstance: &run.CloudSqlInstanceArgs{Instances: purlin.StringList{db.connection}},
			}},
			Containers: run.ContainerList{{
				Image:        purlin.Config(ctx, "image", purlin.String("us-docker.pkg.dev/cloudrun/container/hello")),
				VolumeMounts: run.VolumeMountList{{Name: purlin.String("cloudsql"), MountPath: purlin.String("/cloudsql")}},
				Env: run.EnvVarList{
					{Name: purlin.String("PGHOST"), Value: purlin.Sprintf("/cloudsql/%s", db.connection)},
					{Name: purlin.String("PGDATABASE"), Value: db.name},
					{Name: purlin.String("PGUSER"), Value: db.user},
					{Name: purlin.String("PGPASSWORD"), ValueSource: &run.EnvVarSourceArgs{
						SecretKeyRef: &run.SecretKeySelectorArgs{Secret: secret.Name, Version: purlin.String("latest")},
					}},
				},
			}},
		},
	}, purlin.DependsOn(version, reader, client))) // a revision cannot start until it may read its secret
}
