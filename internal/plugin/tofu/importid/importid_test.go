package importid

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestOf(t *testing.T) {
	text := value.String
	for _, tc := range []struct {
		form    string
		planned value.Object
		want    string
	}{
		{"{name}", value.Object{"name": text("app")}, "app"},
		{"{name}", value.Object{"name": text("app").Secret()}, ""},
		{"{database}.{name}", value.Object{"name": text("{database}"), "database": text("shop")}, "shop.{database}"},
		{"{database}.{name}", value.Object{"name": text("app"), "database": value.Unknown()}, ""},
		{"", value.Object{"name": text("app")}, ""},
		{"", value.Object{"id": text("things/app")}, "things/app"},
	} {
		if got := Of(tc.form, tc.planned); got != tc.want {
			t.Errorf("%s %v: got %q, want %q", tc.form, tc.planned, got, tc.want)
		}
	}
}

func TestValid(t *testing.T) {
	for form, want := range map[string]bool{"a/{name}": true, "name": false, "{{name}}": false, "{a}/{b": false, "": false} {
		if Valid(form) != want {
			t.Errorf("%q: want %v", form, want)
		}
	}
}
