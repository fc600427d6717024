package secrets

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestScrubError(t *testing.T) {
	s := NewScrubber(nil, value.Object{"password": value.String("hunter22").Secret(), "pin": value.String("12").Secret()})
	quoting := &fs.PathError{Op: "open", Path: "hunter22", Err: fs.ErrNotExist}
	typed := &diag.Error{Source: "main.go:12", Field: "hunter22", Cause: quoting, Next: "create hunter22"}
	const cleanTyped = "main.go:12: [secret]: open [secret]: file does not exist\nnext: create [secret]"
	for name, tc := range map[string]struct {
		err      error
		want     string
		problems int
		next     string
	}{
		"plain":   {quoting, "open [secret]: file does not exist", 1, ""},
		"typed":   {typed, cleanTyped, 1, "create [secret]"},
		"wrapped": {fmt.Errorf("reading: %w", &diag.Error{Cause: quoting}), "reading: open [secret]: file does not exist", 1, ""},
		"joined":  {errors.Join(fs.ErrClosed, typed), "file already closed\n" + cleanTyped, 2, "create [secret]"},
	} {
		got := s.ScrubError(tc.err)
		if got.Error() != tc.want || len(diag.Split(got)) != tc.problems {
			t.Errorf("%s: got %q", name, diag.Split(got))
		}
		if !errors.Is(got, fs.ErrNotExist) {
			t.Errorf("%s: errors.Is no longer sees the cause", name)
		}
		if _, reached := errors.AsType[*fs.PathError](got); reached {
			t.Errorf("%s: errors.As reaches the secret", name)
		}
		next := ""
		if problem, ok := errors.AsType[*diag.Error](got); ok {
			next = problem.Next
		}
		if next != tc.next {
			t.Errorf("%s: the next step is %q, want %q", name, next, tc.next)
		}
	}
	if s.ScrubError(nil) != nil {
		t.Error("nil became an error")
	}
	if _, kept := errors.AsType[*fs.PathError](s.ScrubError(&fs.PathError{Err: fs.ErrClosed})); !kept {
		t.Error("an error that quotes no secret lost its type")
	}
}

func TestRewriteErrorCoversTheSource(t *testing.T) {
	err := &diag.Error{Source: "postgres://a:pw@db", Cause: errors.New("no such file")}
	if got := RewriteError(err, strings.NewReplacer(":pw@", "@").Replace); got.Error() != "postgres://a@db: no such file" {
		t.Errorf("got %q", got)
	}
}
