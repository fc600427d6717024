package transport

import (
	"context"
	"sync"
)

// Limits bounds how many holders each key has at once. The zero value is ready.
type Limits struct{ slots sync.Map }

// Acquire takes one of a key's slots. It calls waiting, if not nil, when none is
// free. A size of 0 means no limit.
func (l *Limits) Acquire(ctx context.Context, key string, size int, waiting func()) (release func(), err error) {
	if size <= 0 {
		return func() {}, nil
	}
	stored, _ := l.slots.LoadOrStore(key, make(chan struct{}, size))
	slots := stored.(chan struct{})
	release = func() { <-slots }
	select {
	case slots <- struct{}{}:
		return release, nil
	default:
	}
	if waiting != nil {
		waiting()
	}
	select {
	case slots <- struct{}{}:
		return release, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
