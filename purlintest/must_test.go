package purlintest_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/purlintest"
)

func unreadable() (string, error) { return "", errors.New("the file is unreadable") }

func TestMustFailsTheRunCleanlyAndDeletesNothing(t *testing.T) {
	t.Parallel()
	const ownError, badName = "must_test.go:", "the name is empty"
	s := purlintest.New(t, purlintest.Options{})
	s.Up(buckets)
	for name, tc := range map[string]struct {
		body func(*purlin.Context)
		want string
	}{
		"a declaration": {func(ctx *purlin.Context) { purlin.Must(purlin.NewRandomID(ctx, "", nil)) }, badName},
		"any error":     {func(*purlin.Context) { purlin.Must(unreadable()) }, ownError},
		"recovered": {func(*purlin.Context) {
			defer func() { _ = recover() }()
			purlin.Must(unreadable())
		}, ownError},
		"a callback": {func(ctx *purlin.Context) {
			ctx.Export("x", purlin.Apply(purlin.Bool(true), func(bool) (string, error) { return purlin.Must(unreadable()), nil }))
		}, ownError},
		"a goroutine that is waited for": {func(ctx *purlin.Context) {
			var id *purlin.RandomID
			var group sync.WaitGroup
			group.Go(func() { id = purlin.Must(purlin.NewRandomID(ctx, "", nil)) })
			group.Wait()
			ctx.Export("id", id.Hex)
		}, badName},
		"a goroutine's goroutine that never answers": {func(ctx *purlin.Context) {
			answer := make(chan string)
			go func() {
				go func() { answer <- purlin.Must(unreadable()) }()
				<-ctx.Context().Done()
			}()
			select {
			case <-answer:
			case <-ctx.Context().Done():
			}
		}, ownError},
	} {
		said := s.UpFails(func(ctx *purlin.Context) error { tc.body(ctx); return nil }, tc.want).Error()
		if strings.Contains(said, "panic") || strings.Contains(said, "called from") || strings.Count(said, "must_test.go") != 1 {
			t.Errorf("%s: want one plain message, got %s", name, said)
		}
		s.Preview(buckets).Want(nil)
	}
}

func TestMustPanicsOutsideARun(t *testing.T) {
	defer func() {
		if cause, ok := recover().(error); !ok || cause.Error() != "the file is unreadable" {
			t.Errorf("got %v, want the error", cause)
		}
	}()
	purlin.Must(unreadable())
}
