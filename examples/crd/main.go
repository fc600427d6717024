// Command crd installs a CustomResourceDefinition from its YAML file and makes an
// instance of it, in one run. The instance's Go types come from the same file.
package main

import (
	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/kube"

	storagev1 "crd/gen/kubernetes/storage.example.com/v1"
)

func main() { purlin.Run(backups) }

func backups(ctx *purlin.Context) error {
	definitions := purlin.Must(kube.NewManifests(ctx, "definitions", &kube.ManifestsArgs{Files: []string{"backups.yaml"}}))

	nightly := purlin.Must(storagev1.NewBackup(ctx, "nightly", &storagev1.BackupArgs{
		Spec: &storagev1.BackupSpecArgs{
			Schedule:      purlin.String("0 3 * * *"),
			Mode:          storagev1.BackupSpecModeIncremental,
			Keep:          purlin.Int(7),
			Volumes:       storagev1.BackupSpecVolumesList{{Claim: purlin.String("orders"), Compress: purlin.Bool(true)}},
			DriverOptions: purlin.Any(map[string]any{"streams": 4}),
		},
	}, purlin.DependsOn(definitions)))

	ctx.Export("backup", nightly.Name)
	return nil
}
