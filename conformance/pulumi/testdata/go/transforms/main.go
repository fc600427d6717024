// Transforms on a resource, on its parent and on the stack, each of which signs a Stash's input.
package main

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func sign(name string) pulumi.ResourceTransform {
	return func(_ context.Context, args *pulumi.ResourceTransformArgs) *pulumi.ResourceTransformResult {
		if !args.Custom {
			return nil
		}
		args.Props["input"] = pulumi.Sprintf("%v %s", args.Props["input"], name)
		return &pulumi.ResourceTransformResult{Props: args.Props, Opts: args.Opts}
	}
}

func signed(name string) pulumi.ResourceOption {
	return pulumi.Transforms([]pulumi.ResourceTransform{sign(name)})
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if err := ctx.RegisterResourceTransform(sign("stack")); err != nil {
			return err
		}
		group := new(struct{ pulumi.ResourceState })
		if err := ctx.RegisterComponentResource("my:index:Group", "group", group, signed("parent")); err != nil {
			return err
		}
		note, err := pulumi.NewStash(ctx, "note", &pulumi.StashArgs{Input: pulumi.String(config.Require(ctx, "item"))},
			pulumi.Parent(group), signed("own"))
		if err != nil {
			return err
		}
		login, err := pulumi.NewStash(ctx, "login", &pulumi.StashArgs{Input: config.RequireSecret(ctx, "password")})
		if err != nil {
			return err
		}
		ctx.Export("first", note.Output)
		ctx.Export("latest", note.Input)
		ctx.Export("login", login.Output)
		return nil
	})
}
