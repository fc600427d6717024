package program

import "context"

// WarmUp starts to compile the runtime of the project in dir, for a build that is to come. Stop ends that, and waits for it.
func WarmUp(ctx context.Context, dir string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The build reports whatever goes wrong.
		if r, err := ownRecipe(dir); err == nil {
			_ = r.goCommand(ctx, "list", "-export", "github.com/purlin-iac/purlin/binding").Run()
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
