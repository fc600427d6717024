package diag_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/urn"
)

func TestGroup(t *testing.T) {
	denied := errors.New("denied")
	about := func(name, field string) *diag.Error {
		return &diag.Error{Resource: urn.New("dev", "shop", "", "a:b:C", name), Field: field, Cause: denied}
	}
	problems := []*diag.Error{about("a", ""), about("a", "size"), about("b", ""), about("b", ""), about("c", ""), about("a", "")}
	grouped := diag.Group(problems, func(others []urn.URN) string { return fmt.Sprint(len(others), " more") })
	want := problems[0].Error() + "\nthe same for 2 more\n" + problems[1].Error()
	if got := errors.Join(grouped...); got.Error() != want || !errors.Is(grouped[0], denied) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := diag.Group(problems, nil); len(got) != 2 || got[0].Error() != problems[0].Error() {
		t.Errorf("without describe: got %q", got)
	}
}
