package main

import (
	"github.com/purlin-iac/purlin"

	sqladmin "shop/gen/google/sqladmin/v1"
)

// database is what a client needs to connect.
type database struct {
	connection, name, user, password purlin.Output[string]
}

func newDatabase(ctx *purlin.Context, region purlin.Input[string]) *database {
	instance := purlin.Must(sqladmin.NewInstance(ctx, "shop", &sqladmin.InstanceArgs{
		Region:          region,
		DatabaseVersion: sqladmin.InstanceDatabaseVersionPostgres16,
		Settings: &sqladmin.SettingsArgs{
			Edition: sqladmin.SettingsEditionEnterprise,
			Tier:    purlin.Config(ctx, "tier", purlin.String("db-custom-1-3840")),
		},
	}))
	orders := purlin.Must(sqladmin.NewDatabase(ctx, "orders", &sqladmin.DatabaseArgs{Instance: instance.Name}))
	password := purlin.Must(purlin.NewRandomPassword(ctx, "database", nil))
	user := purlin.Must(sqladmin.NewUser(ctx, "api", &sqladmin.UserArgs{Instance: instance.Name, Password: password.Result}))
	return &database{connection: instance.ConnectionName, name: orders.Name, user: user.Name, password: password.Result}
}
