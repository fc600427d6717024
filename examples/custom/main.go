// Command custom keeps a random password in a file, through a type of resource that it writes itself.
//
//	purlin config set dir out
//	purlin up
package main

import "github.com/purlin-iac/purlin"

func main() { purlin.Run(program) }

func program(ctx *purlin.Context) error {
	password, err := purlin.NewRandomPassword(ctx, "password", nil)
	if err != nil {
		return err
	}
	args := &File{Name: "app.env"}
	env, err := Files.New(ctx, "env", args, purlin.Set(&args.Content, purlin.Sprintf("PASSWORD=%s\n", password.Result)))
	if err != nil {
		return err
	}
	ctx.Export("size", purlin.Field(env, &args.Size))
	return nil
}
