package main

import (
	"embed"

	"github.com/purlin-iac/purlin"

	pubsub "tenants/gen/google/pubsub/v1"
	storage "tenants/gen/google/storage/v1"
)

// files carries the types' schemas into the binary, which is deployed alone.
//
//go:embed gen/*/*/*/purlin-schema.json
var files embed.FS

// tenant declares what one tenant gets. The stack has the tenant's name.
func tenant(ctx *purlin.Context) error {
	labels := purlin.StringMap{"tenant": purlin.String(ctx.Stack())}
	uploads := purlin.Must(storage.NewBucket(ctx, "uploads", &storage.BucketArgs{
		Location: purlin.RequireConfig[purlin.String](ctx, "location"),
		Labels:   labels,
	}))
	events := purlin.Must(pubsub.NewTopic(ctx, "events", &pubsub.TopicArgs{Labels: labels}))
	apiKey := purlin.Must(purlin.NewRandomPassword(ctx, "api-key", nil))
	ctx.Export("bucket", uploads.Name)
	ctx.Export("topic", events.Name)
	ctx.Export("apiKey", apiKey.Result)
	return nil
}
