package purlin

import "github.com/purlin-iac/purlin/internal/sdk"

// Must returns v, or fails the run if there is an error:
//
//	bucket := purlin.Must(storage.NewBucket(ctx, "logs", nil))
//
// The code after it does not run, though deferred calls do. The run fails as if the
// program had returned the error: with its message and its place, with no stack trace,
// and without deleting anything. In a handler of a custom resource it fails that call.
//
// It may be used in components, callbacks and goroutines. With no run to fail, as in a
// test's own code, it panics.
func Must[T any](v T, err error) T {
	if err != nil {
		sdk.Abort(err)
	}
	return v
}
