// Command custom keeps a random password in a file, through a type of resource that it writes itself.
//
//	purlin config set dir out
//	purlin up
package main

import "github.com/purlin-iac/purlin"

func main() { purlin.Run(program) }

func program(ctx *purlin.Context) error {
	password := purlin.Must(purlin.NewRandomPassword(ctx, "password", nil))
	args := &File{Name: "app.env"}
	env := purlin.Must(Files.New(ctx, "env", args, purlin.Set(&args.Content, purlin.Sprintf("PASSWORD=%s\n", password.Result))))
	ctx.Export("size", purlin.Field(env, &args.Size))
	return nil
}
