package main

import (
	"github.com/purlin-iac/purlin"

	secretmanager "landing-zone/gen/google/secretmanager/v1"
	sqladmin "landing-zone/gen/google/sqladmin/v1"
)

// database is what a client needs to connect.
type database struct {
	connection, name, user purlin.Output[string]
	secret                 *secretmanager.Secret
	password               *secretmanager.SecretVersion
}

func declareDatabase(z *zone) {
	instance := newInstance(z)
	db := purlin.Must(sqladmin.NewDatabase(z.ctx, "site", &sqladmin.DatabaseArgs{Project: z.app.id, Instance: instance.Name}))
	// A new value of the setting rotates the password.
	password := purlin.Must(purlin.NewRandomPassword(z.ctx, "database-"+purlin.Config(z.ctx, "passwordVersion", "1"), nil))
	user := purlin.Must(sqladmin.NewUser(z.ctx, "site", &sqladmin.UserArgs{
		Project: z.app.id, Instance: instance.Name, Password: password.Result,
	}))
	secret := purlin.Must(secretmanager.NewSecret(z.ctx, "database-password", &secretmanager.SecretArgs{
		Project:     z.app.id,
		Replication: &secretmanager.ReplicationArgs{Automatic: &secretmanager.AutomaticArgs{}},
	}))
	version := purlin.Must(secretmanager.NewSecretVersion(z.ctx, "database-password", &secretmanager.SecretVersionArgs{
		SecretId:   secret.Name,
		SecretData: password.Result,
	}, purlin.DependsOn(user)))
	z.database = database{connection: instance.ConnectionName, name: db.Name, user: user.Name, secret: secret, password: version}
}

// newInstance declares PostgreSQL with no public address, encrypted with a key of the zone's.
func newInstance(z *zone) *sqladmin.Instance {
	agent := z.app.agent("sqladmin")
	key, mayEncrypt := newKey(z, "database", agent)
	return purlin.Must(sqladmin.NewInstance(z.ctx, "main", &sqladmin.InstanceArgs{
		Project:                     z.app.id,
		Region:                      z.region,
		DatabaseVersion:             purlin.Config(z.ctx, "databaseVersion", sqladmin.InstanceDatabaseVersionPostgres16),
		DiskEncryptionConfiguration: &sqladmin.DiskEncryptionConfigurationArgs{KmsKeyName: key.Name},
		Settings: &sqladmin.SettingsArgs{
			Edition:             sqladmin.SettingsEditionEnterprise,
			Tier:                purlin.Config(z.ctx, "databaseTier", purlin.String("db-custom-2-7680")),
			AvailabilityType:    sqladmin.SettingsAvailabilityTypeRegional,
			BackupConfiguration: &sqladmin.BackupConfigurationArgs{Enabled: purlin.Bool(true), PointInTimeRecoveryEnabled: purlin.Bool(true)},
			IpConfiguration:     &sqladmin.IpConfigurationArgs{Ipv4Enabled: purlin.Bool(false), PrivateNetwork: z.network.vpc.SelfLink},
		},
	}, purlin.DependsOn(mayEncrypt, z.network.attached, z.network.privateServices, z.app.services["servicenetworking"])))
}
