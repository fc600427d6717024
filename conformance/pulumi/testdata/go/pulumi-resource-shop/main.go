// A plugin of remote components, on Pulumi's provider SDK. A Store holds a Shelf, which is remote too.
package main

import (
	_ "embed"
	"errors"
	"log"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
)

//go:embed schema.json
var schema []byte

type storeArgs struct {
	Item     pulumi.StringInput `pulumi:"item"`
	Password pulumi.StringInput `pulumi:"password"`
	// Sign asks for a ConfigMap.
	Sign bool `pulumi:"sign"`
}

type store struct {
	pulumi.ResourceState
	Stocked pulumi.StringOutput `pulumi:"stocked"`
	Login   pulumi.StringOutput `pulumi:"login"`
}

type shelf struct {
	pulumi.ResourceState
	Stocked pulumi.StringOutput `pulumi:"stocked"`
}

type configMap struct{ pulumi.CustomResourceState }

func text(v any) string { return v.(string) }

func newStore(ctx *pulumi.Context, name string, args storeArgs, options pulumi.ResourceOption) (*store, error) {
	s := new(store)
	if err := ctx.RegisterComponentResource("shop:index:Store", name, s, options); err != nil {
		return nil, err
	}
	if config.Get(ctx, "closed") != "" {
		return nil, errors.New("the store is closed")
	}
	inner := new(shelf)
	err := ctx.RegisterRemoteComponentResource("shop:index:Shelf", name+"-shelf", pulumi.Map{"item": args.Item}, inner, pulumi.Parent(s))
	if err != nil {
		return nil, err
	}
	login, err := pulumi.NewStash(ctx, name+"-login", &pulumi.StashArgs{
		Input: pulumi.Sprintf("%s/%s", args.Password, config.GetSecret(ctx, "password")),
	}, pulumi.Parent(s))
	if err != nil {
		return nil, err
	}
	if args.Sign {
		sign := pulumi.Map{"metadata": pulumi.Map{"name": pulumi.String("sign")}, "data": pulumi.Map{"item": inner.Stocked}}
		if err := ctx.RegisterResource("kubernetes:core/v1:ConfigMap", name+"-sign", sign, new(configMap), pulumi.Parent(s)); err != nil {
			return nil, err
		}
	}
	s.Stocked, s.Login = inner.Stocked, login.Output.ApplyT(text).(pulumi.StringOutput)
	return s, ctx.RegisterResourceOutputs(s, pulumi.Map{"stocked": s.Stocked, "login": s.Login})
}

func newShelf(ctx *pulumi.Context, name string, args storeArgs, options pulumi.ResourceOption) (*shelf, error) {
	s := new(shelf)
	if err := ctx.RegisterComponentResource("shop:index:Shelf", name, s, options); err != nil {
		return nil, err
	}
	box, err := pulumi.NewStash(ctx, name+"-box", &pulumi.StashArgs{Input: args.Item}, pulumi.Parent(s))
	if err != nil {
		return nil, err
	}
	s.Stocked = box.Input.ApplyT(text).(pulumi.StringOutput)
	return s, ctx.RegisterResourceOutputs(s, pulumi.Map{"stocked": s.Stocked})
}

func construct(
	ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	var args storeArgs
	err := inputs.CopyTo(&args)
	if err != nil {
		return nil, err
	}
	var made pulumi.ComponentResource
	if token == "shop:index:Store" {
		made, err = newStore(ctx, name, args, options)
	} else {
		made, err = newShelf(ctx, name, args, options)
	}
	if err != nil {
		return nil, err
	}
	return provider.NewConstructResult(made)
}

// greet is the Store's only method.
func greet(_ *pulumi.Context, _ string, given provider.CallArgs) (*provider.CallResult, error) {
	var args struct {
		Who pulumi.StringInput `pulumi:"who"`
	}
	self, err := given.CopyTo(&args)
	if err != nil {
		return nil, err
	}
	return &provider.CallResult{Return: pulumi.Map{"greeting": pulumi.Sprintf("%s, we have %s", args.Who, self.(*store).Stocked)}}, nil
}

// module turns a reference into a Store.
type module struct{}

func (module) Version() semver.Version { return semver.Version{Major: 1} }

func (module) Construct(ctx *pulumi.Context, name, token, urn string) (pulumi.Resource, error) {
	s := new(store)
	return s, ctx.RegisterResource(token, name, nil, s, pulumi.URN_(urn))
}

func main() {
	pulumi.RegisterResourceModule("shop", "index", module{})
	err := provider.MainWithOptions(provider.Options{Name: "shop", Version: "1.0.0", Schema: schema, Construct: construct, Call: greet})
	if err != nil {
		log.Fatal(err)
	}
}
