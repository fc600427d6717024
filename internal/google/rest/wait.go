package rest

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/google/model"
	"github.com/purlin-iac/purlin/internal/value"
)

// awaitState reads an object until it is in a state that its rules wait for, or is gone. The step's timeout ends the wait.
func awaitState(ctx context.Context, w *write, read func(context.Context) (value.Object, error)) (value.Object, error) {
	live, err := read(ctx)
	for pace := w.cloud.polling(0); err == nil; {
		awaited := model.Awaited(w.kind, live)
		if awaited == "" {
			break
		}
		w.Status(awaited)
		if err = pace.Pause(ctx); err == nil {
			live, err = w.settled(ctx)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", awaited, err)
		}
	}
	return live, err
}
