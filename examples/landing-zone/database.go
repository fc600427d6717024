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

func declareDatabase(z *zone) error {
	instance, err := newInstance(z)
	if err != nil {
		return err
	}
	db, err := sqladmin.NewDatabase(z.ctx, "site", &sqladmin.DatabaseArgs{Project: z.app.id, Instance: instance.Name})
	if err != nil {
		return err
	}
	// A new value of the setting rotates the password.
	password, err := purlin.NewRandomPassword(z.ctx, "database-"+purlin.Config(z.ctx, "passwordVersion", "1"), nil)
	if err != nil {
		return err
	}
	user, err := sqladmin.NewUser(z.ctx, "site", &sqladmin.UserArgs{Project: z.app.id, Instance: instance.Name, Password: password.Result})
	if err != nil {
		return err
	}
	secret, err := secretmanager.NewSecret(z.ctx, "database-password", &secretmanager.SecretArgs{
		Project:     z.app.id,
		Replication: &secretmanager.ReplicationArgs{Automatic: &secretmanager.AutomaticArgs{}},
	})
	if err != nil {
		return err
	}
	version, err := secretmanager.NewSecretVersion(z.ctx, "database-password", &secretmanager.SecretVersionArgs{
		SecretId:   secret.Name,
		SecretData: password.Result,
	}, purlin.DependsOn(user))
	z.database = database{connection: instance.ConnectionName, name: db.Name, user: user.Name, secret: secret, password: version}
	return err
}

// newInstance declares PostgreSQL with no public address, encrypted with a key of the zone's.
func newInstance(z *zone) (*sqladmin.Instance, error) {
	agent, err := z.app.agent("sqladmin")
	if err != nil {
		return nil, err
	}
	key, mayEncrypt, err := newKey(z, "database", agent)
	if err != nil {
		return nil, err
	}
	return sqladmin.NewInstance(z.ctx, "main", &sqladmin.InstanceArgs{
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
	}, purlin.DependsOn(mayEncrypt, z.network.attached, z.network.privateServices, z.app.services["servicenetworking"]))
}
