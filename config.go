package purlin

import "github.com/purlin-iac/purlin/internal/sdk"

// Config returns the stack's setting for key, or fallback if there is none:
//
//	replicas := purlin.Config(ctx, "replicas", 3)
//	zone := purlin.Config(ctx, "zone", purlin.String("us-central1-a"))
//
// T may be a string, number, boolean or time.Duration, or a slice, map or struct of
// those, named as for encoding/json. A setting that does not fit T, or is secret,
// fails the run before anything is changed.
func Config[T any](ctx *Context, key string, fallback T) T {
	var v T
	if ctx.core().Config(sdk.Setting{Key: key}, &v) {
		return v
	}
	return fallback
}

// RequireConfig is [Config] with no fallback. If the setting is missing it returns
// the zero value and the run fails, naming every setting that is missing.
func RequireConfig[T any](ctx *Context, key string) T {
	var v T
	ctx.core().Config(sdk.Setting{Key: key, Required: true}, &v)
	return v
}

// SecretConfig returns a setting as a secret Output, which is absent if there is no
// such setting. Give it a default with [OrElse]. The Output is unknown if the key to
// the stack's secrets is not at hand.
func SecretConfig[T any](ctx *Context, key string) Output[T] {
	return Output[T](ctx.core().SecretConfig(sdk.Setting{Key: key}, new(T)))
}

// RequireSecretConfig is [SecretConfig] for a setting that must be there.
func RequireSecretConfig[T any](ctx *Context, key string) Output[T] {
	return Output[T](ctx.core().SecretConfig(sdk.Setting{Key: key, Required: true}, new(T)))
}
