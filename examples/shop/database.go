package main

import (
	"github.com/purlin-iac/purlin"

	sqladmin "shop/gen/google/sqladmin/v1"
)

// database is what a client needs to connect.
type database struct {
	connection, name, user, password purlin.Output[string]
}

func newDatabase(ctx *purlin.Context, region purlin.Input[string]) (*database, error) {
	instance, err := sqladmin.NewInstance(ctx, "shop", &sqladmin.InstanceArgs{
		Region:          region,
		DatabaseVersion: sqladmin.InstanceDatabaseVersionPostgres16,
		Settings: &sqladmin.SettingsArgs{
			Edition: sqladmin.SettingsEditionEnterprise,
			Tier:    purlin.Config(ctx, "tier", purlin.String("db-custom-1-3840")),
		},
	})
	if err != nil {
		return nil, err
	}
	orders, err := sqladmin.NewDatabase(ctx, "orders", &sqladmin.DatabaseArgs{Instance: instance.Name})
	if err != nil {
		return nil, err
	}
	password, err := purlin.NewRandomPassword(ctx, "database", nil)
	if err != nil {
		return nil, err
	}
	user, err := sqladmin.NewUser(ctx, "api", &sqladmin.UserArgs{Instance: instance.Name, Password: password.Result})
	if err != nil {
		return nil, err
	}
	return &database{connection: instance.ConnectionName, name: orders.Name, user: user.Name, password: password.Result}, nil
}
