package main

import (
	"github.com/purlin-iac/purlin"

	"site/gen/tofu/cyrilgdn/postgresql"
)

func main() {
	purlin.Run(func(ctx *purlin.Context) error {
		app, err := postgresql.NewRole(ctx, "app", &postgresql.RoleArgs{
			Name:     purlin.String("app"),
			Login:    purlin.Bool(true),
			Password: purlin.String("hush-hush-1"),
			Roles:    purlin.StringList{purlin.String("pg_monitor")},
		})
		if err != nil {
			return err
		}
		orders, err := postgresql.NewDatabase(ctx, "orders", &postgresql.DatabaseArgs{
			Name:     purlin.String("orders"),
			Owner:    app.Name,
			Encoding: purlin.String("UTF8"),
		})
		if err != nil {
			return err
		}
		ctx.Export("database", orders.Name)
		ctx.Export("password", app.Password)
		// Imported resources go here.
		return nil
	})
}
