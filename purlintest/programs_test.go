package purlintest_test

import (
	"errors"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/binding"
)

// These stand for generated types.
type (
	resource struct{ purlin.ResourceBase }
	args     struct {
		Name     purlin.Input[string]            `purlin:"name"`
		Location purlin.Input[string]            `purlin:"location"`
		Region   purlin.Input[string]            `purlin:"region"`
		Bucket   purlin.Input[string]            `purlin:"bucket"`
		Content  purlin.Input[string]            `purlin:"content"`
		Labels   purlin.Input[map[string]string] `purlin:"labels"`
		Metadata purlin.Input[map[string]string] `purlin:"metadata"`
		Data     purlin.Input[map[string]string] `purlin:"data"`
	}
	bucketValue struct {
		Name           string            `purlin:"name"`
		Labels         map[string]string `purlin:"labels"`
		Metageneration int64             `purlin:"metageneration"`
	}
)

const bucketType = "google-native:storage/v1:Bucket"

func declare(ctx *purlin.Context, token, name string, a args, opts ...purlin.Option) error {
	_, err := binding.New[resource](ctx, token, name, &a, opts)
	return err
}

// buckets declares logs, which the settings shape, and assets.
func buckets(ctx *purlin.Context) error {
	labels := purlin.StringMap{"team": purlin.String(purlin.Config(ctx, "team", "web"))}
	if purlin.Config(ctx, "keyed", false) {
		key := purlin.RequireSecretConfig[string](ctx, "key")
		labels["key"] = key
		ctx.Export("key", key)
	}
	ctx.Export("count", purlin.Int(2))
	return errors.Join(
		declare(ctx, bucketType, "logs", args{Location: purlin.String(purlin.Config(ctx, "location", "US")), Labels: labels}),
		declare(ctx, bucketType, "assets", args{Name: purlin.String("assets"), Location: purlin.String("US")}),
	)
}

func configMap(ctx *purlin.Context, opts ...purlin.Option) error {
	return declare(ctx, "kubernetes:core/v1:ConfigMap", "settings", args{
		Metadata: purlin.StringMap{"name": purlin.String("settings")}, Data: purlin.StringMap{"app.ini": purlin.String("a")},
	}, opts...)
}
